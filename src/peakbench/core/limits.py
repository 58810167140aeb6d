"""The most that a user's file may hold. Each is checked before the work that it bounds."""

from pathlib import Path

from peakbench.core.errors import InputError

MB = 2**20
MAX_BYTES = 256 * MB
MAX_JSON_VALUES = 5_000_000
MAX_TEXT_CHARACTERS = 8 * MB
"""Of YAML, TOML and JSON with comments, whose readers are written in Python and are far slower."""
MAX_YAML_VALUES = 500_000
MAX_NESTING = 100
MAX_STEPS = 50_000


def check_length(text: str, source: Path | str, kind: str) -> None:
    if len(text) > MAX_TEXT_CHARACTERS:
        raise InputError(f"{source}: {kind} may be at most {MAX_TEXT_CHARACTERS // MB} MB")


def check_values(text: str, source: Path | str, most: int, separators: str) -> None:
    """Refuses a text with too many values. It counts separators, since parsing could fill the memory."""
    if len(text) > most and sum(map(text.count, separators)) > most:
        raise InputError(f"{source}: it has over {most:,} values, counted by the marks between them")


def check_nesting(data: object, source: Path | str) -> None:
    level = [data]
    for _ in range(MAX_NESTING + 1):
        parents = [each for each in level if isinstance(each, dict | list)]
        if not parents:
            return
        level = [inner for each in parents for inner in (each.values() if isinstance(each, dict) else each)]
    raise too_deep(source)


def too_deep(source: Path | str) -> InputError:
    return InputError(f"{source}: the data is nested too deeply; the limit is {MAX_NESTING} levels")
