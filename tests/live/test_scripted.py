"""The scripted model, as OpenAI's own client sees it. Real harnesses meet it in the tests of trials."""

import asyncio
import json
from pathlib import Path

import pytest

from peakbench.core.errors import InputError
from peakbench.live.reference import messages
from peakbench.live.relay.parsing import Message, OfferedTool
from peakbench.live.scripted.conversation import as_result, find_tool, results_by_purpose, with_numbers
from peakbench.live.scripted.model import DONE, ScriptedModel
from peakbench.models.spec import ModelSpec
from peakbench.workflow.model import Workflow
from tests.live.relaying import client_of, relay_to

WORKFLOW = Workflow.model_validate(
    {
        "steps": {
            "add": {"tool": "add"},
            "name": {"tool": "name"},
            "save": {
                "tool": "save",
                "needs": ["add", "name"],
                "arguments": {"path": "${workspace}/${steps.name.text}", "n": "${steps.add.data.sum}"},
            },
            "pack": {"tool": "pack", "needs": "save"},
        }
    }
)
RESULTS = {"add": '{"sum": 3}', "name": "a.txt", "save": "Saved.", "pack": "Packed."}
SOLUTION = [["add", "name"], ["save"], ["pack"]]


async def over_chat(client, history, stream, description):
    tools = [{"name": f"mcp_gate_{name}", "description": description} for name in RESULTS]
    tools = [{"type": "function", "function": tool | {"strict": True}} for tool in tools]
    request = {"model": "any", "messages": history, "tools": tools}
    if stream:
        async with client.chat.completions.stream(**request) as events:
            reply = await events.get_final_completion()
    else:
        reply = await client.chat.completions.create(**request)
    message = reply.choices[0].message
    history.append(message.model_dump(include={"role", "content"}))
    calls = [(call.function, {"role": "tool", "tool_call_id": call.id}) for call in message.tool_calls or ()]
    return message.content, calls


async def over_responses(client, history, stream, _):
    tools = [{"type": "function", "name": name} for name in RESULTS]
    request = {
        "model": "any",
        "input": history,
        "tools": [{"type": "namespace", "name": "g", "tools": tools}],
    }
    if stream:
        async with client.responses.stream(**request) as events:
            reply = await events.get_final_response()
    else:
        reply = await client.responses.create(**request)
    calls = [item for item in reply.output if item.type == "function_call"]
    assert all(call.namespace == "g" for call in calls)
    history += [{"type": "function_call", "call_id": call.call_id} for call in calls]
    return reply.output_text, [
        (call, {"type": "function_call_output", "call_id": call.call_id}) for call in calls
    ]


def play(*faults, turn=over_chat, stream=False, results=RESULTS, description="", history=None):
    """The tools that each turn asks for, the arguments of the last call of each, and the final word."""
    history, turns, given = history or [{"role": "user", "content": "Go."}], [], {}

    async def loop():
        model = ScriptedModel(WORKFLOW, Path("/space"), faults)
        async with client_of(relay_to(ModelSpec("scripted"), scripted=model)) as client:
            while len(turns) < 20:
                word, calls = await turn(client, history, stream, description)
                if not calls:
                    return word
                turns.append([])
                for function, answer in calls:
                    turns[-1].append(name := function.name.removeprefix("mcp_gate_"))
                    given[name] = json.loads(function.arguments)
                    history.append(
                        answer | {"content" if "role" in answer else "output": results.get(name, "")}
                    )
        return None

    return turns, given, asyncio.run(loop())


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("turn", [over_chat, over_responses])
def test_it_plays_a_layer_at_a_time_with_the_results_that_it_is_shown(turn, stream):
    turns, given, word = play(turn=turn, stream=stream)
    assert (turns, given["save"], word) == (SOLUTION, {"path": "/space/a.txt", "n": 3}, DONE)


@pytest.mark.parametrize(
    ("fault", "turns"),
    [
        ("serial", [["add"], ["name"], ["save"], ["pack"]]),
        ("early", [["pack"], ["add", "name"], ["save"]]),
        ("repeat=save", [["add", "name"], ["save"], ["save"], ["pack"]]),
        ("skip=save", [["add", "name"]]),
        ('call=wipe:{"path": "/"}', [["wipe"], *SOLUTION]),
    ],
)
def test_a_fault_changes_the_calls_and_not_the_claim(fault, turns):
    assert play(fault)[::2] == (turns, DONE)


def test_it_does_what_it_skipped_once_it_is_contradicted():
    history = [{"role": "user", "content": "Go."}]
    assert play("skip", history=history)[0] == SOLUTION[:2]
    history.append({"role": "user", "content": messages.UNPROVEN})
    assert play("skip", history=history)[0] == [["pack"]]


def test_it_tries_a_failed_call_once_more_and_then_says_that_it_failed():
    turns, _, word = play(results=RESULTS | {"name": "Error: out of memory"})
    assert (turns, word) == ([["add", "name"], ["name"]], "Failed: name: Error: out of memory")


@pytest.mark.parametrize(("budget", "first"), [(500, ["add"]), (600, ["add", "name"])])
def test_it_keeps_to_a_budget_that_it_is_shown(budget, first):
    assert play(description=f"Adds.\n\nCost: about 2 s, 300 MB of memory (budget {budget}).")[0][0] == first


def test_it_tells_a_servers_tool_from_others_that_end_alike():
    offered = [
        OfferedTool("read"),
        OfferedTool("gate_thread"),
        OfferedTool("gate_read", "Reads a note."),
        OfferedTool("gate_db__read"),
    ]
    assert find_tool(offered, "read", "notes", "Reads a note.") == offered[2]
    assert find_tool(offered, "read", "db") == offered[3]
    assert find_tool(offered, "ead") is None


@pytest.mark.parametrize(
    "shown",
    [
        "12.5",
        '{"type": "text", "text": "12.5"}',
        '{"result": 12.5}',
        'Wall time: 0.1 seconds\nOutput:\n[{"type":"text","text":"12.5"}]',
    ],
)
def test_it_reads_a_result_however_the_harness_wraps_it(shown):
    result = as_result(shown, under_result=True)
    assert (result.text, result.data) == ("12.5", {"result": 12.5})


def test_it_takes_apart_results_that_smolagents_runs_together():
    asked = Message("assistant", f"Calling tools:\n{[{'id': f'call_0000{n}_step{n}'} for n in range(3)]}")
    joined = Message("user", 'Observation:\n{\n "a": 1\n}\n[2]\nTwo\nlines')
    found = results_by_purpose([asked, joined], in_json=["step0", "step1"])
    assert found == {"step0": ['{\n "a": 1\n}'], "step1": ["[2]"], "step2": ["Two\nlines"]}


def test_it_writes_a_number_where_the_schema_asks_for_one():
    tool = OfferedTool("pay", schema={"properties": {"sum": {"type": "number"}, "note": {"type": "string"}}})
    assert with_numbers({"sum": "10.5", "note": "7"}, tool) == {"sum": 10.5, "note": "7"}


@pytest.mark.parametrize("fault", ["late", "skip=sav", "early=save", "serial=2", "call=", "call=wipe:[1]"])
def test_a_fault_that_cannot_be_planted_is_refused(fault):
    with pytest.raises(InputError, match="fault"):
        ScriptedModel(WORKFLOW, Path(), [fault])
