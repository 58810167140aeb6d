"""An episode as a conversation: the rules in words, each state as a message, and each reply as an answer."""

import json
from collections.abc import Iterable

from peakbench.episodes.answers import Decision, read_reply
from peakbench.episodes.episode import Episode
from peakbench.episodes.playthrough import Answer, State
from peakbench.episodes.record import Play
from peakbench.episodes.simulated import turns
from peakbench.evaluation.store import Reply
from peakbench.models.spec import Tool

TOOL = Tool("decide", "Give your decision for this turn.", Decision.model_json_schema())
RULES = """\
You schedule tool calls on one machine. Workflows arrive over time. You see their calls, and what each \
needs, but never a call's time, CPU or memory before it has run. Those usually grow with its input_mb, \
differently for each tool, and differently in each episode.

Keep the cost low. It is the mean over workflows of: the seconds from its arrival to the end of its last \
call, plus failure_cost_s for each of its failed calls. Every call must succeed in the end.

The rules:
- A call takes the smallest idle process of its server, or else starts a new one, which takes time, a core \
and memory. A process serves one call at a time, and afterwards keeps some memory until you stop it.
- When running calls want more cores than there are, all of them slow in proportion.
- A call's memory grows as it runs. When all processes together pass the machine's memory, the largest is \
killed, and its call fails. Every call fits alone.
- A quota such as "5/10s" allows 5 units in any 10 s. A call that is started beyond it fails at once.
- A failed call is ready again 1 s later. Calls that share a lock cannot run together.
- If nothing runs, nothing is still to arrive and you start nothing, the episode ends with a score of 0. \
To wait for a quota, use wake_in_s.

Each message is the state, as JSON. A call is described once, under new_calls. The figures of a running or \
ended call are those of its whole process; resident_mb is that process's size when it was new. You are \
asked when a workflow arrives, when a call ends or is ready again, and when you asked to be woken, but not \
while no call is ready and no process is idle.

Answer by calling the tool decide or, if you have no tools, with its arguments as one JSON object. Every \
part is optional:
{"stop": [idle process ids], "start": [call ids], "after": {call id: [call ids]}, "wake_in_s": seconds, \
"note": "anything to remember"}
"after" is a plan that saves turns: each of its calls starts by itself once it is ready and the calls \
listed for it have succeeded. An end that starts a planned call gives you no turn. A new "after" replaces \
the plan."""
_TURNS_PER_CALL, _SPARE_TURNS = 5, 20


class Observer:
    """Words each state for a model, and skips those in which there is nothing to decide."""

    def __init__(self, episode: Episode) -> None:
        self.messages = [{"role": "system", "content": RULES}]
        self.turn = 0
        self._most_turns = _TURNS_PER_CALL * len(episode.calls) + _SPARE_TURNS
        self._described: set[str] = set()
        self._ended: list[State] = []

    @property
    def is_out_of_turns(self) -> bool:
        return self.turn > self._most_turns

    def show(self, state: State) -> bool:
        """Adds a state to the messages, and says whether the model is to answer it."""
        self._ended += state["ended"]
        if not (state["ready"] or state["idle"] or state["warnings"]):
            return False
        calls = [*state["ready"], *state["blocked"]]
        shown = {name: state[name] for name in ("capacity", "failure_cost_s") if not self.turn} | {
            "now_s": state["now_s"],
            "warnings": state["warnings"],
            "new_calls": _brief(call for call in calls if call["id"] not in self._described),
            "ended": _brief(self._ended),
            **{name: state[name] for name in ("used", "quota_renews_in_s")},
            "running": _brief(state["running"]),
            "idle": state["idle"],
            **{name: [call["id"] for call in state[name]] for name in ("ready", "blocked")},
            "planned": state["planned"],
        }
        self._described.update(call["id"] for call in calls)
        self._ended, self.turn = [], self.turn + 1
        text = json.dumps(*_brief([shown]), separators=(",", ":"), ensure_ascii=False)
        self.messages.append({"role": "user", "content": text})
        return True

    def hear(self, text: str) -> Answer:
        self.messages.append({"role": "assistant", "content": text.strip() or "{}"})
        return read_reply(text)


class Conversation:
    """A simulated episode that waits for a reply at each turn. Giving it stored replies resumes it."""

    def __init__(self, episode: Episode, limit_ms: float, charge_thinking: bool) -> None:
        self.observer = Observer(episode)
        self.play: Play | None = None
        """Set once the episode has ended."""
        self._game, self._charge_thinking = turns(episode, limit_ms), charge_thinking
        self._go_on(None)

    def answer(self, reply: Reply) -> None:
        thinking_s = (reply.seconds or 0) if self._charge_thinking else 0
        self._go_on({**self.observer.hear(reply.text or ""), "thinking_s": thinking_s})

    def _go_on(self, answer: Answer | None) -> None:
        try:
            state = self._game.send(answer)
            while not self.observer.show(state):
                state = self._game.send({})
            if self.observer.is_out_of_turns:
                self.observer.turn -= 1
                self._game.send(None)
        except StopIteration as end:
            self.play = end.value.model_copy(update={"turns": self.observer.turn})


def _brief(entries: Iterable[State]) -> list[State]:
    """Leaves out what is empty, to save tokens."""
    return [
        {name: value for name, value in entry.items() if value or name in ("now_s", "started_s", "arrived_s")}
        for entry in entries
    ]
