"""Make results/example again, and its picture in the README. It needs Chromium on the PATH."""

import io
import os
import shutil
import sys
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

import cardsim

# By relative paths, since the manifest records them.
GAMES = ["games/pairs.rcy", "games/ninety-eight.rcy"]
FOLDER, PICTURE = Path("results/example"), Path("docs/images/report.png")
PAGES = ("start", "01-pairs")
WIDTH, HEIGHT, GAP = 1100, 1840, 24
OFFLINE = "--disable-quic --disable-background-networking --disable-component-update --disable-sync"

os.chdir(Path(__file__).resolve().parents[1])
chromium = shutil.which("chromium") or sys.exit("there is no chromium on the PATH")
shutil.rmtree(FOLDER, ignore_errors=True)
cardsim.compare(GAMES, games=150, seed=1, workers=1, out=FOLDER)
shutil.rmtree(FOLDER / "players")  # megabytes, which neither the report nor its replays need
(FOLDER / ".lock").unlink(missing_ok=True)

picture = Image.new("RGB", (2 * WIDTH + GAP, HEIGHT), "white")
with sync_playwright() as driver:
    browser = driver.chromium.launch(executable_path=chromium, args=["--disable-gpu", *OFFLINE.split()])
    page = browser.new_page(viewport={"width": WIDTH, "height": HEIGHT})
    for index, name in enumerate(PAGES):
        page.goto(f"{(FOLDER / 'index.html').resolve().as_uri()}#{name}")
        picture.paste(Image.open(io.BytesIO(page.screenshot())), (index * (WIDTH + GAP), 0))
PICTURE.parent.mkdir(exist_ok=True)
picture.quantize(method=Image.Quantize.MAXCOVERAGE).save(PICTURE, optimize=True)
