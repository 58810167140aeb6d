"""What a server answered to its greeting and lists in its last run, so that `wrap` need not start it."""

from __future__ import annotations

import json
import os
import re
import time

from peakbench.daemon.link import checksum, state_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from peakbench.daemon.link import Message

FORMAT = 1
GREETINGS = ("initialize", "server/discover")
LISTS = ("tools/list", "prompts/list", "resources/list", "resources/templates/list")
_MAX_AGE_S = 24 * 3600
_CHANGING_VARIABLE = re.compile(r"SESSION|SOCK|IPC|WINDOW|TMUX|TERM|SSH_|PID$|PORT$|_ID$|^(_|SHLVL|OLDPWD)$")


class StoredLists:
    """Answers are kept for a day, and only for the same command, folder, environment and client."""

    def __init__(self, command: list[str]) -> None:
        env = {name: value for name, value in os.environ.items() if not _CHANGING_VARIABLE.search(name)}
        self._path = os.path.join(state_folder(), f"lists-{checksum([command, os.getcwd(), env])}.json")
        self._client: object = None
        stored = self._read()
        self.uses_roots = bool(stored.get("uses_roots"))

    def answer_to(self, request: Message) -> Message | None:
        """Return the stored result or error for a request."""
        found = self._read().get("answers", {}).get(self._key(request))
        return found["answer"] if found and time.time() - found["at"] < _MAX_AGE_S else None

    def keep(self, request: Message, response: Message) -> None:
        """Store an answer. Of errors, only that a method is unknown is worth keeping."""
        answer = {key: response[key] for key in ("result", "error") if key in response}
        if "result" in answer or request["method"] == "server/discover" or "-32601" in str(answer):
            answers = self._read().get("answers", {})
            self._write(answers | {self._key(request): {"at": time.time(), "answer": answer}})

    def note_roots(self) -> None:
        """Store that the server asks for the client's roots, which it must have before a first call."""
        if not self.uses_roots:
            self.uses_roots = True
            self._write(self._read().get("answers", {}))

    def _key(self, request: Message) -> str:
        params = dict(request.get("params") or {})
        meta = params.pop("_meta", None) or {}
        envelope = {key: meta[key] for key in meta if key.startswith("io.modelcontextprotocol/")}
        if request["method"] == "initialize":
            self._client = params
        return checksum([self._client, request["method"], params, envelope])

    def _read(self) -> Message:
        """The file is read at each use, since a server's lists would otherwise fill the wrapper's memory."""
        try:
            with open(self._path, "rb") as file:
                stored = json.load(file)
        except (OSError, ValueError):
            return {}
        return stored if isinstance(stored, dict) and stored.get("format") == FORMAT else {}

    def _write(self, answers: Message) -> None:
        try:
            os.makedirs(os.path.dirname(self._path), 0o700, exist_ok=True)
            with open(partial := f"{self._path}.{os.getpid()}", "w", encoding="utf-8") as file:
                json.dump({"format": FORMAT, "uses_roots": self.uses_roots, "answers": answers}, file)
            os.replace(partial, self._path)
        except OSError:
            pass  # The next run starts the server, as this one did.
