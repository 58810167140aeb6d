"""Naming, listing and preparing harnesses."""

import os
import subprocess
import sys

import pytest

from peakbench.core.errors import InputError
from peakbench.live.harnesses.harness import Harness, HarnessInput
from peakbench.live.harnesses.registry import resolve
from peakbench.workflow.checks import Check
from tests.support import peakbench


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("reference:", "reference"),
        ("reference:calls=parallel,keep=all", "reference"),
        ("reference: verify = checks, calls=serial,", "reference:calls=serial,verify=checks"),
        ("reference:deny_paths=my notes+a=b+a=b,keep=02", "reference:keep=2,deny_paths=a=b+my notes"),
    ],
)
def test_equal_settings_have_one_name(typed, shown):
    assert resolve(typed) == resolve(shown)
    assert resolve(typed).name == shown


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("langchian", "did you mean 'langchain'"),
        ("langchain:steps=3", "only reference has settings"),
        ("reference:call=serial", "did you mean 'calls'"),
        ("reference:resume", "write resume=off or resume=on"),
        ("reference:steps=0", "a whole number above 0"),
        ("reference:keep=1,keep=2", "given twice"),
        ("reference:allow_tools=", "patterns joined by"),
    ],
)
def test_a_wrong_name_says_what_to_write(typed, cause):
    with pytest.raises(InputError, match=cause):
        resolve(typed)


def test_only_a_harness_that_verifies_is_given_the_checks(tmp_path):
    check = Check(file="answer.txt", contains="the answer")
    given = HarnessInput("Go.", "gate", "relay", "any", tmp_path, tmp_path, tmp_path, (check,))
    assert "the answer" in str(resolve("reference:verify=checks").prepare(given))
    assert "the answer" not in str(resolve("reference").prepare(given))


def test_a_task_stays_text(tmp_path):
    given = HarnessInput(r"{model} \1 $HOME", "gate", "relay", "any", tmp_path, tmp_path, tmp_path)
    assert Harness("own", ("{task}", "{model}")).prepare(given)[0] == [given.task, "any"]


def test_the_list_says_what_is_not_installed(tmp_path):
    env = os.environ | {"PEAKBENCH_CACHE": str(tmp_path)}
    assert "smolagents     not installed" in peakbench("harnesses", env=env).stdout
    assert (
        "did you mean 'smolagents'"
        in peakbench("harnesses", "install", "smol-agent", status=2, env=env).stderr
    )


def test_the_reference_harness_starts_without_pydantic():
    code = "import sys, peakbench.live.reference.__main__; print('pydantic' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
