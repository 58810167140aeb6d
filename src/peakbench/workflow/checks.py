"""What a workspace must hold at the end of a workflow."""

import json
import re
from pathlib import PurePosixPath
from typing import Annotated, Self

from pydantic import BeforeValidator, Field, FiniteFloat, JsonValue, field_validator, model_validator

from peakbench.core.record import Record, fault_at

GIT_FACTS = ("log", "branch", "branches", "tags", "status", "files")
_SELECTORS = ("json_path", "sql", "cell", "git", "raw")


def _listed(value: object) -> object:
    return value if isinstance(value, list | tuple) else [value]


Phrases = Annotated[
    tuple[str, ...], BeforeValidator(_listed, json_schema_input_type=list[str | float] | str | float)
]
Numbers = Annotated[
    tuple[FiniteFloat, ...], BeforeValidator(_listed, json_schema_input_type=list[float] | float)
]


class Check(Record):
    """A file, at most one way to select a value from it, and conditions that must all hold."""

    model_config = {"serialize_by_alias": True}

    file: str = Field(min_length=1)
    """A path or pattern, relative to the workspace."""
    absent: bool = False
    """Nothing may match `file`."""
    count: int = Field(default=1, ge=1)
    """At least this many files that match the pattern must pass."""
    min_bytes: int | None = None
    min_width: int | None = None
    """In pixels, of a PNG, JPEG, GIF or WebP image."""
    min_height: int | None = None

    json_path: str | None = Field(default=None, alias="json")
    """Selects the value at a dotted path in a JSON file, such as items.0.name; '' is the whole."""
    sql: str | None = None
    """Selects the answer to a read-only query on an SQLite file."""
    cell: str | None = Field(default=None, pattern=r"^(.+!)?[A-Za-z]{1,3}[0-9]+$")
    """Selects a cell of an xlsx file, such as Summary!B2."""
    git: str | None = None
    """Selects log, branch, branches, tags, status, files, 'log REV' or 'REV:PATH' of a repository."""
    raw: bool = False
    """Selects the file's own characters, markup included, instead of its visible text."""

    equals: JsonValue = None
    contains: Phrases = ()
    """Phrases that the text holds. Case and spacing are ignored, as in `lacks` and `in_order`."""
    lacks: Phrases = ()
    in_order: Phrases = ()
    matches: Phrases = ()
    """Regular expressions that are each found in the text, ignoring case."""
    near: Numbers = ()
    """Numbers that the text holds."""
    within: float | None = Field(default=None, ge=0)
    """The tolerance of `near`; by default half a unit of its last decimal."""

    @property
    def reads_content(self) -> bool:
        conditions = (self.contains, self.lacks, self.in_order, self.matches, self.near)
        return any(conditions) or self.equals is not None or bool(self._selectors())

    def __str__(self) -> str:
        rest = {name: value for name, value in self.to_data().items() if name != "file"}
        return f"{self.file} {json.dumps(rest, ensure_ascii=False) if rest else 'exists'}"

    def _selectors(self) -> list[str]:
        return [name.removesuffix("_path") for name in _SELECTORS if getattr(self, name) not in (None, False)]

    @field_validator("file")
    @classmethod
    def _check_inside(cls, file: str) -> str:
        path = PurePosixPath(file)
        if path.is_absolute() or ".." in path.parts or file.startswith("${") or "\0" in file:
            raise ValueError("write a path relative to the workspace, which stays inside it")
        if any("**" in part and part != "**" for part in path.parts):
            raise ValueError("** must be a whole part of the path, as in **/*.png")
        return file

    @field_validator("git")
    @classmethod
    def _check_git(cls, fact: str) -> str:
        if fact not in GIT_FACTS and not re.fullmatch(r"log \w\S*|\w[^\s:]*:.+", fact):
            raise ValueError(f"expected one of {', '.join(GIT_FACTS)}, 'log REV' or 'REV:PATH'")
        return fact

    @field_validator("matches")
    @classmethod
    def _check_patterns(cls, patterns: tuple[str, ...]) -> tuple[str, ...]:
        for pattern in patterns:
            try:
                re.compile(pattern)
            except re.error as error:
                raise ValueError(f"{pattern!r} is not a regular expression: {error}") from None
        return patterns

    @model_validator(mode="after")
    def _check_combination(self) -> Self:
        if len(selectors := self._selectors()) > 1:
            raise ValueError(f"{' and '.join(selectors)} cannot share a check; write one for each")
        if self.absent and (self.reads_content or self.min_bytes or self.min_width or self.min_height):
            raise ValueError("an absent file has no content to check; did you mean `lacks`?")
        if self.within is not None and not self.near:
            raise fault_at(("within",), "this is the tolerance of `near`, which is missing")
        return self
