"""Name the color of each pixel, by rule. Beside the image tower, this is a second sign of a thing's color."""

import numpy as np
from PIL import Image

from cgvqg.arrays import Array
from cgvqg.images import Photo

HUES = ("black", "white", "gray", "brown", "pink", "red", "orange", "yellow", "green", "blue", "purple")
SAMPLES = 4  # a side of each patch


def hue_shares(photo: Photo, grid: int) -> Array:
    """For each patch of a grid, the share of each of HUES."""
    sample = photo.pixels.resize((grid * SAMPLES,) * 2, Image.Resampling.BOX).convert("HSV")
    hue, saturation, value = np.moveaxis(np.asarray(sample) / 255 * [360, 1, 1], -1, 0)
    first_that_holds = [
        value < 0.2,
        (saturation < 0.2) & (value > 0.7),
        (saturation < 0.2) | (saturation * value < 0.1),
        (hue > 10) & (hue < 50) & ((value < 0.6) | (saturation < 0.45)),
        ((hue > 300) & (hue <= 340)) | (((hue < 15) | (hue > 335)) & (saturation < 0.45) & (value > 0.6)),
        (hue < 14) | (hue > 340),
        *(hue < end for end in (40, 70, 170, 260, 360)),
    ]
    named = np.eye(len(HUES), dtype=np.float32)[np.argmax(first_that_holds, axis=0)]
    return np.asarray(
        named.reshape(grid, SAMPLES, grid, SAMPLES, -1).mean(axis=(1, 3)).reshape(grid * grid, -1)
    )
