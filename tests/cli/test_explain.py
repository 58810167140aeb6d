"""`peakbench explain` on what is no run of cases: a live run, and traces."""

import pytest

from tests.compatibility.samples import RELEASES
from tests.live.trying import REPORT, live_command, step
from tests.support import peakbench


def explained(*arguments):
    return " ".join(peakbench("explain", *arguments).stdout.split())


@pytest.mark.slow
def test_a_live_trial_is_explained_with_its_quota(tmp_path):
    asks = {name: step("echo", {"name": name}, api=1) for name in "ab"}
    task = REPORT | {"steps": asks, "quotas": "api=1/60s"}
    peakbench(*live_command(tmp_path, task), "--harness", "reference", "--model", "scripted", "--yes")
    said = explained(tmp_path / "out", "report")
    assert "A check fails: out/report.txt" in said
    assert said.count("api was over its quota of 1 unit in 60 s, by up to 1 unit") == 1
    assert "did you mean 'report'" in peakbench("explain", tmp_path / "out", "reprot", status=2).stderr


@pytest.mark.slow
def test_an_old_live_run_and_old_traces_are_explained():
    assert "The harness was killed at" in explained(RELEASES / "0.1.0" / "live")
    assert "killed" not in explained(RELEASES / "0.1.0" / "live", "--setting", "plain")
    assert "Both include the servers' start-ups." in explained(RELEASES / "0.1.0" / "traces")
