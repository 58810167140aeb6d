"""The scripted model as an ASGI app that speaks Chat Completions and Responses."""

from collections import Counter
from collections.abc import Sequence
from itertools import count
from pathlib import Path

from starlette.requests import Request
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from peakbench.live.relay.request_parsing import Body, api_at, error_response
from peakbench.live.scripted.faults import Faults
from peakbench.live.scripted.player import FAILED, FINAL_ANSWER, Ask, Player
from peakbench.live.scripted.solution import Solution
from peakbench.live.scripted.transcript import call_id
from peakbench.live.scripted.wire_formats import ScriptedCall, ScriptedTurn, reply
from peakbench.workflow.model import Workflow

_MOST_ASKS = 10
"""For one thing. A harness that drops a call from the history would otherwise be asked for ever."""


class ScriptedModel:
    """One for each trial, behind the relay. Raises InputError for a fault that the workflow cannot have."""

    def __init__(self, workflow: Workflow, workspace: Path, faults: Sequence[str] = ()) -> None:
        self._solution, self._workspace = Solution(workflow), workspace
        self._faults = Faults.parse(faults, workflow)
        self._requests, self._calls = count(), count()
        self._asked: Counter[str] = Counter()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            await (await self._answer(Request(scope, receive)))(scope, receive, send)

    async def _answer(self, request: Request) -> Response:
        if (api := api_at(request.url.path)) is None:
            return error_response(404, "the scripted model speaks only Chat Completions and Responses")
        body = await request.json()
        if body.get("previous_response_id") or body.get("conversation"):
            return error_response(400, "the scripted model stores no conversation: send the whole history")
        if (serial := next(self._requests)) == 0 and self._faults.flaky:
            return error_response(503, "a scripted outage", {"retry-after-ms": "10"})
        return reply(api, body, self._turn(body), serial)

    def _turn(self, body: Body) -> ScriptedTurn:
        player = Player(self._solution, self._faults, self._workspace, body)
        move = player.move()
        if not isinstance(move, str) and not self._faults.endless:
            self._asked.update(ask.purpose for ask in move)
            if stuck := [ask.tool.name for ask in move if self._asked[ask.purpose] > _MOST_ASKS]:
                move = f"{FAILED}no result of {stuck[0]} comes back."
        if isinstance(move, str):
            if FINAL_ANSWER not in player.own:
                return ScriptedTurn(move)
            move = [Ask("end0", player.own[FINAL_ANSWER], {"answer": move})]
        return ScriptedTurn(
            calls=tuple(ScriptedCall(call_id(next(self._calls), ask.purpose), *ask[1:]) for ask in move)
        )
