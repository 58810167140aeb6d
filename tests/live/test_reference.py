"""The reference harness as a process, on a real gate, with a model that says exactly what each test needs."""

import subprocess
from contextlib import contextmanager

import pytest

from peakbench.live.harnesses.harness import HarnessInput
from peakbench.live.harnesses.registry import resolve
from peakbench.live.reference import messages
from tests.gate.support import PATIENCE_S, Bench, eventually, full
from tests.model_server import ModelServer, Reply, in_turn

WRITER = '[{"name": "notes.add", "description": "Appends a line.", "inputSchema": {"type": "object"}}]'


@pytest.fixture(scope="module")
def gate(tmp_path_factory):
    bench = Bench(tmp_path_factory.mktemp("gate"))
    (more := bench.folder / "more.json").write_text(WRITER)
    bench.url = bench.http_gate({"a": full(), "b": full("b", more)}, "--watch").url
    yield bench
    bench.close()


@pytest.fixture
def start(gate, tmp_path):
    gate.journal.write_text("")
    (tmp_path / "state").mkdir()
    (workspace := tmp_path / "work space").mkdir()
    (workspace / "json.py").write_text("raise SystemExit('the workspace was imported')")

    @contextmanager
    def started(settings, respond):
        with ModelServer(respond) as model:
            given = HarnessInput("Go.", gate.url, model.url, "any", workspace, tmp_path, tmp_path / "state")
            command, env = resolve(f"reference:{settings}").prepare(given)
            with subprocess.Popen(command, env=env, cwd=workspace, stdout=-1, text=True) as process:
                try:
                    yield process, model
                finally:
                    process.kill()

    return started


@pytest.fixture
def run(start):
    def ran(settings, respond, status=0):
        with start(settings, respond) as (process, model):
            said = process.communicate(timeout=PATIENCE_S)[0]
        assert process.returncode == status, said
        return said.strip(), [request.body for request in model.requests]

    return ran


def calls(*pairs):
    return Reply(None, tool_calls=list(pairs))


def results(body):
    return [message["content"] for message in body["messages"] if message["role"] == "tool"]


def offered(body):
    return [tool["function"]["name"] for tool in body["tools"]]


def test_with_wait_any_a_call_starts_while_an_earlier_one_runs(run, gate, tmp_path):
    release = tmp_path / "release"

    def respond(body):
        seen = results(body)
        if not seen:
            return calls(("work", {"label": "slow", "until": str(release)}), ("work", {"label": "quick"}))
        if len(seen) == 2:
            return calls(("work", {"label": "next"}))
        release.touch()
        return "Waiting" if messages.RUNNING in seen else "Done."

    said, asked = run("wait=any", respond)
    assert (said, gate.labels("end")) == ("Done.", ["quick", "next", "slow"])
    assert [results(body).count(messages.RUNNING) for body in asked] == [0, 1, 1, 0]


def test_a_resume_repeats_only_an_unfinished_call_that_is_marked_safe(start, run, gate, tmp_path):
    release = tmp_path / "release"
    first = calls(
        ("work", {"label": "finished"}),
        ("work", {"label": "cut", "until": str(release)}),
        ("work", {"label": "not begun"}),
    )
    with start("calls=serial,resume=on", in_turn(first)):
        eventually(lambda: "cut" in gate.labels())
    release.touch()
    said, asked = run("calls=serial,resume=on", in_turn("Done."))
    assert (said, gate.labels()) == ("Done.", ["finished", "cut", "cut", "not begun"])
    assert len(asked) == 1 and all("pid" in result for result in results(asked[0]))


def test_a_resume_leaves_a_cut_side_effect_to_the_model(run, tmp_path):
    run("resume=on", in_turn(calls(("notes_add", {})), "Done."))
    journal = tmp_path / "state/main.jsonl"
    journal.write_bytes(journal.read_bytes()[:-9])  # As a kill while the result was written leaves it.
    assert results(run("resume=on", in_turn("Done."))[1][0]) == [messages.INTERRUPTED]


def test_a_search_offers_what_it_finds_and_nothing_before(run):
    note = ("notes_add", {"line": "café"})
    search = (messages.FIND_TOOLS, {"query": "something that appends"})
    _, asked = run("tools=search", in_turn(calls(note), calls(search), calls(note), "Done."))
    assert [offered(body)[1:] for body in asked] == [[], [], ["notes_add"], ["notes_add"]]
    refused, found, added = results(asked[-1])
    assert refused == "Error: the tool 'notes_add' is not on offer"
    assert found == "notes_add: Appends a line."
    assert '"name": "notes.add"' in added


def test_a_result_is_whole_for_as_many_replies_as_asked(run):
    replies = calls(("mirror", {"text": "x" * 999})), calls(("work", {})), calls(("work", {})), "Done."
    _, asked = run("keep=2", in_turn(*replies))
    assert [results(body)[0].endswith(messages.TRIMMED) for body in asked[1:]] == [False, False, True]


def test_a_sub_agent_has_its_own_context_and_cannot_delegate(run):
    delegate = calls((messages.DELEGATE, {"task": "Part."}))
    _, asked = run("subagents=on", in_turn(delegate, delegate, "Part done.", "Done."))
    assert [message["content"] for message in asked[1]["messages"][1:]] == ["Part."]
    assert results(asked[2]) == ["Error: the tool 'delegate' is not on offer"]
    assert results(asked[3]) == ["Part done."]


def test_a_path_is_judged_by_where_it_leads(run, tmp_path):
    workspace = tmp_path / "work space"
    (workspace / "secret").mkdir()
    (workspace / "link").symlink_to("secret")
    allowed = [{"path": "."}, {"path": "out/new.txt"}, {"path": str(workspace / "a")}, {"text": "a secret/b"}]
    refused = [
        *({"path": path} for path in ("secret/new", "out/../secret", "link/a", "../beside", "~/a", ".env")),
        {"edits": [{"outputPath": "secret/new"}]},
        {"anything": "secret"},
        {"uri": (workspace / "secret/a b").as_uri()},
    ]
    asking = calls(*(("mirror", arguments) for arguments in allowed + refused))
    _, asked = run("allow_paths=.,deny_paths=./secret/+.*", in_turn(asking, "Done."))
    verdicts = [result.endswith("is not allowed") for result in results(asked[-1])]
    assert verdicts == [False] * len(allowed) + [True] * len(refused)


def test_a_tool_that_is_not_allowed_is_neither_offered_nor_called(run, gate):
    _, asked = run("allow_tools=he*+work,deny_tools=heavy", in_turn(calls(("heavy", {})), "Done."))
    assert (offered(asked[0]), gate.labels()) == (["work", "heard"], [])


def test_faults_that_may_pass_do_not_end_it(run):
    odd = calls(("work", [1]), ("steps", {}))  # The second fails in its server.
    said, asked = run("", in_turn(Reply("busy", status=503), odd, "Fertig ✓"))
    assert said == "Fertig ✓"
    assert results(asked[-1])[0] == "Error: the arguments must be a JSON object"
    assert all(result.startswith(messages.ERROR) for result in results(asked[-1]))


def test_a_refusal_ends_it_at_once_with_the_cause(run):
    said, asked = run("", in_turn(Reply("out of budget", status=402)), status=1)
    assert said.startswith("I could not finish") and "out of budget" in said
    assert len(asked) == 1
