"""Draw the README's sheet from the photos in scikit-image's wheel that are CC0 or in the public domain.

Usage: readme_sheet.py SKIMAGE_DATA_FOLDER docs/images/sheet.jpg
"""

import sys
import textwrap
from pathlib import Path

from PIL import Image, ImageDraw

import cgvqg
from cgvqg.images import read_photo

PHOTOS = (
    "astronaut",
    "chelsea",
    "coffee",
    "rocket",
    "camera",
    "horse",
    "clock_motion",
    "hubble_deep_field",
    "brick",
)
WIDTH, HEIGHT, PHOTO_HEIGHT = 400, 380, 230


def main():
    asker, sheet = cgvqg.load(), Image.new("RGB", (3 * WIDTH, 3 * HEIGHT), "white")
    for number, name in enumerate(PHOTOS):
        (path,) = Path(sys.argv[1]).glob(f"{name}.*")
        row, photo = asker.ask(path, 5), read_photo(path).pixels
        photo.thumbnail((WIDTH - 16, PHOTO_HEIGHT))
        left, top = 8 + number % 3 * WIDTH, 8 + number // 3 * HEIGHT
        sheet.paste(photo, (left, top))
        lines = [f"{each.text}  {each.answer.text.upper() if each.answer else ''}" for each in row.questions]
        text = "\n".join(textwrap.fill(line, 54) for line in lines or [f"No questions: {row.reason}."])
        ImageDraw.Draw(sheet).text((left, top + PHOTO_HEIGHT + 6), text, "black", font_size=14)
    sheet.save(sys.argv[2], quality=82)


if __name__ == "__main__":
    main()
