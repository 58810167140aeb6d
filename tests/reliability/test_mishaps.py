"""Each long command meets a full disk, a second copy of itself and a kill, and then finishes."""

import signal
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.model_server import ModelServer
from tests.reliability.commands import COMMANDS
from tests.reliability.mishaps import (
    SEEDS,
    chance_for,
    make_room,
    on_a_small_disk,
    outcome,
    start,
)

SIGNALS = (signal.SIGKILL, signal.SIGINT, signal.SIGTERM)


def fill_the_disk(command, pages):
    status, output = outcome(start(command, on_a_small_disk(command.words, command.disk, pages)))
    assert status == 1, output
    assert "No space left on device" in output
    make_room(command.disk)


def start_and_wait(command, chance):
    """Counted in requests and calls, so that the moment falls within the work however slow the machine."""
    left = command.units - (0 if command.shares_its_folder else len(command.finished()))
    wanted = command.beats_so_far() + chance.randint(1, max((left - 1) * command.beats, 1))
    process = start(command, command.words)
    while command.beats_so_far() < wanted and process.poll() is None:
        time.sleep(0.005)
    time.sleep(chance.uniform(0, 0.02))
    return process


def meet_a_twin_and_be_killed(command, chance):
    first = start_and_wait(command, chance)
    try:
        first.send_signal(signal.SIGSTOP)
        status, output = outcome(start(command, command.words))
    finally:
        first.kill()
    assert outcome(first)[0] == -signal.SIGKILL
    if command.shares_its_folder:
        assert status == 0, output
    else:
        assert (status, "another peakbench command is writing here" in output) == (2, True), output


def be_stopped(command, chance, number):
    process = start_and_wait(command, chance)
    process.send_signal(number)
    outcome(process)


def finish(command):
    status, output = outcome(start(command, command.words))
    assert status == 0, output


def go_through_mishaps(command, seed):
    chance = chance_for(type(command).__name__, seed)
    pages = chance.randint(1, command.pages) if seed else command.pages
    mishaps = [lambda: fill_the_disk(command, pages), lambda: meet_a_twin_and_be_killed(command, chance)]
    if seed:
        mishaps.append(lambda: be_stopped(command, chance, SIGNALS[seed % len(SIGNALS)]))
    finished = {}
    for mishap in (*mishaps, lambda: finish(command)):
        mishap()
        command.check_whole()
        before, finished = finished, command.finished()
        assert {name: finished.get(name) for name in before} == before
    assert len(finished) == command.units or (command.shares_its_folder and len(finished) > command.units)
    assert not list(command.out.rglob("*.partial"))
    assert not list(command.disk.glob("tmp/peakbench-*"))


@pytest.fixture(scope="module")
def verdicts(request, tmp_path_factory):
    """The chosen tests run two at a time, since most of their time goes into starting commands."""

    def verdict(folder, kind, seed):
        with ModelServer(None) as model:
            go_through_mishaps(kind(folder, model), seed)

    chosen = [item for item in request.session.items if item.path == request.path]
    # In a shell's background job SIGINT is ignored, and the commands would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    pool = ThreadPoolExecutor(2)
    yield {
        one.name: pool.submit(verdict, tmp_path_factory.mktemp("mishap"), **one.callspec.params)
        for one in chosen
    }
    pool.shutdown(cancel_futures=True)


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("kind", COMMANDS)
def test_nothing_finished_is_lost_no_file_is_half_written_and_no_process_is_left(
    verdicts, request, kind, seed
):
    assert verdicts[request.node.name].result() is None
