"""The parsers that are our own, on generated text. Each `example` once broke one."""

import json
import os
from types import SimpleNamespace

from hypothesis import example, given, settings
from hypothesis import strategies as st

from peakbench import Capacity, InputError, Workflow
from peakbench.core.documents import validate
from peakbench.core.yaml_parser import parse_yaml
from peakbench.scoring.planning import plan_in_reply
from peakbench.scoring.replies import Invalid
from peakbench.scoring.scheduling import delays_in_reply
from peakbench.workflow.references import BadReference, referenced_steps, resolve

fuzz = settings(max_examples=int(os.environ.get("PEAKBENCH_TEST_EXAMPLES", "100")))
WORKFLOW = Workflow(steps={"a": {}, "b": {}, "1": {}})
HUGE = "0x" + "f" * 5000
DATA = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from("abk"), inner),
    max_leaves=6,
)


def made_of(*pieces, most=12):
    return st.lists(st.sampled_from(pieces) | st.characters(), max_size=most).map("".join)


@st.composite
def damaged(draw, originals, *pieces):
    """A right text with a few parts replaced, which gets further into a parser than noise does."""
    text = draw(st.sampled_from(originals))
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(text)))
        text = text[:start] + draw(made_of(*pieces, most=2)) + text[start + draw(st.integers(0, 3)) :]
    return text


@fuzz
@given(
    damaged(
        ['{"needs": {"b": ["a", 1]}}', "<think>{a: 2}</think> {delays: {a: 1.5, 'b': 0}} // Why"],
        *'{}[]",:\\',
        *("\\u", "\\ud800", "\\U7fffffff", "\\x", "/*", "<think>", "NaN", "-", "e999", "0x", HUGE, "\ud800"),
    )
)
@example(f'{{"needs": {{"b": [{HUGE}]}}}}')
@example(f'{{"needs": {{"b": [[{HUGE}]]}}}}')
def test_a_reply_gives_known_steps_and_usable_delays_or_a_reason(reply):
    plan, delays = plan_in_reply(WORKFLOW, reply), delays_in_reply(WORKFLOW, reply)
    assert isinstance(plan, Invalid) or {*plan, *sum(plan.values(), ())} == {"a", "b", "1"}
    assert isinstance(delays, Invalid) or all(
        s in WORKFLOW.steps and 0 <= d <= 10**12 for s, d in delays.items()
    )


@fuzz
@given(st.data(), st.text(st.characters(exclude_characters="{<"), max_size=9))
def test_an_answer_that_is_cut_anywhere_is_never_read_as_another(data, prose):
    reply = prose + json.dumps({"why": prose, "delays": {"a": 12.5, "b": 3}})
    assert isinstance(delays_in_reply(WORKFLOW, reply[: data.draw(st.integers(0, len(reply) - 1))]), Invalid)


@fuzz
@given(damaged(["cpu=1.5,memory_mb=4GB", "api=5/10s,disk_mb_s=9MB/s"], *"=,/. -+e09", "min", "inf", "_mb_s"))
def test_a_capacity_is_refused_or_positive_and_read_back_the_same(typed):
    try:
        capacity = Capacity.parse(typed)
    except InputError:
        return
    assert all(0 < figure <= 10**9 for figure in (*capacity.limits.values(), *capacity.windows_s.values()))
    assert Capacity.parse(str(capacity)) == Capacity.parse(capacity.to_data()) == capacity


@fuzz
@given(
    damaged(
        ["${steps.a.data.k[0].b}", "x ${steps.a.text} $${y} ${workspace}"],
        *"${}.[]-0",
        "steps.",
        ".data",
        "a",
    ),
    DATA,
)
@example("${steps.a.data.%s}" % ("9" * 5000), [1])
def test_a_reference_is_refused_or_reads_only_the_steps_that_it_declares(text, data):
    """Otherwise a build would miss an edge."""
    try:
        results = dict.fromkeys(referenced_steps({"q": [text]}), SimpleNamespace(text="t", data=data))
        json.dumps(resolve({"q": [text]}, "/w", results))
    except BadReference as error:
        assert "has no result yet" not in str(error)


@fuzz
@given(made_of(*"${}", "${", "workspace", "steps.a.text", "step.a.data"))
def test_an_escaped_text_reaches_the_tool_as_it_was(text):
    escaped = text.replace("${", "$${")
    assert (referenced_steps(escaped), resolve(escaped, "/w", {})) == ({}, text)


@fuzz
@given(
    damaged(
        ["capacity: cpu=2\nsteps:\n  a: &a {duration_s: 1, demand: {cpu: 1}}\n  b: {<<: *a, needs: [a]}\n"],
        *"{}[]:,-?*&!|>'\"\n ",
        *("!!int ", "!!float ", "!!bool ", "0x", "0o", "_", ".inf", "~", "---", "<<", "\\U", "1e999"),
    )
)
@example("%YAML 1.7\n---\nsteps: {a: {}}")
@example('task: "\\UFFFFFFFF"')
@example("steps: {a: {duration_s: !!int ''}}")
@example(f"steps: {{a: {{duration_s: {HUGE}}}}}")
def test_a_workflow_is_refused_or_saved_and_read_back_the_same(text):
    try:
        workflow = validate(Workflow, parse_yaml(text, "w.yaml"), "w.yaml")
    except InputError:
        return
    assert Workflow.model_validate(json.loads(json.dumps(workflow.to_data()))) == workflow
