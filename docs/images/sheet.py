"""Draw sheet.jpg again: python docs/images/sheet.py        (needs scikit-image, for its photos)"""

from pathlib import Path
from textwrap import wrap

import numpy as np
from PIL import Image, ImageDraw, ImageOps
from skimage import data

import cgvqg

# Each is CC0 or in the public domain.
PHOTOS = [
    "astronaut",
    "chelsea",
    "coffee",
    "rocket",
    "camera",
    "horse",
    "clock",
    "hubble_deep_field",
    "brick",
]
WIDTH, PHOTO, LINE, LINES, COLUMNS = 400, 230, 18, 9, 3


def main() -> None:
    asker, height = cgvqg.load(), PHOTO + LINES * LINE
    sheet = Image.new("RGB", (COLUMNS * WIDTH, len(PHOTOS) // COLUMNS * height), "white")
    pen = ImageDraw.Draw(sheet)
    for number, name in enumerate(PHOTOS):
        pixels = getattr(data, name)()
        image = Image.fromarray(pixels.astype(np.uint8) * 255 if pixels.dtype == bool else pixels).convert(
            "RGB"
        )
        row = asker.ask(image, n=5)
        said = [f"{each.text}  {each.answer.text.upper() if each.answer else ''}" for each in row.questions]
        lines = [line for text in said or [f"No questions: {row.reason}."] for line in wrap(text, 58)]
        left, top = number % COLUMNS * WIDTH + 8, number // COLUMNS * height + 8
        sheet.paste(ImageOps.contain(image, (WIDTH - 16, PHOTO)), (left, top))
        pen.multiline_text((left, top + PHOTO + 6), "\n".join(lines), "black", font_size=13)
    sheet.save(Path(__file__).with_name("sheet.jpg"), quality=85)


if __name__ == "__main__":
    main()
