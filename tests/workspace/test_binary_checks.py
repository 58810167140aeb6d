import subprocess

import duckdb
import pytest
from PIL import Image

from peakbench.core.documents import validate
from peakbench.core.errors import InputError
from peakbench.workflow.checks import Check
from peakbench.workflow.inputs import Recipe
from peakbench.workspace import file_content
from peakbench.workspace.checks import check_fault
from peakbench.workspace.inputs import make_inputs
from tests.support import need_program

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    folder = tmp_path_factory.mktemp("binary") / "workspace"
    recipes = {
        "a.pdf": Recipe(kind="document", size=2, facts=("The dam reopens on 4 May.",)),
        "a.jpg": Recipe(kind="photo", size=300),
        "scan.png": Recipe(kind="scan", text="Invoice number 4711 is overdue."),
        "a.csv": Recipe(text="n\n1\n2\n"),
    }
    recipes |= {f"bad.{ending}": Recipe(text="no such format") for ending in ("pdf", "parquet", "png")}
    make_inputs(recipes, folder)
    Image.open(folder / "a.jpg").convert("L").resize((90, 60)).save(folder / "grey.png")
    (folder.parent / "outside.csv").write_text("n\n1\n")
    (folder / "link.jpg").symlink_to(folder.parent / "outside.csv")
    with duckdb.connect(folder / "shop.db") as database:
        database.execute(
            "create table t as select range n, 1.5 price, date '2026-03-04' as day from range(4)"
        )
        database.execute(f"copy t to '{folder / 'a.parquet'}'")
    return folder


def assert_fault(check, folder, expected):
    fault = check_fault(Check.model_validate(check), folder)
    assert expected in fault if expected else fault is None


@pytest.mark.parametrize(
    ("check", "fault"),
    [
        ({"file": "a.pdf", "contains": "the dam reopens on 4 May"}, None),
        ({"file": "a.pdf", "pdf": "pages", "at_least": 2}, "less than 2; it holds '1'"),
        ({"file": "a.pdf", "pdf": "page 2"}, "it ends with page 1"),
        ({"file": "bad.pdf", "contains": "format"}, "cannot be read"),
        (
            {
                "file": "a.parquet",
                "sql": "select sum(price), max(day) from data",
                "equals": [[6, "2026-03-04"]],
            },
            None,
        ),
        ({"file": "a.csv", "sql": "select sum(n) from data", "at_most": 2}, "more than 2"),
        ({"file": "a.csv", "at_most": 2}, "not one number"),
        ({"file": "shop.db", "sql": "select count(*) from t", "equals": 4}, None),
        ({"file": "bad.parquet", "sql": "select 1 from data"}, "cannot be read"),
        ({"file": "grey.png", "image": "likeness a.jpg", "at_least": 0.99}, None),
        ({"file": "scan.png", "image": "likeness a.jpg", "at_least": 0.8}, "less than"),
        ({"file": "a.jpg", "image": "likeness link.jpg"}, "there is no link.jpg"),
        ({"file": "grey.png", "image": "saturation", "equals": 0}, None),
        ({"file": "a.jpg", "image": "colours", "at_most": 256}, "more than 256"),
        ({"file": "bad.png", "image": "width"}, "cannot be read"),
    ],
)
def test_checks_read_documents_tables_and_images(workspace, check, fault):
    assert_fault(check, workspace, fault)


def test_a_query_reads_only_its_own_file_and_writes_none(workspace):
    outside = f"select * from '{workspace.parent / 'outside.csv'}'"
    assert_fault({"file": "a.csv", "sql": outside}, workspace, "Permission")
    assert_fault(
        {"file": "a.csv", "sql": f"copy data to '{workspace / 'a.csv'}'"}, workspace, "only one query"
    )


def test_a_reader_that_takes_too_long_is_stopped(workspace, monkeypatch):
    monkeypatch.setattr(file_content, "TIMEOUT_S", 0.3)
    endless = "select sum(hash(range)) from range(1000000000000)"
    assert_fault({"file": "a.csv", "sql": endless}, workspace, "takes more than")


def test_text_in_an_image(workspace):
    need_program("tesseract")
    assert_fault({"file": "scan.png", "image": "text", "contains": "4711 is overdue"}, workspace, None)


def test_media(tmp_path):
    need_program("ffmpeg")
    sources = ["-f", "lavfi", "-i", "color=s=64x48:r=10", "-f", "lavfi", "-i", "sine=1000"]
    subprocess.run(["ffmpeg", "-v", "error", *sources, "-t", "1", tmp_path / "a.mp4"], check=True)
    for fact, condition in {
        "duration": {"near": 1, "within": 0.1},
        "streams": {"equals": ["video", "audio"]},
        "frame_rate": {"equals": 10},
        "audio_codec": {"equals": "aac"},
        "loudness": {"near": -21, "within": 1},  # The sine's amplitude is an eighth.
    }.items():
        assert_fault({"file": "a.mp4", "media": fact, **condition}, tmp_path, None)
    (tmp_path / "list.mp4").write_text("ffconcat version 1.0\nfile a.mp4\n")
    assert_fault({"file": "list.mp4", "media": "streams"}, tmp_path, "cannot be read")


def test_a_missing_program_is_an_error_and_no_verdict(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(InputError, match="needs the program ffmpeg"):
        check_fault(Check(file="a.mp4", media="duration"), tmp_path)


@pytest.mark.parametrize(
    ("check", "cause"),
    [
        ({"pdf": "page 0"}, "the first is 1"),
        ({"image": "likeness ../a.png"}, "stays inside"),
        ({"media": "length"}, "duration"),
        ({"pdf": "text", "image": "text"}, "cannot share"),
        ({"at_least": 2, "at_most": 1}, "no number can pass"),
    ],
)
def test_wrong_checks_are_refused(check, cause):
    with pytest.raises(InputError, match=cause):
        validate(Check, {"file": "a", **check}, "draft")
