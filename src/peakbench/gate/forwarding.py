"""Taking one request through admission to its server, and its answer back."""

import asyncio
import signal
import time
from collections.abc import Callable

from peakbench.admission.costs import NO_TOOL
from peakbench.gate.admission_queue import AdmissionQueue, QueuedCall, Refused
from peakbench.gate.rpc import INTERNAL_ERROR, Message, RpcError, part, response
from peakbench.gate.session import ClientRequest
from peakbench.gate.upstream import UpstreamServer
from peakbench.system.process import ServerError
from peakbench.traces import Outcome

_QUIET_S = 1.0
_LONGEST_AFTER_CANCEL_S = 60.0


async def call_tool(
    turnstile: AdmissionQueue, upstream: UpstreamServer, request: ClientRequest, tool: str
) -> None:
    """What goes wrong here is told as the tool's own error, since only that reaches the model."""

    def answer(given: Message) -> None:
        if request.cancellation is None:
            request.send(response(request.message["id"], given))

    try:
        await _forward(turnstile, upstream, request, tool, request.params | {"name": tool}, answer)
    except (Refused, ServerError) as error:
        advice = "\nThe next call starts it afresh." if isinstance(error, ServerError) else ""
        answer({"result": {"content": [{"type": "text", "text": f"{error}{advice}"}], "isError": True}})


async def ask_server(
    turnstile: AdmissionQueue, upstream: UpstreamServer, request: ClientRequest, params: Message
) -> Message:
    """The answer to any other request; empty if the client cancelled it."""
    given: Message = {}
    try:
        await _forward(turnstile, upstream, request, NO_TOOL, params, given.update)
    except (Refused, ServerError) as error:
        raise RpcError(INTERNAL_ERROR, str(error)) from None
    finally:
        request.on_cancel = None
    return given


async def _forward(
    turnstile: AdmissionQueue,
    upstream: UpstreamServer,
    request: ClientRequest,
    tool: str,
    params: Message,
    deliver: Callable[[Message], None],
) -> None:
    turn = turnstile.ask(upstream.host, tool)
    message = request.message | ({"params": params} if "params" in request.message else {})
    request.send_waiting_notes(lambda: _waiting_note(turnstile, turn))
    try:
        await turnstile.enter(turn, request.session.name, params.get("arguments"))
        request.on_cancel = lambda: None
        await _hold_turn(turnstile, upstream, turn, request, message, deliver)
    finally:
        request.stop_waiting_notes()


async def _hold_turn(
    turnstile: AdmissionQueue,
    upstream: UpstreamServer,
    turn: QueuedCall,
    request: ClientRequest,
    message: Message,
    deliver: Callable[[Message], None],
) -> None:
    outcome: Outcome = "cancelled"
    detail, result = "", None
    try:
        connection = await upstream.ready()
        request.stop_waiting_notes()
        if request.cancellation is not None:
            return
        turnstile.send(turn)
        answer = await connection.relay(request, message)
        if isinstance(answer, dict):
            deliver(answer)
            result = answer.get("result", answer.get("error"))
            outcome = "error" if "error" in answer or part(answer, "result").get("isError") else "ok"
        else:
            await _work_has_ended(turn, answer)
    except ServerError as error:
        # We end a server with SIGKILL only after it is idle, so this is the system's doing.
        outcome, detail = "killed" if error.status == 128 + signal.SIGKILL else "failed", error.cause
        raise
    finally:
        turnstile.leave(turn, outcome, detail, result)


async def _work_has_ended(turn: QueuedCall, late_answer: asyncio.Future[Message | None]) -> None:
    """A server may ignore a cancel, and one that obeys says nothing. So wait for an answer, or for quiet."""
    cancelled_at = time.monotonic()
    try:
        while not late_answer.done() and (now := time.monotonic()) < cancelled_at + _LONGEST_AFTER_CANCEL_S:
            if now > max(cancelled_at, turn.gauge.worked_at if turn.gauge else 0) + _QUIET_S:
                return
            await asyncio.wait([late_answer], timeout=_QUIET_S / 10)
    finally:
        late_answer.cancel()


def _waiting_note(turnstile: AdmissionQueue, turn: QueuedCall) -> str:
    if turn.ticket in turnstile.admission.running:
        return f"Starting the server {turn.host.account.name!r}"
    return f"Waiting for {turnstile.admission.reason(turn.ticket)}"
