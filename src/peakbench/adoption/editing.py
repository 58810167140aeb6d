"""Editing a JSON or TOML text so that each edit can be undone to the byte.

Libraries that write a document out again move TOML's tables and change spaces, so this only splices text.
"""

import json
import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from peakbench.mcp.config_syntax import parse_client_text

Place = tuple[str | int, ...]
"""The keys and indexes that lead to a value."""
_COMMENT = r"(?:#|//)[^\r\n]*|/\*.*?\*/"
_TOKEN = re.compile(
    rf"(?:[\s\ufeff,]|{_COMMENT})*+("
    r'''"""(?:\\.|[^\\])*?"{3,5}|"(?:\\.|[^"\\])*+"|'{3}.*?'{3,5}|'[^']*'|[\w+-]+|.|$)''',
    re.DOTALL,
)
_REST_OF_SCALAR = re.compile(r"(?:[\w.:+-]| (?=\d))*")  # A TOML time may hold a space.
_NEXT_COMMA = re.compile(rf"((?:\s|{_COMMENT})*+),\s*", re.DOTALL)
_REST_OF_LINE = re.compile(r"[^\r\n]*")


@dataclass(frozen=True)
class _Span:
    """Where a value is written, with its key if it has one."""

    start: int
    last_key: int
    """Where the last part of a dotted key starts."""
    value: int
    end: int
    is_line: bool
    """Whether it is a TOML line, which no comma follows."""


class Editor:
    """Collects edits of a text that do not overlap. `edited` applies them."""

    def __init__(self, text: str, path: Path) -> None:
        self.text, self._path, self._toml = text, path, path.suffix.lower() == ".toml"
        self.data = parse_client_text(re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff")), path)
        self._spans: dict[Place, _Span] = {}
        self._edits: list[tuple[int, int, str]] = []
        self._at = 0
        if self._toml:
            self._scan_lines()
        else:
            self._scan_value(())

    def edited(self) -> "Editor":
        text = self.text
        for start, end, new in sorted(self._edits, reverse=True):
            text = text[:start] + new + text[end:]
        self._edits = []
        return self if text == self.text else Editor(text, self._path)

    def written(self, place: Place) -> str:
        """Return a value as the text spells it, or nothing for a TOML table that is not inline."""
        span = self._spans.get(place)
        return self.text[span.value : span.end] if span else ""

    def member(self, key: str, value: str) -> str:
        return f"{key} = {value}" if self._toml else f'"{key}": {value}'

    def replace(self, place: Place, value: str) -> None:
        self._edits.append((self._spans[place].value, self._spans[place].end, value))

    def prepend(self, place: Place, items: str) -> None:
        """Put items at the start of a list."""
        if first := self._spans.get((*place, 0)):
            self._insert(first.start, f"{items},{self._gap(first.start)}")
        else:
            self._insert(self._spans[place].value + 1, items)

    def drop_first(self, place: Place, count: int) -> None:
        """Remove the first items of a list, but no comment among them."""
        for index in range(count):
            self._drop_with_next_comma(self._spans[(*place, index)])

    def put(self, table: Place, key: str, value: str) -> None:
        """Set a member of a table. A new one follows the last."""
        member = self.member(key, value)
        siblings = (span for place, span in reversed(self._spans.items()) if place and place[:-1] == table)
        last = next((span for span in siblings if span.value < span.end), None)
        if (*table, key) in self._spans:
            self.replace((*table, key), value)
        elif last:
            self._add_after(last, self.text[last.start : last.last_key] + member)
        elif (span := self._spans[table]).value == span.end:
            self._add_after(span, member)
        else:
            self._insert(span.value + 1, member)

    def remove(self, place: Place) -> None:
        """Remove a member of a table."""
        span = self._spans[place]
        if span.is_line:
            before = self.text[: span.start].rstrip(" \t")
            self._edits.append((len(before.removesuffix("\n").removesuffix("\r")), span.end, ""))
        elif (comma := self._comma_before(place)) and comma.end() == span.start:
            self._edits.append((comma.end(1), span.end, ""))
        else:
            self._drop_with_next_comma(span)

    def _insert(self, at: int, text: str) -> None:
        self._edits.append((at, at, text))

    def _add_after(self, span: _Span, member: str) -> None:
        gap = self._gap(span.start)
        if span.is_line:
            line_end = "\r\n" if "\r\n" in self.text else "\n"
            self._insert(self._skip(_REST_OF_LINE, span.end), (line_end if gap == " " else gap) + member)
        else:
            self._insert(span.end, f",{gap}{member}")

    def _gap(self, at: int) -> str:
        """Return the line end and indent of what starts here, or a space if it does not start a line."""
        found = re.search(r"(\r\n|\r|\n)[ \t]*\Z", self.text[max(0, at - 200) : at])
        return found[0] if found else " "

    def _comma_before(self, place: Place) -> re.Match[str] | None:
        ends = (span.end for span in self._spans.values() if span.end <= self._spans[place].start)
        return _NEXT_COMMA.match(self.text, max(ends, default=0))

    def _drop_with_next_comma(self, span: _Span) -> None:
        comma = _NEXT_COMMA.match(self.text, span.end)
        self._edits.append((span.start, comma.end(), comma[1]) if comma else (span.start, span.end, ""))

    def _skip(self, pattern: re.Pattern[str], at: int) -> int:
        return next(pattern.finditer(self.text, at)).end()

    # The text is valid, since it has been parsed. The scan only finds where its values are.

    def _peek(self) -> re.Match[str]:
        return next(_TOKEN.finditer(self.text, self._at))

    def _take(self) -> re.Match[str]:
        self._at = (token := self._peek()).end()
        return token

    def _scan_lines(self) -> None:
        table: Place = ()
        while (first := self._peek())[1]:
            if first[1] != "[":
                self._scan_member(table, is_line=True)
                continue
            while self._peek()[1] == "[":
                self._take()
            table = tuple(key for key, _ in self._keys())
            self._at += self._peek()[1] == "]"
            self._spans[table] = _Span(first.start(1), first.start(1), self._at, self._at, is_line=True)

    def _keys(self) -> Iterator[tuple[str, int]]:
        """Yield each part of a dotted key with its start, and pass the sign that ends the key."""
        sign = "."
        while sign == ".":
            key, sign = self._take(), self._take()[1]
            yield (
                next(iter(tomllib.loads(f"{key[1]} = 0"))) if self._toml else json.loads(key[1]),
                key.start(1),
            )

    def _scan_member(self, table: Place, is_line: bool = False) -> None:
        keys, starts = zip(*self._keys(), strict=True)
        self._scan_value((*table, *keys), starts, is_line)

    def _scan_value(self, place: Place, key_starts: tuple[int, ...] = (), is_line: bool = False) -> None:
        first, index = self._take(), 0
        if first[1] in ("[", "{"):
            while self._peek()[1] not in ("]", "}"):
                if first[1] == "{":
                    self._scan_member(place)
                else:
                    self._scan_value((*place, index))
                index += 1
            self._take()
        else:
            self._at = self._skip(_REST_OF_SCALAR, self._at)
        starts = key_starts or (first.start(1),)
        self._spans[place] = _Span(starts[0], starts[-1], first.start(1), self._at, is_line)
