import csv
import io
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from peakbench.report.export import as_csv, as_markdown
from peakbench.report.table import Figure, Table, number
from tests.report.conftest import HOSTILE, HOSTILE_AGENT
from tests.support import peakbench


def read_csv(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_every_table_and_figure_is_exported(studied, tmp_path):
    peakbench("report", studied, "--export", tmp_path)
    names = {ending: {path.stem for path in tmp_path.glob(f"*.{ending}")} for ending in ("csv", "md", "svg")}
    assert names["csv"] - names["md"] == {"cases"}
    assert names["md"] > {"planning", "scheduling", "pairs", "noise", "thinking"}
    assert names["svg"] > {"latency-overload", "planning-scheduling", "ablation", "samples"}
    row = next(row for row in read_csv(tmp_path / "scheduling.csv") if row["Agent"] == "patchy (rasc)")
    assert float(row["Solved low"]) < float(row["Solved"]) == 0.25 < float(row["Solved high"])
    assert (row["Cases"], row["Tokens"]) == ("12", "1200")


def test_users_text_stays_text(hostile, tmp_path):
    peakbench("report", hostile, "--export", tmp_path)
    case = read_csv(tmp_path / "cases.csv")[0]
    assert (case["agent"], case["task"]) == (f"'{HOSTILE_AGENT}", f"'=1+1 {HOSTILE}")
    assert case["reply"].startswith(f"' +cmd|' /C calc'!A0 {HOSTILE}\r\n")
    assert "\\<img" in (tmp_path / "planning.md").read_text(encoding="utf-8")
    words = "".join(ElementTree.parse(tmp_path / "latency-overload.svg").getroot().itertext())
    assert "$\\nope$" in words


@pytest.mark.parametrize("text", ["=1", "+1", "-1", "@x", "\t=1", "\r=1", "  =1", "\uff1d1"])
def test_no_text_becomes_a_formula_and_figures_stay_numbers(text):
    table = Table("t", "T", [text, "Gap", "Unknown"], [[text, Figure("-1", -1.25), number(None)]])
    rows = list(csv.reader(io.StringIO(as_csv(table), newline="")))
    assert rows == [[f"'{text}", "Gap", "Unknown"], [f"'{text}", "-1.25", ""]]


def test_markdown_keeps_a_cell_on_its_line():
    table = Table("t", "T", ["Agent", "N"], [["a|b\n[x](y)", number(1200)]])
    assert as_markdown(table) == "## T\n\n| Agent | N |\n| --- | --: |\n| a\\|b \\[x\\](y) | 1,200 |\n"


@pytest.mark.slow
def test_a_wrong_target_is_refused_and_loses_nothing(studied, tmp_path):
    stored = (studied / "replies.jsonl").read_bytes()
    assert "is a folder" in peakbench("report", studied, "--html", tmp_path, status=2).stderr
    assert "of the run" in peakbench("report", studied, "--html", studied / "replies.jsonl", status=2).stderr
    assert "is a file" in peakbench("report", studied, "--export", studied / "run.json", status=2).stderr
    assert (studied / "replies.jsonl").read_bytes() == stored


def test_run_imports_neither_matplotlib_nor_jinja(pairs, tmp_path):
    command = [sys.executable, "-X", "importtime", "-m", "peakbench", "run", pairs, "--out", tmp_path]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "peakbench.report.leaderboard" in imported
    assert "matplotlib" not in imported
    assert "jinja2" not in imported
