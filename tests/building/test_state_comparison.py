"""What counts as the same result, and as the same state."""

import os
import subprocess
import tarfile
import time
import zipfile
from datetime import datetime

import pytest

from peakbench.building.snapshots import Blobs, Snapshots
from peakbench.building.state_comparison import StateComparer, agree
from tests.support import need_program
from tests.workspace.test_checks import WORKBOOK, pack


@pytest.fixture
def snapshots(tmp_path):
    (tmp_path / "workspace").mkdir()
    return Snapshots(tmp_path / "workspace", Blobs(tmp_path / "blobs"))


def test_noise_is_masked_or_learnt_but_data_is_not():
    now = datetime.now()
    assert agree(
        f"{now:%Y-%m-%d}T10:00:01 in 3 ms at {time.time()}",
        f"{now:%Y-%m-%d}T11:30:00 in 41 ms at {int(time.time())}",
    )
    assert not agree("due 2001-05-04T10:00", "due 2001-05-04T11:00")
    assert agree("job c3 made 2 rows", "job a1 made 2 rows", "job b2 made 2 rows")
    assert not agree("job c3 made 5 rows", "job a1 made 2 rows", "job b2 made 2 rows")
    assert agree("c a b", "a b c", "b a c")
    assert not agree("c a b", "a b c", "a b c")


def test_restoring_undoes_every_kind_of_change(snapshots):
    folder = snapshots.folder
    (folder / "kept").mkdir()
    (folder / "kept" / "a.txt").write_text("one")
    (folder / "link").symlink_to("kept")
    before = snapshots.take()
    (folder / "kept" / "a.txt").write_text("two")
    (folder / "link").unlink()
    (folder / "link" / "deep").mkdir(parents=True)
    assert snapshots.take() != before
    snapshots.restore(before)
    assert snapshots.take() == before
    assert (folder / "link" / "a.txt").read_text() == "one"


def test_a_repository_is_compared_by_its_history(snapshots):
    git = [need_program("git"), "-C", snapshots.folder, "-c", "user.name=a", "-c", "user.email=a@example.org"]
    (snapshots.folder / "a.txt").write_text("one")
    subprocess.run([*git, "init", "-q"], check=True)
    start, states = snapshots.take(), []
    for year, message in [(2001, "Add"), (2002, "Add"), (2002, "Other")]:
        snapshots.restore(start)
        env = os.environ | {"GIT_AUTHOR_DATE": f"{year}-01-01T00:00:00"}
        for words in (["add", "a.txt"], ["commit", "-qm", message]):
            subprocess.run([*git, *words], check=True, env=env)
        states.append(snapshots.take())
    comparer = StateComparer(snapshots.blobs)
    assert comparer.difference(states[1], states[0]) is None
    assert "Other" in comparer.difference(states[2], states[0])


def test_a_workbook_is_compared_by_its_cells(snapshots):
    def state(strings, index):
        shared = "<sst>" + "".join(f"<si><t>{text}</t></si>" for text in strings) + "</sst>"
        sheet = f'<s><c r="A1" t="s"><v>{index}</v></c></s>'
        pack(
            snapshots.folder / "a.xlsx",
            WORKBOOK | {"xl/sharedStrings.xml": shared, "xl/worksheets/sheet1.xml": sheet},
        )
        return snapshots.take()

    comparer = StateComparer(snapshots.blobs)
    assert comparer.difference(state("ab", 0), state("ba", 1)) is None
    assert comparer.difference(state("ab", 0), state("ab", 1))


def test_a_document_inside_a_zip_is_compared_by_its_content(snapshots, tmp_path):
    def state(text, year):
        with zipfile.ZipFile(tmp_path / "memo.docx", "w") as document:
            member = zipfile.ZipInfo("word/document.xml", (year, 1, 1, 0, 0, 0))
            document.writestr(member, text, zipfile.ZIP_DEFLATED)
        pack(snapshots.folder / "bundle.zip", {"memo.docx": (tmp_path / "memo.docx").read_bytes()})
        return snapshots.take()

    comparer = StateComparer(snapshots.blobs)
    references = state("final", 2001), state("final", 2002)
    assert comparer.difference(state("final", 2003), *references) is None
    assert "draft" in comparer.difference(state("draft", 2003), *references)


@pytest.mark.parametrize("mode", ["w", "w:gz", "w:bz2", "w:xz"])
def test_a_tar_archive_is_compared_by_its_members(snapshots, tmp_path, mode):
    def state(text, modified):
        (tmp_path / "a.txt").write_text(text)
        os.utime(tmp_path / "a.txt", (modified, modified))
        with tarfile.open(snapshots.folder / "packed", mode) as archive:
            archive.add(tmp_path / "a.txt", "a.txt")
        return snapshots.take()

    comparer = StateComparer(snapshots.blobs)
    assert comparer.difference(state("old", 1), state("old", 2)) is None
    assert "'new' instead of 'old'" in comparer.difference(state("new", 3), state("old", 1), state("old", 2))


def test_unknown_bytes_count_unless_they_are_a_server_s_own_store(snapshots):
    states = []
    for data in (b"\xff\x01", b"\xff\x02"):
        (snapshots.folder / "x.bin").write_bytes(data)
        states.append(snapshots.take())
    assert StateComparer(snapshots.blobs).difference(*states)
    comparer = StateComparer(snapshots.blobs, stores={"x.bin"})
    assert (comparer.difference(*states), comparer.unread) == (None, {"x.bin"})
