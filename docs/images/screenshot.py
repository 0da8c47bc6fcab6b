"""Take page.png again: python docs/images/screenshot.py [options of `cgvqg serve`]

Needs the `test` extra, and Chromium on PATH.
"""

import io
import shutil
import subprocess
import sys
from pathlib import Path

from PIL import Image
from playwright.sync_api import expect, sync_playwright

from cgvqg.web.app import EXAMPLES

PHOTOS = [EXAMPLES / name for name in ("coffee.jpg", "cat.jpg", "astronaut.jpg")]


def take(address: str) -> bytes:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1240, "height": 860}, reduced_motion="reduce")
        page.goto(address)
        page.locator("#welcome").wait_for()
        page.locator("#files").set_input_files(PHOTOS)
        expect(page.locator("#strip .ready")).to_have_count(len(PHOTOS), timeout=600_000)
        page.locator(".question:has(.about i) .about").first.hover()
        return page.screenshot()


def main() -> None:
    command = [sys.executable, "-m", "cgvqg", "serve", "--port", "0", *sys.argv[1:]]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            picture = Image.open(io.BytesIO(take(server.stdout.readline().strip()))).convert("RGB")
        finally:
            server.terminate()
    # A palette makes the file a third of the size.
    palette = picture.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=20)
    palette.save(Path(__file__).with_name("page.png"), optimize=True)


if __name__ == "__main__":
    main()
