"""The scripted model's server, which answers the relay within this process."""

import json
from collections import Counter
from collections.abc import Sequence
from itertools import count
from pathlib import Path

from httpx2 import Request, Response

from peakbench.live.relay.request_parsing import api_at
from peakbench.live.scripted.faults import Faults
from peakbench.live.scripted.player import FAILED, FINAL_ANSWER, Player
from peakbench.live.scripted.solution import Solution
from peakbench.live.scripted.transcript import call_id
from peakbench.live.scripted.wire_formats import ScriptedCall, reply
from peakbench.workflow.model import Workflow

_MAX_ASKS = 10
"""For one purpose. A harness that drops a call from the history would otherwise be asked for ever."""


class ScriptedModel:
    """Plays one trial. Raises InputError for a workflow or a fault that it cannot play."""

    def __init__(self, workflow: Workflow, workspace: Path, faults: Sequence[str] = ()) -> None:
        self._solution, self._workspace = Solution(workflow), workspace
        self._faults = Faults.parse(faults, workflow)
        self._requests, self._calls = count(), count()
        self._asked: Counter[str] = Counter()

    def __call__(self, request: Request) -> Response:
        body = json.loads(request.content)
        if body.get("previous_response_id") or body.get("conversation"):
            return _error(400, "the scripted model stores no conversation: send the whole history")
        if (serial := next(self._requests)) == 0 and self._faults.flaky:
            return _error(503, "a scripted outage")
        player = Player(self._solution, self._faults, self._workspace, body)
        move = player.move()
        if not isinstance(move, str) and not self._faults.endless:
            self._asked.update(call.purpose for call in move)
            if stuck := [call.tool.name for call in move if self._asked[call.purpose] > _MAX_ASKS]:
                move = f"{FAILED}no result of {stuck[0]} comes back."
        if isinstance(move, str) and FINAL_ANSWER in player.own:
            move = [ScriptedCall("end0", player.own[FINAL_ANSWER], {"answer": move})]
        text, calls = (move, []) if isinstance(move, str) else ("", move)
        by_id = {call_id(next(self._calls), call.purpose): call for call in calls}
        return reply(api_at(request.url.path) == "chat", body, text, by_id, f"scripted_{serial}")


def _error(status: int, message: str) -> Response:
    return Response(status, json={"error": {"message": message}}, headers={"retry-after-ms": "10"})
