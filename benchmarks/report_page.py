"""The report's page with 8 stored agents. Needs Playwright and Chromium.

`python -m benchmarks.report_page [SUITE] [--link overview]` takes the README's picture of it.
"""

import argparse
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, sync_playwright

from benchmarks.measuring import PEAKBENCH, Finding, timed, under, usage_of
from benchmarks.scripted_agents import AGENTS, stored_run
from peakbench.evaluation.prompt_set import PromptSet
from peakbench.evaluation.runner import Runner
from peakbench.evaluation.settings import choose_settings
from peakbench.workflow.suite import load_suite

OPENINGS = 3
PICTURED = "cases?agent=asap&id=otter-sighting-into-graph&machine=small"
PICTURE = Path(__file__).parent.parent / "docs" / "images" / "report.png"


def measure(folder: Path) -> Iterator[Finding]:
    page, work = folder / "report.html", f"The page of {AGENTS} agents"
    usage = usage_of(PEAKBENCH, "report", stored_run(folder), "--html", page, folder=folder)
    yield timed(f"{work}: written, scoring included", usage.seconds, 15)
    yield under(f"{work}: size", page.stat().st_size / 2**20, 15, "{:.1f} MB")
    with chromium() as browser:
        for link, drawn in (("overview", ".chart .wide svg"), ("cases", ".list tbody tr")):
            times = [open_seconds(browser, f"{page.as_uri()}#{link}", drawn) for _ in range(OPENINGS)]
            yield timed(f"{work}: opened on the {link}", median(times), 2)


def open_seconds(browser: Browser, url: str, drawn: str) -> float:
    with browser.new_context(offline=True) as context:
        tab = context.new_page()
        started = time.perf_counter()
        tab.goto(url)
        tab.wait_for_selector(drawn)
        return time.perf_counter() - started


def picture(prompts: PromptSet, folder: Path, link: str, out: Path) -> None:
    """Of the baselines, so that nothing in it is scripted."""
    run = Runner(prompts, out=folder / "baselines").run().folder
    page = folder / "report.html"
    usage_of(PEAKBENCH, "report", run, "--html", page, folder=folder)
    with chromium() as browser:
        tab = browser.new_page(viewport={"width": 1180, "height": 900}, device_scale_factor=1.5)
        tab.goto(f"{page.as_uri()}#{link}")
        tab.wait_for_selector(".drawing > svg:visible")
        box = (
            tab.locator(".pair:visible").first.bounding_box()
            if tab.locator(".pair:visible").count()
            else None
        )
        height = box["y"] + box["height"] + 9 if box else 900
        tab.screenshot(path=out, full_page=True, clip={"x": 0, "y": 0, "width": 1180, "height": height})
    print(f"Wrote {out}")


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as driver, driver.chromium.launch(executable_path=shutil.which("chromium")) as one:
        yield one


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("suite", nargs="?", help="default: the shipped suite")
    parser.add_argument("--link", default=PICTURED, help="what follows # in the page's link")
    parser.add_argument("--out", type=Path, default=PICTURE)
    arguments = parser.parse_args()
    prompts = PromptSet.set_for(load_suite(arguments.suite), choose_settings())
    with TemporaryDirectory() as scratch:
        picture(prompts, Path(scratch), arguments.link, arguments.out)


if __name__ == "__main__":
    main()
