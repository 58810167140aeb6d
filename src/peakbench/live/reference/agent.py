"""The loop: ask the model, run its calls, and decide when to ask again and when to stop."""

import asyncio
import json
import os
import sys
from contextlib import nullcontext
from pathlib import Path

from peakbench.core.errors import PeakBenchError
from peakbench.live.reference import messages
from peakbench.live.reference.history import History, RecordedCall
from peakbench.live.reference.settings import Settings
from peakbench.live.reference.tools import Tools
from peakbench.models.failures import Failure
from peakbench.models.transport import Json, new_client, post_chat

_PAUSES_S = (0.5, 1, 0)


class Model:
    """Asks the model through Chat Completions."""

    def __init__(self, base_url: str, key: str, name: str) -> None:
        self.http = new_client(base_url, {"authorization": f"Bearer {key}"})
        self._base_url, self._name = base_url, name

    async def ask(self, messages: list[Json], tools: list[Json]) -> Json:
        """Return the model's next message. A failure that may pass is tried twice more."""
        request: Json = {"model": self._name, "messages": messages}
        if tools:
            request["tools"] = [{"type": "function", "function": tool} for tool in tools]
        for pause_s in _PAUSES_S:
            try:
                message = (await post_chat(self.http, self._base_url, request))["choices"][0]["message"]
                said = {name: value for name, value in message.items() if value}
                return {"role": "assistant", "content": None if "tool_calls" in said else ""} | said
            except Failure as failure:
                cause = failure.cause[:300]
                if failure.kind.outcome != "retry":
                    break
            except (ValueError, LookupError, TypeError, AttributeError) as error:  # A garbled reply.
                cause = repr(error)
            await asyncio.sleep(pause_s)
        raise PeakBenchError(f"the model failed with {cause}")


class Agent:
    def __init__(self, settings: Settings, model: Model, tools: Tools, state: Path) -> None:
        self.settings, self.model, self.tools, self.state = settings, model, tools, state
        self.turn = asyncio.Lock() if settings.calls == "serial" else nullcontext()

    async def work(self, task: str, name: str = "main") -> str:
        """Return the model's last message, or raise PeakBenchError. A sub-agent is another call of this."""
        settings, main = self.settings, name == "main"
        history = History(task, self.state / f"{name}.jsonl" if settings.resume == "on" else None)
        until = asyncio.ALL_COMPLETED if settings.wait == "all" else asyncio.FIRST_COMPLETED
        running = {asyncio.create_task(self._run(call, history, name)) for call in history.unanswered()}
        for _ in range(history.replies, settings.steps or sys.maxsize):
            if running:
                ended, running = await asyncio.wait(running, return_when=until)
                await asyncio.gather(*ended)
            offered = self.tools.offered(history.calls, may_delegate=main)
            reply = await self.model.ask(history.shown(settings.keep), offered)
            if reply.get("tool_calls"):
                running |= {asyncio.create_task(self._run(one, history, name)) for one in history.add(reply)}
            elif running:
                continue  # It has nothing to start, and is asked again when another call ends.
            elif not (main and settings.verify == "checks" and (files := failing_files())):
                return str(reply.get("content") or "")
            elif history.messages[-1]["content"] == messages.UNPROVEN + files:
                raise PeakBenchError(f"an outside check failed for {files}, and the model does no more")
            else:
                history.add(reply)
                history.add({"role": "user", "content": messages.UNPROVEN + files})
        await asyncio.gather(*running)
        raise PeakBenchError(f"the limit of {settings.steps} steps is reached")

    async def _run(self, call: RecordedCall, history: History, name: str) -> None:
        try:
            result = await self._result(call, history, name)
        except PeakBenchError as error:
            result = f"{messages.ERROR}{error}"
        history.finish(call, result)

    async def _result(self, call: RecordedCall, history: History, name: str) -> str:
        self.tools.permit(call, self.tools.offered(history.calls, may_delegate=name == "main"))
        if call.tool not in self.tools.listed:
            if call.tool == messages.DELEGATE:
                return await self.work(call.text("task"), f"delegate-{call.number}")
            return self.tools.describe(call.text("query"))
        if call.sent and not self.tools.can_repeat(call):
            return messages.INTERRUPTED
        async with self.turn:
            history.start(call)
            return await self.tools.call(call)


def failing_files() -> str:
    """Name the files that fail a check. The model learns no more, since a check may hold the answer."""
    from peakbench.workflow.checks import Check
    from peakbench.workspace.checks import check_fault

    checks = map(Check.model_validate, json.loads(os.environ["PEAKBENCH_CHECKS"]))
    return ", ".join(dict.fromkeys(check.file for check in checks if check_fault(check, Path.cwd())))
