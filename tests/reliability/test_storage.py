"""What a killed command leaves is cleared by the next, and nothing else is."""

import os
import subprocess
import sys
import threading

import pytest

from peakbench.core.scratch import scratch_folder
from peakbench.core.storage import Journal, sole_writer, write_atomically
from peakbench.system.cgroups import MemoryGroup, NoCgroup


def killed_within(module, manager):
    """What a process had made when it was killed inside a `with` block."""
    program = f"import os, pathlib, {module}\nwith {module}.{manager} as made:\n"
    program += (
        "    print(path := getattr(made, 'path', made), flush=True); path.touch(); os.kill(os.getpid(), 9)"
    )
    return subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout.strip()


def test_a_temporary_folder():
    with scratch_folder() as in_use:
        abandoned = killed_within("peakbench.core.scratch", "scratch_folder()")
        with scratch_folder():
            assert abandoned and not os.path.lexists(abandoned) and in_use.is_dir()
    assert not list(in_use.parent.glob(f"{in_use.name}*"))


def test_a_file_that_was_being_written(tmp_path):
    for name in ("run.json", ".mine.partial"):
        (tmp_path / name).write_text("kept")
    assert killed_within("peakbench.core.storage", f"replacing(pathlib.Path({str(tmp_path / 'run.json')!r}))")
    with sole_writer(tmp_path, "other.json"):
        assert len(list(tmp_path.glob("*.partial"))) == 2
    with sole_writer(tmp_path):
        assert [path.name for path in tmp_path.glob("*.partial")] == [".mine.partial"]
    assert (tmp_path / "run.json").read_text() == "kept"


def test_a_cgroup():
    try:
        in_use = MemoryGroup(50)
    except NoCgroup as error:
        pytest.skip(str(error))
    with in_use:
        abandoned = killed_within("peakbench.system.cgroups", "MemoryGroup(50)")
        with MemoryGroup(50):
            assert abandoned and not os.path.lexists(abandoned) and in_use.path.is_dir()


def test_a_line_that_was_cut_short(tmp_path):
    (journal := Journal(tmp_path / "a.jsonl")).path.write_text('[1]\n{"cut')
    assert list(journal.read()) == [[1]]
    journal.append([2])
    assert journal.path.read_text() == "[1]\n[2]\n"


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "page.html")
    threading.Thread(target=write_atomically, args=(pipe, "page"), daemon=True).start()
    assert (pipe.read_text(), pipe.is_fifo()) == ("page", True)
