"""Runs of a model, against a real HTTP server: nothing paid for is lost, reused wrongly or miscounted."""

import json
import os
import subprocess
import threading
import time
from collections import Counter

import pytest

import peakbench
from peakbench import InputError, ModelSpec, Prices
from peakbench.core.storage import sole_writer
from tests import support
from tests.evaluation.suites import BEST, REFUND, TIGHT, write_suite
from tests.model_server import ModelServer, Reply, in_turn

NOTHING = '{"needs": {}, "delays": {}}'
AT_ONCE = {"retry-after-ms": 1}


def run(server, out, suite=REFUND, options=None, name="tiny", **more):
    model = ModelSpec(name, server.url, options or {}, more.pop("prices", None))
    return peakbench.run(suite, models=[model], out=out, **{"capacity": TIGHT, **more})


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_a_model_is_scored_in_the_default_settings_and_never_asked_twice(tmp_path):
    with ModelServer(lambda body: BEST) as server:
        rows = run(server, tmp_path).rows()
        assert run(server, tmp_path, concurrency=1).rows() == rows
    assert len(server.requests) == 3
    assert [(row["setting"], row["machine"], row.get("exact") or row["solved"]) for row in rows] == [
        ("plan", None, True),
        ("blind", "given", True),
        ("rasc", "given", True),
    ]
    assert all(request.body.keys() <= {"model", "messages", "stream"} for request in server.requests)


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"name": "other"}, "tiny before, now other"),
        ({"options": {"temperature": 1}}, "the temperature of tiny (unset before, now 1)"),
        ({"capacity": "cpu=3"}, "the capacity"),
        ({"settings": ["plan"]}, "the settings"),
        ({"seed": 1}, "the seed"),
        ({"trials": 2}, "the trials"),
        ({"time_limit_s": 0}, "the time limit"),
    ],
)
def test_a_changed_input_is_refused_by_name(tmp_path, change, named):
    with ModelServer(lambda body: BEST) as server:
        run(server, tmp_path)
        before = {path: path.read_bytes() for path in tmp_path.iterdir()}
        with pytest.raises(InputError) as refusal:
            run(server, tmp_path, **change)
    assert named in str(refusal.value)
    assert len(server.requests) == 3
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_changed_workflow_is_refused_and_with_no_folder_named_it_is_another_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    edited = tmp_path / "refund.yaml"
    edited.write_text(REFUND.read_text().replace("2900", "2800"))
    with ModelServer(lambda body: BEST) as server:
        (first,) = run(server, None).folders
        with pytest.raises(InputError, match=r"the suite's workflows \(refund\)"):
            run(server, first, edited)
        assert run(server, None, edited).folders != (first,)
        assert run(server, None).folders == (first,)
    assert len(server.requests) == 6


@pytest.mark.slow
def test_killed_twice_a_run_loses_nothing_and_repeats_only_what_was_in_flight(tmp_path):
    suite, out = write_suite(tmp_path / "suite", 30), tmp_path / "run"
    allowed, answered, lock = threading.Semaphore(0), [], threading.Lock()
    killed = [threading.Event()]

    def respond(body):
        life = killed[-1]
        while not allowed.acquire(timeout=0.01):
            if life.is_set():
                return Reply(drop=True)
        with lock:
            answered.append(json.dumps(body["messages"]))
        return NOTHING

    with ModelServer(respond) as server:
        arguments = ["run", suite, "--model", "tiny", "--base-url", server.url, "--setting", "plan"]
        arguments += ["--concurrency", 4, "--price", "input=10,output=100", "--out", out, "--json"]
        for replies in (7, 9):
            sent = len(server.requests)
            process = subprocess.Popen([*support.PEAKBENCH, *map(str, arguments)])
            allowed.release(replies)
            wait_until(lambda wanted=sent + replies + 4: len(server.requests) == wanted)
            process.kill()
            process.wait()
            killed[-1].set()
            killed.append(threading.Event())
            wait_until(lambda: not server.in_flight)
            with (out / "replies.jsonl").open("a") as journal:
                journal.write('{"format":1,"agent":"tiny","key":"half a li')
        allowed.release(100)
        (spent,) = json.loads(support.peakbench(*arguments).stdout)["spending"]
    assert len(server.requests) == 30 + 2 * 4
    assert set(Counter(answered).values()) == {1}
    assert server.most_in_flight == 4
    assert (spent["replies"], spent["usage"]["input_tokens"]) == (30, 3000)
    assert spent["cost_usd"] == pytest.approx(30 * 0.003)


def test_a_provider_failure_is_unscored_and_retried_alone(tmp_path):
    healthy = threading.Event()

    def respond(body):
        failing = "objective" in body["messages"][1]["content"] and not healthy.is_set()
        return Reply("slow down", status=429, headers=AT_ONCE) if failing else BEST

    with ModelServer(respond) as server:
        arguments = ["run", REFUND, "--model", "tiny", "--base-url", server.url, "--out", tmp_path]
        shown = support.peakbench(*arguments, "--capacity", TIGHT, "--retries", 1, status=1).stdout
        assert "Unscored" in shown
        assert "tiny: 1 unscored, because" in shown
        report = peakbench.Report(tmp_path)
        assert [(row["status"], row["valid"]) for row in report.rows()][1:] == [
            ("scored", True),
            ("unscored", None),
        ]
        rasc = next(one for one in report.summary()["scheduling"] if one["setting"] == "rasc")
        assert (rasc["scored"], rasc["unscored"], rasc["metrics"]["headline"]) == (0, 1, None)
        healthy.set()
        asked = len(server.requests)
        assert {row["status"] for row in run(server, tmp_path).rows()} == {"scored"}
    assert (asked, len(server.requests)) == (4, 5)


def test_retry_after_is_honoured(tmp_path):
    with ModelServer(in_turn(Reply("busy", status=429, headers={"retry-after": 1}), BEST)) as server:
        assert run(server, tmp_path, settings=["plan"]).rows()[0]["exact"]
    assert server.requests[1].time - server.requests[0].time >= 1


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (Reply("", reasoning=BEST), "the reply is empty"),
        (Reply("", reasoning="so far", finish_reason="length"), "the reply was cut off"),
        (Reply(BEST, finish_reason="length"), "the reply was cut off"),
        (Reply(f"<think>{BEST}"), "the reply was cut off"),
    ],
)
def test_a_reply_used_up_by_reasoning_is_invalid_and_never_no_edges(tmp_path, reply, reason):
    with ModelServer(lambda body: reply) as server:
        rows = run(server, tmp_path).rows()
    assert {(row["status"], row["valid"], row["reason"]) for row in rows} == {("scored", False, reason)}
    assert rows[0]["ged"] == 7


def test_a_refusal_stops_the_run_at_once_and_shows_no_key(tmp_path):
    key = "sk-test-0123456789abcdef"
    refusal = Reply(f"Unsupported parameter: 'temperature' (key {key})", status=400)
    with ModelServer(in_turn(f"{key} {NOTHING}", refusal)) as server:
        done = support.peakbench(
            *["run", write_suite(tmp_path / "suite"), "--model", "tiny", "--base-url", server.url],
            *["--option", "temperature=0", "--concurrency", 1, "--out", tmp_path / "run"],
            env={**os.environ, "PEAKBENCH_API_KEY": key},
            status=2,
        )
    assert "Unsupported parameter: 'temperature'" in done.stderr
    assert [request.body["temperature"] for request in server.requests] == [0, 0]
    assert key in str(server.requests[0].headers)
    assert key not in done.stdout + done.stderr + "".join(
        path.read_text() for path in (tmp_path / "run").iterdir()
    )


def test_cached_tokens_are_priced_and_an_unknown_price_stays_unknown(tmp_path):
    usage = {"prompt_tokens": 1000, "completion_tokens": 10, "prompt_tokens_details": {"cached_tokens": 800}}
    with ModelServer(lambda body: Reply(BEST, usage=usage)) as server:
        (priced,) = run(server, tmp_path / "a", prices=Prices(10, 100, 1)).summary()["spending"]
        (unpriced,) = run(server, tmp_path / "b").summary()["spending"]
        with pytest.raises(InputError, match="needs the price of tiny"):
            run(server, tmp_path / "c", max_cost_usd=1)
    assert priced["cost_usd"] == pytest.approx(3 * (200 * 10 + 800 * 1 + 10 * 100) / 1e6)
    assert (unpriced["cost_usd"], unpriced["usage"]["cached_tokens"]) == (None, 2400)


def test_the_spending_limit_covers_the_whole_run_and_can_be_raised(tmp_path):
    suite = write_suite(tmp_path / "suite", 10)
    with ModelServer(lambda body: NOTHING) as server:
        for limit, requests in ((0.01, 3), (0.01, 3), (0.02, 6), (1, 10)):
            run(
                server, tmp_path / "run", suite, settings=["plan"], prices=Prices(10, 100), max_cost_usd=limit
            )
            assert len(server.requests) == requests


def test_a_dry_run_counts_what_is_left_and_sends_nothing(tmp_path):
    with ModelServer(lambda body: NOTHING) as server:
        arguments = ["run", REFUND, "--model", "tiny", "--base-url", server.url, "--out", tmp_path / "run"]
        done = support.peakbench(
            *arguments, "--trials", 2, "--price", "input=0,output=1", "--dry-run", "--json"
        )
    (forecast,) = json.loads(done.stdout)
    assert (forecast["requests"], forecast["cost_usd"]) == (10, pytest.approx(0.01))
    assert not server.requests
    assert not (tmp_path / "run").exists()


def test_each_trial_is_asked_and_scored_apart(tmp_path):
    with ModelServer(in_turn(BEST, NOTHING)) as server:
        report = run(server, tmp_path, settings=["plan"], trials=2, concurrency=1)
    assert [(row["trial"], row["exact"]) for row in report.rows()] == [(1, True), (2, False)]


def test_a_second_process_may_not_write_to_the_same_run(tmp_path):

    with sole_writer(tmp_path):
        done = support.peakbench("run", REFUND, "--out", tmp_path, status=2)
    assert "another peakbench command is writing here" in done.stderr
