"""The manual's pages: their blocks, links and headings. CONTRIBUTING.md describes the marks."""

import re
import shlex
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise
from pathlib import Path

from markdown_it import MarkdownIt

from tests.support import ROOT

_MARK = re.compile(r"<!-- (file|not run|output): (\S.*) -->")
_HEREDOC = re.compile(r"<<'(\w+)'\n.*?^\1$", re.DOTALL | re.MULTILINE)
_OPERATORS = set("();<>|&")


@dataclass(frozen=True)
class Block:
    place: str
    language: str
    text: str
    file: str | None
    why_not_run: str | None
    is_output: bool

    @property
    def runs(self):
        return self.language in ("sh", "python") and not (self.file or self.why_not_run)

    @property
    def commands(self):
        """The arguments of each `peakbench` command in it."""
        if self.language != "sh":
            return []
        lines = _HEREDOC.sub("", self.text).replace("\\\n", " ").splitlines()
        found = [our_arguments(words) for line in lines for words in _simple_commands(line)]
        return [arguments for arguments in found if arguments is not None]


@dataclass(frozen=True)
class Page:
    path: Path

    def __str__(self):
        return self.path.stem

    @cached_property
    def text(self):
        return self.path.read_text(encoding="utf-8")

    @cached_property
    def blocks(self):
        found = []
        for before, token in pairwise(self._tokens):
            if token.type == "fence":
                mark = _MARK.fullmatch(before.content.strip()) if before.type == "html_block" else None
                marks = dict([mark.groups()] if mark else [])
                place = f"{self.path.relative_to(ROOT)}:{token.map[0] + 1}"
                marked = marks.get("file"), marks.get("not run"), "output" in marks
                found.append(Block(place, token.info, token.content, *marked))
        return found

    @property
    def comments(self):
        return [token.content.strip() for token in self._tokens if token.content.startswith("<!-- ")]

    @property
    def code_spans(self):
        return [part.content for part in self._inline if part.type == "code_inline"]

    @property
    def links(self):
        return [part.attrs[key] for part in self._inline for key in ("href", "src") if key in part.attrs]

    @property
    def anchors(self):
        """As GitHub makes them."""
        titles = [title.children for start, title in pairwise(self._tokens) if start.type == "heading_open"]
        words = ["".join(part.content for part in title).lower() for title in titles]
        return {re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in words}

    @cached_property
    def _tokens(self):
        return MarkdownIt().enable("table").parse(self.text)

    @property
    def _inline(self):
        return [part for token in self._tokens for part in token.children or ()]


def our_arguments(words):
    """None for another program's command."""
    while words and re.match(r"\w+=", words[0]):
        words = words[1:]
    if words[:2] == ["python3", "start"] and words[2:3] not in (["test"], ["docs"]):
        return words[2:]
    return words[1:] if words[:1] == ["peakbench"] else None


def _simple_commands(line):
    lexer = shlex.shlex(re.sub(r" 2>", " >", line), posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    return [list(words) for between, words in groupby(lexer, _OPERATORS.issuperset) if not between]


PAGES = [Page(path) for path in (*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md")))]
