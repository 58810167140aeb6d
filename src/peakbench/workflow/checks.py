"""What a workspace must hold at the end of a workflow."""

import json
import re
from pathlib import PurePosixPath
from typing import Annotated, Self

from pydantic import BeforeValidator, Field, FiniteFloat, JsonValue, field_validator, model_validator

from peakbench.core.record import Record, fault_at

GIT_FACTS = ("log", "branch", "branches", "tags", "status", "files")
IMAGE_FACTS = ("text", "width", "height", "format", "frames", "colours", "brightness", "saturation")
MEDIA_FACTS = (
    *("duration", "streams", "tags", "width", "height", "frame_rate", "video_codec"),
    *("audio_codec", "sample_rate", "channels", "loudness", "peak"),
)
_SELECTORS = ("json_path", "sql", "cell", "git", "raw", "pdf", "image", "media")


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
    """Selects the answer to a read-only query on SQLite or DuckDB, or on Parquet or CSV as `data`."""
    cell: str | None = Field(default=None, pattern=r"^(.+!)?[A-Za-z]{1,3}[0-9]+$")
    """Selects a cell of an xlsx file, such as Summary!B2."""
    git: str | None = None
    """Selects log, branch, branches, tags, status, files, 'log REV' or 'REV:PATH' of a repository."""
    pdf: str | None = None
    """Selects text, pages or 'page N' of a PDF."""
    image: str | None = None
    """Selects a fact of an image, such as its text by OCR, or 'likeness PATH' to another."""
    media: str | None = None
    """Selects a fact of a video or a sound, such as duration or loudness."""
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
    at_least: FiniteFloat | None = None
    """The selected value is a number, and no less than this."""
    at_most: FiniteFloat | None = None

    @property
    def reads_content(self) -> bool:
        conditions = (self.contains, self.lacks, self.in_order, self.matches, self.near)
        values = (self.equals, self.at_least, self.at_most)
        return any(conditions) or any(value is not None for value in values) or bool(self._selectors())

    @property
    def compared_file(self) -> str | None:
        """The other image of `likeness`."""
        word, _, path = (self.image or "").partition(" ")
        return path if word == "likeness" else None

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

    @field_validator("pdf")
    @classmethod
    def _check_pdf(cls, fact: str) -> str:
        if not re.fullmatch(r"text|pages|page [1-9][0-9]{0,8}", fact):
            raise ValueError("expected text, pages or 'page N', where the first is 1")
        return fact

    @field_validator("image")
    @classmethod
    def _check_image(cls, fact: str) -> str:
        if re.fullmatch(r"likeness \S.*", fact):
            cls._check_inside(fact.removeprefix("likeness "))
        elif fact not in IMAGE_FACTS:
            raise ValueError(f"expected one of {', '.join(IMAGE_FACTS)} or 'likeness PATH'")
        return fact

    @field_validator("media")
    @classmethod
    def _check_media(cls, fact: str) -> str:
        if fact not in MEDIA_FACTS:
            raise ValueError(f"expected one of {', '.join(MEDIA_FACTS)}")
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
        if self.at_least is not None and self.at_most is not None and self.at_least > self.at_most:
            raise fault_at(("at_most",), "no number can pass, since this is below `at_least`")
        return self
