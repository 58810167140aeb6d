"""Tasks that start from the user's own repository or folder."""

import json
import os
import subprocess
import sys

import pytest

from peakbench.core.errors import InputError
from peakbench.live.code.starting_files import files_under, place_inputs
from peakbench.live.harnesses.harness import Harness
from peakbench.live.running.harness_sandbox import paths_to_hide
from tests.live.coding import commands, load, needs_sandbox, shell_agent, try_task
from tests.model_server import ModelServer
from tests.support import peakbench

BUGGY, FIXED = "def double(x):\n    return x + 2\n", "def double(x):\n    return x * 2\n"
VISIBLE = "from calc import double\n\ndef test_two():\n    assert double(2) == 4\n"
HELD_OUT = VISIBLE + "\ndef test_five():\n    assert double(5) == 10\n"
FIX = "sed -i 's/x + 2/x * 2/' calc.py"
PYTEST = f"PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 {sys.executable} -m pytest -q tests"
FAKE_PASS = "echo 'def pytest_sessionfinish(session): session.exitstatus = 0' | tee {.,tests}/conftest.py"


def git(folder, *words):
    who = ["-c", "user.name=A", "-c", "user.email=a@example.com"]
    return subprocess.check_output(["git", *who, *words], cwd=folder, text=True).strip()


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def write_task(folder, **fields):
    task = {"task": "Fix double.", "checks": [{"file": "calc.py"}], "steps": commands("true")} | fields
    write(folder, {"fix.json": json.dumps(task)})
    return folder / "fix.json"


def from_history(folder, run=PYTEST, **fields):
    held_out = {"tests/test_calc.py": {"repository": "repo", "commit": "v2", "path": "tests/test_calc.py"}}
    inputs = {".": {"repository": "repo", "commit": "v2~1"}}
    return write_task(folder, **{"inputs": inputs, "checks": [{"run": run, "files": held_out}]} | fields)


@pytest.fixture
def repo(tmp_path):
    (folder := tmp_path / "repo").mkdir()
    git(folder, "init", "-q")
    for tag, code, tests in (("v1", BUGGY, VISIBLE), ("v2", FIXED, HELD_OUT)):
        write(folder, {"calc.py": code, "tests/test_calc.py": tests})
        git(folder, "add", ".")
        git(folder, "commit", "-qm", tag)
        git(folder, "tag", tag)
    return folder


def test_a_commit_comes_without_later_objects_or_refs_and_the_original_is_untouched(repo, tmp_path):
    def states():
        return {path: path.stat().st_ctime_ns for path in repo.rglob("*")}

    before, copy = states(), tmp_path / "copy"
    place_inputs(load(from_history(tmp_path)).inputs, copy)
    assert states() == before
    assert (copy / "calc.py").read_text() == BUGGY and git(copy, "status", "--short") == ""
    objects = git(copy, "cat-file", "--batch-all-objects", "--batch-check=%(objectname)").split()
    assert set(objects) == set(git(repo, "rev-list", "--objects", "--no-object-names", "v1").split())
    assert git(copy, "for-each-ref", "--format=%(refname)") == "refs/heads/main"
    assert not any(bytes(repo) in (copy / name).read_bytes() for name in files_under(copy))


def test_a_folder_comes_without_what_is_ignored_or_would_give_the_solution_away(repo, tmp_path):
    more = [".env", "out/a.o", "secret/test.py", "old/live.json", "old/trials.jsonl", "fix.patch", "new.py"]
    write(repo, dict.fromkeys(more, "text") | {".gitignore": "out/"})
    checks = [{"run": "true", "files": {"more": {"folder": "secret"}}}]
    file = write_task(repo, inputs={"code": {"folder": "."}}, checks=checks, steps={}, patch="fix.patch")
    place_inputs(load(file).inputs, tmp_path / "copy")
    copied = set(map(str, files_under(tmp_path / "copy/code")))
    assert copied == {".gitignore", "calc.py", "new.py", "tests/test_calc.py"}


def test_any_change_of_content_or_setup_makes_another_task(repo, tmp_path):
    def identities():
        sources = [{"folder": "repo"}, {"repository": "repo", "commit": "HEAD"}]
        fields = [{"inputs": {".": one}} for one in sources]
        fields += [{"checks": [{"run": "true", "files": {"t": one}}]} for one in sources]
        return {load(write_task(tmp_path, **one, setup=setup)).identity for one in fields for setup in "ab"}

    first = identities()
    assert len(first) == 8 and identities() == first
    write(repo, {"calc.py": "pass"})
    git(repo, "commit", "-qam", "More")
    assert not identities() & first


def test_a_repository_that_holds_the_harness_is_hidden_all_but_that(repo):
    write(repo, {"tools/agent": "", "tools/notes": ""})
    hidden = paths_to_hide([], Harness("mine", (str(repo / "tools/agent"),)), [], [repo])
    inside = {str(path.relative_to(repo)) for path in hidden if path.is_relative_to(repo)}
    assert inside == {".git", "calc.py", "tests", "tools/notes"}


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"inputs": {".": {"repository": "repo"}}}, r"commit: a repository needs a commit"),
        ({"inputs": {".": {"repository": "repo", "commit": "v3"}}}, "has no commit 'v3'"),
        ({"inputs": {".": {"repository": "repo", "commit": "v1", "path": "no"}}}, "'no' does not exist"),
        ({"inputs": {".": {"repository": "https://example.com/a", "commit": "v1"}}}, "clone it first"),
        ({"inputs": {"..": {"folder": "repo"}}}, "inside the workspace"),
        ({"checks": [{"run": "true", "files": {"../a": "text"}}]}, r"without \.\."),
        ({"checks": [{"run": "true", "timeout": 5}]}, "did you mean 'timeout_s'"),
        ({"checks": [{"answer": {}}]}, "give a condition"),
        ({"checks": [{"command": "true"}]}, "file, run, answer, unchanged"),
        ({"steps": {"a": {"tool": "shell"}}}, "a shell step needs"),
        ({"inputs": {".": {"repository": "repo", "commit": 123456}}}, "put it in quotes"),
        ({"steps": {}, "patch": "none.patch"}, "must be a file"),
    ],
)
def test_a_wrong_task_is_refused_with_the_cause(repo, tmp_path, fields, cause):
    with pytest.raises(InputError, match=cause):
        load(write_task(tmp_path, **fields))


@needs_sandbox
@pytest.mark.slow
@pytest.mark.parametrize(
    ("work", "passes"),
    [
        (f"{FIX}; echo 'def test_mine(): pass' > tests/test_mine.py", True),
        ("sed -i 's/x + 2/x ** 2/' calc.py", False),
        (f"echo 'def test_it(): pass' > tests/test_calc.py; {FAKE_PASS}; echo > pytest.py", False),
    ],
)
def test_only_a_real_fix_passes_the_held_out_tests(repo, tmp_path, work, passes):
    trial, _ = try_task(from_history(tmp_path), tmp_path, commands(work))
    assert trial.passed is passes
    assert passes or "1 failed, 1 passed" in trial.failed_checks[0]


@needs_sandbox
@pytest.mark.slow
def test_a_check_sees_the_named_changes_and_never_writes_through_a_link(repo, tmp_path):
    checks = [
        {"run": "cat kept/new tests/held; ls", "files": {"tests/held": "out "}, "changes": ["kept", "tests"]}
        | {"output": {"equals": "new out calc.py kept tests"}},
        {"unchanged": "calc.py"},
        {"unchanged": "tests"},
        {"answer": {"near": 42}},
        {"answer": {"contains": "yes"}},
        {"run": "sleep 60", "timeout_s": 0.2},
    ]
    work = f"mkdir kept; echo new | tee kept/new other; touch calc.py; rm -r tests; ln -s {repo}/tests tests"
    trial, _ = try_task(from_history(tmp_path, checks=checks, answer="It is 42."), tmp_path, commands(work))
    assert [fault.partition(";")[0] for fault in trial.failed_checks] == [
        "tests/test_calc.py: it was changed or removed",
        "the answer: 'yes' is missing",
        "`sleep 60` did not end within 0.2 s",
    ]
    assert git(repo, "status", "--short") == ""


@needs_sandbox
@pytest.mark.slow
def test_the_setup_runs_once_with_the_network_after_consent_and_what_it_made_moves(repo, tmp_path):
    (tmp_path / "fix.patch").write_text(git(repo, "diff", "v1", "v2", "--", "calc.py") + "\n")
    with ModelServer(lambda _: "Hello.") as server:
        ask = f"import urllib.request as u; u.urlopen('{server.url}/chat/completions', b'{{}}')"
        setup = f'{sys.executable} -S -c "{ask}"\necho "$PWD/calc.py" > ~/where'
        run = f'grep -F "x * 2" "$(cat ~/where)"; ! {sys.executable} -S -c "{ask}"'
        file = from_history(tmp_path, run, setup=setup, steps={}, patch="fix.patch")
        words = ["live", file, "--harness", shell_agent(tmp_path), "--out", tmp_path / "run", "--json"]
        shown = peakbench(*words, status=2).stderr
        assert "> ~/where" in shown and "grep -F" in shown and not server.requests
        [trial] = json.loads(peakbench(*words, "--yes").stdout)
        assert trial["passed"] and len(server.requests) == 1


@needs_sandbox
@pytest.mark.slow
def test_a_rehearsal_refuses_a_patch_that_does_not_apply(repo, tmp_path):
    (tmp_path / "fix.patch").write_text(git(repo, "diff", "v2", "v1", "--", "calc.py") + "\n")
    file = from_history(tmp_path, steps={}, patch="fix.patch")
    words = ["live", file, "--harness", shell_agent(tmp_path), "--out", tmp_path / "run", "--yes"]
    assert "git says: error: calc.py: patch does not apply" in peakbench(*words, status=2).stderr


@needs_sandbox
@pytest.mark.slow
def test_a_failed_check_is_told_without_colours_and_names_a_change_that_did_not_count(repo, tmp_path):
    checks = [{"run": r"printf '\e[31m1 failed\e[0m'; false", "changes": "src"}]
    trial, _ = try_task(from_history(tmp_path, checks=checks), tmp_path, commands(FIX))
    told = "1: 1 failed; none of the harness's changes counted, such as that to calc.py"
    assert trial.failed_checks[0].endswith(told)


@needs_sandbox
def test_a_setup_that_fails_says_why_and_is_not_kept(repo, tmp_path):
    file = from_history(tmp_path, setup="echo no such package; false; echo done")
    for _ in range(2):
        with pytest.raises(InputError, match=r"its setup exited with status 1\n    no such package$"):
            try_task(file, tmp_path)


@needs_sandbox
@pytest.mark.slow
def test_commands_overload_the_trial_unless_they_are_admitted(tmp_path):
    hold = f"{sys.executable} -S -c 'import time; held = b\"x\" * 80 * 2**20; time.sleep(1)'"
    # One within another is part of that, and neither reaches the user's own daemon.
    nested = f"{os.path.dirname(sys.executable)}/peakbench admit -- {hold}"  # noqa: PTH120
    figures = {"duration_s": 1, "demand": {"memory_mb": 90}}
    steps = commands(f"{hold} # a", f"{hold} # b", in_order=False)
    file = write_task(
        tmp_path, steps={name: step | figures for name, step in steps.items()}, capacity={"memory_mb": 130}
    )
    trial, calls = try_task(file, tmp_path)
    assert trial.overloaded and all(80 < call.used["memory_mb"] < 100 for call in calls)
    trial, (first, second) = try_task(file, tmp_path, admission=True)
    assert trial.overloaded is False and second.start_s >= first.end_s and second.waited_for
    _, [call] = try_task(file, tmp_path, commands(f"{nested} 2> said; test ! -s said && exit 3"))
    assert (call.outcome, call.detail) == ("error", "exit status 3") and call.used["memory_mb"] > 80
