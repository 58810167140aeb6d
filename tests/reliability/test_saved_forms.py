"""Each kind of file that users write, in the forms that they save it in, and with their usual slips."""

import json
import re

import pytest

from peakbench import Capacity, InputError, load_workflow
from peakbench.building.drafts import make_draft
from peakbench.cli.options import read_case, read_prompt_set
from peakbench.evaluation.answers import read_answer_file, read_answers
from peakbench.mcp.config import read_config
from peakbench.profiling.calls import read_calls
from peakbench.system.server_spec import ServerSpec
from peakbench.workflow.profiles import read_profiles
from tests.evaluation.suites import REFUND

READERS = {
    "workflow": lambda path: load_workflow(path).steps["a"].purpose,
    "draft": lambda path: (
        make_draft(load_workflow(path), ServerSpec, path).workflow.steps["a"].arguments["q"]
    ),
    "config": lambda path: read_config(path)["s"].env["Q"],
    "calls": lambda path: read_calls(path)[-1].arguments["q"],
    "profiles": lambda path: read_profiles(path).servers["s"].tools["t"].description,
    "answers": lambda path: answers(path)[-1].text,
    "answer": lambda path: read_answer_file(path, load_workflow(REFUND))["needs"]["fraud"],
}
# In each, the part between bars sets the value that the reader above returns.
SAMPLES = {
    "workflow.json": '{"steps": {\n"a": {|"purpose": "café"|}\n}}\n',
    "workflow.yaml": "steps:\n  a:\n|    purpose: café\n|",
    "draft.yml": "steps:\n  a:\n    server: s\n    tool: t\n    arguments: {|q: café|}\n",
    "config.json": '{"mcpServers": {\n"s": {"command": "x", "env": {|"Q": "café"|}}\n}}\n',
    "config.jsonc": '// Mine\n{"servers": {\n"s": {"command": "x", "env": {|"Q": "café"|}},\n}}\n',
    "config.toml": '[mcp_servers.s]\ncommand = "x"\n[mcp_servers.s.env]\n|Q = "café"\n|',
    "calls.json": '[\n{"server": "s", "tool": "t", "arguments": {|"q": "café"|}}\n]\n',
    "calls.jsonl": '{"server":"s","tool":"t"}\n{"server": "s", "tool": "t", "arguments": {|"q": "café"|}}\n',
    "calls.yaml": "- server: s\n  tool: t\n  arguments:\n|    q: café\n|",
    "profiles.json": '{"format": 1,\n"servers": {"s": {"tools": {"t": {|"description": "café"|}}}}}\n',
    "answers.jsonl": '{"id": "refund/plan", "reply": ""}\n{"id": "refund/blind", |"reply": "café"|}\n',
    "answer.json": '{"needs": {\n|"fraud": "café"|\n}}\n',
}
FORMS = {
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "old mac": lambda text: text.replace("\n", "\r"),
    "no last newline": str.rstrip,
    "spaced out": lambda text: "\n" + text.replace("\n", "  \n\n"),
}
each_sample = pytest.mark.parametrize("name", SAMPLES)


def answers(path):
    return read_answers(path, "agent", read_prompt_set(REFUND, None, None, False, None, None, None, 0), 1)


def read(path, content):
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return READERS[path.stem](path)


def refusal(path, content):
    with pytest.raises(InputError) as refused:
        read(path, content)
    assert str(refused.value).startswith(str(path))
    return str(refused.value)


@each_sample
def test_every_form_gives_the_same_value(tmp_path, name):
    text, path = SAMPLES[name].replace("|", ""), tmp_path / name
    assert {form: read(path, save(text)) for form, save in FORMS.items()} == dict.fromkeys(FORMS, "café")
    assert read(path.with_suffix(path.suffix.upper()), text) == "café"


@each_sample
def test_a_form_that_is_not_read_is_named(tmp_path, name):
    text, path = SAMPLES[name].replace("|", ""), tmp_path / name
    assert "remove the Markdown fence" in refusal(path, f"```\n{text}```\n")
    assert "no-break space" in refusal(path, re.sub("([:=]) ", "\\1\xa0", text))
    for encoding in ("cp1252", "utf-16"):
        assert "save the file as UTF-8" in refusal(path, text.encode(encoding))


@each_sample
def test_a_repeated_key_is_refused(tmp_path, name):
    before, pair, after = SAMPLES[name].split("|")
    twice = pair * 2 if pair.endswith("\n") else f"{pair}, {pair}"
    assert "is repeated" in refusal(tmp_path / name, before + twice + after)


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("calls.yaml", "- {server: s, tool: t, arguments: {rows: 1,000}}", "the comma cuts '1,000' in two"),
        ("calls.yaml", "- {server: s, tool: t, arguments: {q: Yes, please}}", "cuts 'Yes, please' in two"),
        ("workflow.yaml", "steps: {a: {duration_s: 0,5}}", "the comma cuts '0,5' in two"),
        ("workflow.yaml", "task: !include task.txt\nsteps: {a: {}}", "the tag !include is not supported"),
        ("workflow.yaml", "steps:\n  a:\n  \xa0\xa0needs:", "holds a no-break space"),
        ("workflow.yaml", "steps:\n  a: &a {tool: t}\n  b: {<<: *a, <<: *a}", "the key '<<' is repeated"),
        ("draft.yaml", "steps: {a: {server: s, tool: t, arguments: {q: '${step.b.text}'}}}", "${steps.ID"),
        ("config.json", r'{"mcpServers": {"s": {"command": "C:\Users\x"}}}', "write each \\ twice"),
        ("config.json", '{"mcpServers": {"s": {"command": "x", "envFile": "env"}}}', "'Q' is repeated"),
        ("calls.json", '{"server": "s", "tool": "t"}\n{"server": "s", "tool": "t"}', "ends in .jsonl"),
        ("calls.jsonl", '\n\n{"server": "s"}', "calls.jsonl:3: tool: this field is required"),
        ("answers.jsonl", '[\n{"id": "refund/plan", "reply": ""}\n]', "expected JSON Lines"),
        (
            "answers.jsonl",
            '{"id": "refund/plan", "reply": "", "usage": {"input_tokens": -1}}',
            "input_tokens",
        ),
        ("answer.json", '{"needs": {}, "dealys": {}}', "did you mean 'delays'"),
        ("answer.json", '{"delays": {}, "requested_delay": {}}', "keep one"),
    ],
)
def test_a_slip_that_would_change_the_meaning_is_named(tmp_path, name, text, cause):
    (tmp_path / "env").write_text("Q=1\nexport Q=2\n")
    assert cause in refusal(tmp_path / name, text)


def test_token_counts_from_a_data_frame_are_kept(tmp_path):
    usage = {"input_tokens": 1200.0, "output_tokens": "3", "details": {}}
    (tmp_path / "a.jsonl").write_text(json.dumps({"id": "refund/plan", "reply": "", "usage": usage}))
    (reply,) = answers(tmp_path / "a.jsonl")
    assert (reply.usage.input_tokens, reply.usage.output_tokens, reply.usage.cached_tokens) == (1200, 3, None)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (["memory_mb=4Gi"], "memory_mb=4096"),
        (["memory_mb=4\xa0gb", "cpu=2"], "memory_mb=4096,cpu=2"),
        (["disk_mb_s=1GB/sec"], "disk_mb_s=1024"),
        (["cpu=30/2 minutes"], "cpu=30/120s"),
    ],
)
def test_a_capacity_as_typed(typed, meant):
    assert read_case(load_workflow(REFUND), typed).capacity == Capacity.parse(meant)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("cpu=2 memory_mb=4000", "write limits as cpu=1.5,memory_mb=4000"),
        ("cpu=2;memory_mb=4000", "write limits as cpu=1.5,memory_mb=4000"),
        ("memory_mb=4,000", "no comma inside a number"),
        ("network_mb_s=100Mb/s", "Mb reads as bits"),
        ("cpu=500m", "does not take the unit 'm'"),
        ("cores=2", "did you mean 'cpu'"),
        ("RAM=4000", "did you mean 'memory_mb'"),
        ("browser_slots=2", "no step uses the resource 'browser_slots'"),
    ],
)
def test_a_mistyped_capacity_is_named(typed, cause):
    with pytest.raises(InputError, match=cause):
        read_case(load_workflow(REFUND), [typed])


def test_a_measured_resource_that_no_step_has_is_noted(capsys):
    read_case(load_workflow(REFUND), ["cpu=2,gpu_mb=8GB"])
    read_prompt_set(REFUND, None, None, False, ["cpu=2,gpu_mb=8GB"], None, None, 0)
    assert capsys.readouterr().err.count("no step has a figure for gpu_mb,") == 2
