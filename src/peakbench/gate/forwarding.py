"""Taking one request through admission to its server, and its answer back."""

import asyncio
import time
from functools import partial

from peakbench.gate.admission_queue import NO_TOOL, Refused
from peakbench.gate.host import QueuedCall
from peakbench.gate.instance import ServerInstance
from peakbench.gate.notices import NEEDS_HANDSHAKE
from peakbench.gate.session import ClientRequest
from peakbench.gate.upstream import UpstreamServer
from peakbench.mcp.links import RequestError
from peakbench.mcp.raw_client import Answer, first_of
from peakbench.mcp.rpc import INTERNAL_ERROR, SUBSCRIBE, Message, RpcError, list_in, part, tool_error
from peakbench.mcp.stateless import needs_input
from peakbench.system.process import ServerError
from peakbench.traces import Outcome


async def forward(
    server: UpstreamServer, request: ClientRequest, params: Message, tool: str = NO_TOOL
) -> Message:
    """Send a request with these parameters when it is admitted, and return the answer.

    What goes wrong with a tool call is told as the tool's own error, since only that reaches the model.
    """
    message = request.message | ({"params": params} if "params" in request.message or params else {})
    answer = call = None
    while answer is None:
        instance = await server.instance_for(request)
        call = server.queue.ask(
            instance.host, tool, request.session.name, params.get("arguments"), moved=call
        )
        request.send_waiting_notes(partial(server.queue.progress, call))
        try:
            await server.queue.enter(call)
            answer = await _run(instance, call, request, message)
        except Refused as refusal:
            answer = _failure(request, str(refusal))
        finally:
            request.stop_waiting_notes()
    return answer


async def _run(
    instance: ServerInstance, call: QueuedCall, request: ClientRequest, message: Message
) -> Message | None:
    """Run an admitted request, and give back its share. Return None if it needs another instance."""
    queue, session = instance.server.queue, request.session
    outcome: Outcome = "cancelled"
    detail, answer = "", {}
    try:
        connection = await instance.ready()
        if instance.server.separates(session) and (instance.roots is None or instance.roots != session.roots):
            detail = "moved to an instance with its client's roots"
            return None
        request.stop_waiting_notes()
        queue.send(call)
        answer = await connection.relay(request, message)
        outcome = "error" if "error" in answer or part(answer, "result").get("isError") else "ok"
        if outcome == "error" and connection.stateless and "no back-channel" in str(answer):
            instance.notice = NEEDS_HANDSHAKE  # Those are the Python SDK's words.
        if needs_input(answer) or (request.method == SUBSCRIBE and outcome == "ok"):
            instance.host.restartable = False  # It now holds state that the client will come back to.
    except RpcError as error:
        outcome, answer = "error", error.answer
    except ServerError as error:
        advice = "" if isinstance(error, RequestError) else "\nThe next call starts it afresh."
        outcome, detail, answer = "failed", error.cause, _failure(request, f"{error}{advice}")
    except asyncio.CancelledError:
        if request.late_answer:
            instance.check_after_cancel(connection, request.late_answer)
            await _wait_for_work_to_end(instance, request.late_answer)
        raise
    finally:
        result = None if outcome == "failed" else answer.get("result", answer.get("error"))
        notice = queue.leave(call, outcome, detail, result)
    if request.method == "tools/call" and not needs_input(answer):
        notice, instance.notice = f"{instance.notice} {notice}".strip(), ""
    return _with_notice(answer, notice) if notice else answer


async def _wait_for_work_to_end(instance: ServerInstance, late_answer: Answer) -> None:
    """Wait for an answer, or for quiet: a server may ignore a cancel, and one that obeys says nothing."""
    cancelled_at = time.monotonic()
    while not await first_of([late_answer], 0.1) and instance.host.may_still_work(cancelled_at):
        pass


def _failure(request: ClientRequest, text: str) -> Message:
    return tool_error(text) if request.method == "tools/call" else RpcError(INTERNAL_ERROR, text).answer


def _with_notice(answer: Message, notice: str) -> Message:
    """Add a sentence for the model to an error's message, or to a tool's result as a last block."""
    if error := part(answer, "error"):
        return answer | {"error": error | {"message": f"{error.get('message')}\n{notice}"}}
    if "content" not in (result := part(answer, "result")):
        return answer
    blocks = list_in(result, "content")
    if result.get("isError") and len(blocks) == 1 and isinstance(text := part(blocks[0]).get("text"), str):
        return answer | {"result": result | {"content": [blocks[0] | {"text": f"{text}\n{notice}"}]}}
    return answer | {"result": result | {"content": [*blocks, {"type": "text", "text": notice}]}}
