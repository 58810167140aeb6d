"""Landscape pictures, scanned pages, video and sound."""

import textwrap
from pathlib import Path
from random import Random

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageFont

from peakbench.workflow.inputs import TOPICS, Recipe
from peakbench.workspace.inputs.programs import run_program
from peakbench.workspace.inputs.prose import paragraph
from peakbench.workspace.inputs.tables import stream

SCAN_DPI = 200
_SHOPS = ("Corner Grocer", "Harbour Market", "Station Deli", "Green Basket", "Hilltop Stores")
_GOODS = ("Coffee", "Bread", "Apples", "Cheese", "Rice", "Olive oil", "Tea", "Soap", "Pasta", "Honey")
_REPEATABLE = ("-threads", "1", "-fflags", "+bitexact", "-flags", "+bitexact")


def _landscape(seed: int, width: int) -> Image.Image:
    """Sky, sun, four ranges of hills and texture, drawn small and enlarged."""
    random = stream(seed, "landscape")
    across, down = np.meshgrid(np.linspace(0, 1, 900), np.linspace(0, 1, 600))
    zenith, horizon = random.uniform((20, 50, 120), (110, 150, 240)), random.uniform(140, 255, 3)
    scene = zenith + (horizon - zenith) * np.minimum(down * 2, 1)[..., None]
    sun = np.hypot((across - random.uniform(0.1, 0.9)) * 1.5, down - random.uniform(0.1, 0.3))
    scene += 220 * np.exp(-((sun / 0.06) ** 2))[..., None]
    ground = random.uniform((10, 40, 10), (130, 120, 80))
    for depth in (0.4, 0.55, 0.7, 0.85):
        ridge = sum(np.sin(across[0] * 4 * 1.9**k + random.uniform(0, 7)) * 0.05 / 1.9**k for k in range(7))
        scene[down > depth + ridge] = ground * depth + horizon * (0.9 - depth)
    size = (width, max(width * 2 // 3, 1))
    picture = Image.fromarray(scene.clip(0, 255).astype(np.uint8)).resize(size, Image.Resampling.BILINEAR)
    return _grainy(picture, random)


def _grainy(picture: Image.Image, random: np.random.RandomState) -> Image.Image:
    patch = random.randint(0, 12, (251, 257), dtype=np.uint8)
    grain = np.pad(patch, ((0, picture.height), (0, picture.width)), "wrap")[251:, 257:]
    return ImageChops.subtract(picture, Image.fromarray(grain).convert(picture.mode))


def write_photo(recipe: Recipe, path: Path) -> None:
    _landscape(recipe.seed, recipe.amount).save(path, quality=88, compress_level=1)


def scanned_page(lines: list[str], seed: int) -> Image.Image:
    """Typed lines, slightly askew and soft, as a flatbed scanner gives them."""
    from matplotlib import get_data_path

    font_file = Path(get_data_path(), "fonts", "ttf", "DejaVuSerif.ttf")
    font = ImageFont.truetype(font_file, 30, layout_engine=ImageFont.Layout.BASIC)
    page = Image.new("L", (int(max(map(font.getlength, lines))) + 160, 46 * len(lines) + 160), 250)
    pen, random = ImageDraw.Draw(page), stream(seed, "page")
    for row, line in enumerate(lines):
        pen.text((80, 80 + 46 * row), line, fill=30, font=font)
    page = page.rotate(random.uniform(-0.4, 0.4), Image.Resampling.BILINEAR, fillcolor=250)
    return _grainy(page.filter(ImageFilter.GaussianBlur(0.5)), random)


def _write_page(lines: list[str], seed: int, path: Path) -> None:
    scanned_page(lines, seed).save(path, quality=88, dpi=(SCAN_DPI, SCAN_DPI))


def write_scan(recipe: Recipe, path: Path) -> None:
    random, texts = Random(recipe.seed), (recipe.text or "").splitlines()
    for _ in range(recipe.amount):
        texts += ["", paragraph(random.choice(recipe.topics or TOPICS), random)]
    _write_page([line for text in texts for line in textwrap.wrap(text, 80) or [""]], recipe.seed, path)


def write_receipt(recipe: Recipe, path: Path) -> None:
    random = Random(recipe.seed)
    shop, day = random.choice(_SHOPS), random.randint(1, 30)
    items = [(random.choice(_GOODS), random.randint(99, 1999)) for _ in range(recipe.amount)]
    items.append(("TOTAL", sum(cents for _, cents in items)))
    top = [recipe.title or shop, f"Date 2026-06-{day:02}", f"Receipt {1000 + recipe.seed}", ""]
    _write_page([*top, *(f"{name}  {cents / 100:.2f}" for name, cents in items)], recipe.seed, path)


def _tune(recipe: Recipe) -> tuple[str, ...]:
    """ffmpeg's options for an input of plucked notes, two a second."""
    pitch = f"220*pow(2,mod(floor(t*2)*{recipe.seed % 5 + 3},13)/12)"
    wave = f"0.4*sin(2*PI*t*{pitch})*exp(-5*mod(t,0.5))"
    return "-f", "lavfi", "-i", f"aevalsrc='{wave}':s=22050:d={recipe.amount}"


def write_sound(recipe: Recipe, path: Path) -> None:
    run_program("ffmpeg", "-v", "error", *_tune(recipe), *_REPEATABLE, path.name, folder=path.parent)


def write_video(recipe: Recipe, path: Path) -> None:
    _landscape(recipe.seed, 1200).save(path.with_name("still.bmp"))
    pan = "format=yuv420p,loop=-1:1,crop=640:360:'280+280*sin(t/3)':'220+100*sin(t/5)'"
    sources = ("-framerate", "24", "-i", "still.bmp", *_tune(recipe))
    coding = ("-vf", pan, "-t", str(recipe.amount), "-c:v", "libx264", "-preset", "ultrafast", "-g", "24")
    run_program("ffmpeg", "-v", "error", *sources, *coding, *_REPEATABLE, path.name, folder=path.parent)


def write_footage(recipe: Recipe, path: Path) -> None:
    """Video at a camera's bit rate. Two seconds are encoded and then repeated, so length costs no time."""
    _landscape(recipe.seed, 1500).save(path.with_name("still.bmp"))
    pan = "format=yuv420p,loop=-1:1,crop=1280:720:'110+60*sin(PI*t)':'140+30*cos(PI*t)'"
    coding = ("-vf", pan, "-t", "2", "-c:v", "libx264", "-preset", "ultrafast", "-g", "6", "-qp", "20")
    still = ("-framerate", "24", "-i", "still.bmp")
    run_program("ffmpeg", "-v", "error", *still, *coding, *_REPEATABLE, "loop.mp4", folder=path.parent)
    sources = ("-stream_loop", "-1", "-i", "loop.mp4", *_tune(recipe))
    copy = ("-t", str(recipe.amount), "-c:v", "copy", "-aac_coder", "fast")
    run_program("ffmpeg", "-v", "error", *sources, *copy, *_REPEATABLE, path.name, folder=path.parent)
