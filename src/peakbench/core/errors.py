"""The errors that are shown to a person as a message, without a traceback."""

import os
import shlex
from collections.abc import Iterable, Sequence
from difflib import get_close_matches

_PASTE_HINTS = {
    "```": "remove the Markdown fence",
    "\xa0": "it holds a no-break space; type an ordinary one",
    "\0": "it holds zero bytes; save the file as UTF-8",
}


class PeakBenchError(Exception):
    """Work could not be finished. The command exits with 1."""


class InputError(PeakBenchError, ValueError):
    """A file, option or argument is wrong. The command exits with 2."""


def suggestion(word: str, choices: Iterable[str], most: int = 12) -> str:
    """Writes a clause to follow "unknown x 'word'", with the nearest choice, or all if they are few."""
    known = list(choices)
    longer = [one for one in known if one.endswith(f"/{word}") or one.startswith(f"{word} (")]
    if close := longer or get_close_matches(word[:200].lower(), known[:5000], n=1):
        return f"; did you mean {close[0]!r}?"
    return f"; choose from {', '.join(known)}" if 0 < len(known) <= most else ""


def paste_hint(text: str) -> str:
    """Names what copying from a page or a chat left in a text that could not be parsed."""
    return next((f" ({hint})" for leftover, hint in _PASTE_HINTS.items() if leftover in text), "")


def command_line(*words: object) -> str:
    """Writes a peakbench command for the user to type. In a clone, the launcher sets its first word."""
    return f"{os.environ.get('PEAKBENCH_COMMAND', 'peakbench')} {shlex.join(map(str, words))}"


def first_few(names: Sequence[str], most: int = 5, separator: str = ", ") -> str:
    return separator.join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")


def first_fault(error: BaseException) -> BaseException:
    """Returns the first real exception in what a task group raised."""
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return error


def printable(line: str) -> str:
    """Escapes whatever could move a terminal's cursor, or hide or reorder other text."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in line)
