import csv
import json
import re
import sqlite3
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import networkx
import pytest
from PIL import Image

from peakbench.core.documents import validate
from peakbench.core.errors import InputError
from peakbench.core.yaml_parser import parse_yaml
from peakbench.workflow.inputs import KINDS, Input
from peakbench.workflow.model import Workflow
from peakbench.workspace.inputs import make_inputs
from tests.support import ROOT, need_program

PROGRAMS = {"repository": "git", "footage": "ffmpeg", "video": "ffmpeg", "sound": "ffmpeg"}
SMALL = {"photo": 60, "video": 1, "footage": 1, "sound": 1, "scan": 1, "scanned_book": 1}
SEEDED = [(name, ending) for name, kind in KINDS.items() for ending in kind.endings if name != "folder"]


def make(folder, inputs):
    make_inputs(validate(dict[str, Input], inputs, "draft"), folder)
    return folder


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder): (path.read_bytes(), path.stat().st_mtime) for path in files}


def rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize(("kind", "ending"), SEEDED)
def test_only_the_seed_changes_the_bytes(kind, ending, tmp_path, monkeypatch):
    if kind in PROGRAMS:
        need_program(PROGRAMS[kind])
    recipe = {"kind": kind, "size": SMALL.get(kind, 4)}
    if kind == "table":
        recipe["columns"] = {"amount": "1..999"}
    made = []
    for run, seed in enumerate([1, 1, 2]):
        monkeypatch.setenv("PEAKBENCH_CACHE", str(tmp_path / f"cache{run}"))
        made.append(contents(make(tmp_path / str(run), {f"made{ending}": {**recipe, "seed": seed}})))
    assert made[0] == made[1] != made[2]


def test_text_is_written_as_given_and_survives_saving(tmp_path):
    inputs = {"a/b.txt": "größe\r\n", "empty.txt": "", "t.csv": {"kind": "table", "columns": {"n": [1, "1"]}}}
    workflow = Workflow.model_validate({"inputs": inputs, "steps": {"only": {}}})
    assert Workflow.model_validate(json.loads(json.dumps(workflow.to_data()))) == workflow
    make_inputs(workflow.inputs, tmp_path)
    assert (tmp_path / "a/b.txt").read_bytes() == "größe\r\n".encode()
    assert (tmp_path / "empty.txt").read_bytes() == b""


def test_columns_hold_what_was_declared_in_every_format(tmp_path):
    columns = {"id": "id A-", 'a "b"': ["x,y", "z"], "n": "-1..1", "p": "0.10..0.12"}
    recipe = {"kind": "table", "size": 200, "columns": {**columns, "day": "2024-02-28..2024-03-01"}}
    make(tmp_path, dict.fromkeys(["t.csv", "t.json", "t.db"], recipe))
    records = json.loads((tmp_path / "t.json").read_text())
    values = {name: {record[name] for record in records} for name in records[0]}
    assert values == {
        "id": {f"A-{number}" for number in range(1, 201)},
        'a "b"': {"x,y", "z"},
        "n": {-1, 0, 1},
        "p": {0.1, 0.11, 0.12},
        "day": {"2024-02-28", "2024-02-29", "2024-03-01"},
    }
    assert rows(tmp_path / "t.csv") == [{name: str(value) for name, value in r.items()} for r in records]
    with closing(sqlite3.connect(tmp_path / "t.db")) as database:
        assert database.execute("select * from t").fetchall() == [tuple(r.values()) for r in records]


def test_a_further_column_leaves_the_others_as_they_were(tmp_path):
    narrow = {"kind": "table", "columns": {"b": "1..99"}}
    make(tmp_path, {"narrow.csv": narrow, "wide.csv": {**narrow, "columns": {"a": "name", "b": "1..99"}}})
    assert [row["b"] for row in rows(tmp_path / "wide.csv")] == [
        r["b"] for r in rows(tmp_path / "narrow.csv")
    ]


def test_candles_are_consistent_and_end_on_the_last_day(tmp_path):
    days = rows(make(tmp_path, {"c.csv": {"kind": "candles"}}) / "c.csv")
    assert (len(days), days[-1]["date"], days[-3]["date"]) == (500, "2026-06-30", "2026-06-26")
    for day in days:
        low, start, close, high = (float(day[name]) for name in ("low", "open", "close", "high"))
        assert 0 < low <= min(start, close) <= max(start, close) <= high


@pytest.mark.parametrize(
    ("name", "kind"), [("a.md", "document"), ("a.jsonl", "corpus"), ("a.log", "log"), ("a.html", "document")]
)
@pytest.mark.parametrize("size", [2, 20, 39])
def test_each_fact_is_planted_once(name, kind, size, tmp_path):
    make(tmp_path, {name: {"kind": kind, "size": size, "facts": ["Otters returned.", "Dam reopens."]}})
    assert re.findall("Otters returned|Dam reopens", (tmp_path / name).read_text()) == [
        "Otters returned",
        "Dam reopens",
    ]


def test_markup_in_a_fact_stays_text(tmp_path):
    make(tmp_path, {"a.html": {"kind": "document", "title": "<b>", "facts": "<script>"}})
    page = (tmp_path / "a.html").read_text()
    assert "<p>&lt;script&gt;</p>" in page
    assert "<b>" not in page


def test_a_word_file_opens_in_pandoc_and_keeps_markup_as_text(tmp_path):
    make(tmp_path, {"a.docx": {"kind": "document", "size": 1, "title": "R&D", "facts": "1 < 2"}})
    command = [need_program("pandoc"), "--to=html", tmp_path / "a.docx"]
    page = subprocess.check_output(command, encoding="utf-8")
    assert re.search("<h1.*>R&amp;D</h1>.*<p>1 &lt; 2</p>", page, re.DOTALL)


def test_python_sources_compile(tmp_path):
    files = list((make(tmp_path, {"lib": {"kind": "python", "size": 95}}) / "lib").iterdir())
    functions = [name for file in files for name in compile(file.read_text(), file, "exec").co_names]
    assert (len(files), len({name for name in functions if name[-1].isdigit()})) == (10, 95)


def test_a_repository_is_clean_but_for_the_inputs_inside_it(tmp_path):
    need_program("git")
    history = {"kind": "repository", "size": 5, "names": "release", "facts": "Fix größe"}
    make(tmp_path, {"repo/README.md": "new\n", "repo": history})

    def git(*words):
        return subprocess.check_output(["git", *words], cwd=tmp_path / "repo", encoding="utf-8").splitlines()

    messages = git("log", "--format=%s", "release")
    assert (len(messages), messages[2]) == (5, "Fix größe")
    assert git("status", "--porcelain") == [" M README.md"]


def test_a_count_numbers_files_from_successive_seeds(tmp_path):
    photo = {"kind": "photo", "size": 90}
    make(tmp_path, {"p-{n}.png": {**photo, "seed": 4, "count": 2}, "five.png": {**photo, "seed": 5}})
    assert (tmp_path / "p-02.png").read_bytes() == (tmp_path / "five.png").read_bytes()
    with Image.open(tmp_path / "p-01.png") as picture:
        assert picture.size == (90, 60)


def test_roads_join_every_junction(tmp_path):
    streets = rows(make(tmp_path, {"r.csv": {"kind": "roads", "size": 900}}) / "r.csv")
    network = networkx.Graph((street["from"], street["to"]) for street in streets)
    assert len(network) == 900
    assert networkx.is_connected(network)


def test_workspaces_made_at_once_share_nothing(tmp_path):
    inputs = {"a.log": {"kind": "log", "seed": 77}}
    with ThreadPoolExecutor() as pool:
        first, *others = pool.map(lambda name: make(tmp_path / name, inputs), "abcd")
    expected = contents(first)
    (first / "a.log").write_text("changed")
    assert all(contents(other) == expected for other in [*others, make(tmp_path / "later", inputs)])


@pytest.mark.parametrize("name", ["../out.txt", "{outside}/out.txt", "link/out.txt", "a/../../out.txt", "."])
def test_nothing_is_written_outside_the_workspace(name, tmp_path):
    workspace = tmp_path / "workspace"
    workspace.mkdir()
    (workspace / "link").symlink_to(tmp_path)
    with pytest.raises(InputError, match="inside the workspace"):
        make(workspace, {name.format(outside=tmp_path): "text"})
    assert list(tmp_path.iterdir()) == [workspace]


@pytest.mark.parametrize(
    ("inputs", "message"),
    [
        ({"a.csv": {"kind": "tabel"}}, "did you mean 'table'"),
        ({"a.csv": {"kind": "table"}}, "needs columns"),
        ({"a.csv": {"kind": "table", "columns": {"n": "9..1"}}}, "runs backwards"),
        ({"a.csv": {"kind": "table", "columns": {"n": "number"}}}, "columns.n: a column is"),
        ({"a.csv": {"kind": "prices", "topics": "health"}}, "prices has no topics"),
        ({"a.csv": {"kind": "prices", "names": ["A", "A"]}}, "repeated"),
        ({"a.csv": {"kind": "prices", "names": ["date"]}}, "already has a column 'date'"),
        ({"a.csv": {"kind": "places", "columns": {"lat": "id"}}}, "already has a column 'lat'"),
        ({"a.md": {"kind": "document", "topics": "helth"}}, "did you mean 'health'"),
        ({"a.md": {"kind": "document", "size": 1, "facts": ["a", "b"]}}, "2 facts do not fit"),
        ({"a.png": {"kind": "photo", "size": 10**6}}, "largest size"),
        ({"a.gif": {"kind": "photo"}}, "a.gif: the kind photo makes .jpg"),
        ({"a.png": {"kind": "photo", "count": 2}}, "go together"),
        ({"a.txt": {"size": 3}}, "either text alone, or a kind"),
        ({"a": "file", "a/b": "text"}, "inputs.a/b"),
        ({"a.txt": "one", "./a.txt": "two"}, "the same path"),
    ],
)
def test_a_bad_input_is_named_with_its_cause(inputs, message, tmp_path):
    with pytest.raises(InputError, match=re.escape(message)):
        make(tmp_path, inputs)


def test_the_manuals_example_works(tmp_path):
    example = (ROOT / "docs" / "inputs.md").read_text().split("```")[1].removeprefix("yaml")
    make(tmp_path, parse_yaml(example, Path("inputs.md"))["inputs"])
    assert len(rows(tmp_path / "orders.csv")) == 5000
    assert len(list((tmp_path / "receipts").iterdir())) == 3
