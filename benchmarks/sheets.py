"""Contact sheets, for looking at many boxes at once."""

from PIL import Image, ImageDraw


def draw_sheet(tiles, path, columns, side):
    """Each tile is an image, a box in fractions of it or None, and a title."""
    sheet = Image.new("RGB", (columns * side, side * max(-(-len(tiles) // columns), 1)), "white")
    for number, (image, box, title) in enumerate(tiles):
        tile = image.resize((side, side))
        pen = ImageDraw.Draw(tile)
        if box:
            pen.rectangle([x * (side - 1) for x in box], outline="magenta")
        pen.text((2, 2), title, "yellow", font_size=13, stroke_width=1, stroke_fill="black")
        sheet.paste(tile, (number % columns * side, number // columns * side))
    sheet.save(path)
