"""The harness's settings, as written after "reference:" in a harness's name."""

from dataclasses import dataclass, fields
from typing import Any, Literal, Self, get_args, get_origin

from peakbench.core.errors import InputError, suggestion

REFERENCE = "reference"
Patterns = tuple[str, ...]


@dataclass(frozen=True)
class Settings:
    # Loop
    wait: Literal["all", "any"] = "all"
    """The model is asked again when all of its calls have ended, or when any has."""
    steps: int | None = None
    """The most replies that one agent gets from the model. The trial has a limit too."""
    calls: Literal["parallel", "serial"] = "parallel"
    subagents: Literal["off", "on"] = "off"
    # Tools
    tools: Literal["all", "search"] = "all"
    # Context
    keep: int | None = None
    """Results are shown whole for this many of the model's replies, and then trimmed."""
    costs: Literal["hidden", "shown"] = "hidden"
    # Durable state
    resume: Literal["off", "on"] = "off"
    # Permissions
    allow_tools: Patterns = ()
    deny_tools: Patterns = ()
    allow_paths: Patterns = ()
    deny_paths: Patterns = ()
    # Verification
    verify: Literal["word", "checks"] = "word"

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read, for example, "calls=serial,deny_tools=move_*+delete_*"."""
        kinds, chosen = {field.name: field.type for field in fields(cls)}, {}
        for item in filter(str.strip, text.split(",")):
            name, _, value = (part.strip() for part in item.partition("="))
            try:
                if name not in kinds:
                    raise ValueError(f"unknown setting {name!r}{suggestion(name, kinds, len(kinds))}")
                if name in chosen:
                    raise ValueError(f"{name} is given twice")
                chosen[name] = _value(name, value, kinds[name])
            except ValueError as error:
                raise InputError(f"harness {REFERENCE}:{text}: {error}") from None
        return cls(**chosen)

    @property
    def name(self) -> str:
        return f"{REFERENCE}:{self}".removesuffix(":")

    def __str__(self) -> str:
        """Write the settings that differ from the defaults, always in one order."""
        return ",".join(
            f"{field.name}={'+'.join(value) if isinstance(value, tuple) else value}"
            for field in fields(self)
            if (value := getattr(self, field.name)) != field.default
        )


def _value(name: str, text: str, kind: object) -> Any:
    if get_origin(kind) is Literal:
        if text not in get_args(kind):
            raise ValueError(f"write {' or '.join(f'{name}={choice}' for choice in get_args(kind))}")
        return text
    if kind == Patterns:
        if not all(patterns := {part.strip() for part in text.split("+")}):
            raise ValueError(f"{name} takes patterns joined by +, as in {name}=draft*+old*")
        return tuple(sorted(patterns))
    if name == "keep" and text == "all":
        return None
    if not (text.isdecimal() and int(text) > 0):
        raise ValueError(f"{name} takes a whole number above 0")
    return int(text)
