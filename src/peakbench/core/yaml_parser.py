"""YAML 1.2 as plain JSON data: `no` and dates stay text, and so does every key."""

import re
import warnings
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.constructor import SafeConstructor
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from peakbench.core import limits
from peakbench.core.errors import InputError, paste_hint

_LARGEST_TO_SEARCH = 500_000
_MERGE = "tag:yaml.org,2002:merge"
_TYPED = {f"tag:yaml.org,2002:{kind}" for kind in ("null", "bool", "int", "float")}
_UNCONVERTED_TAGS = {
    f"tag:yaml.org,2002:{kind}" for kind in ("str", "timestamp", "seq", "map", "merge", "value")
}
# Fields whose values are step names. They stay text, so that `01` matches the key `01`.: `01` is not 1.
_NAME_FIELDS = {"needs", "intended_needs"}


def parse_yaml(text: str, source: Path | str) -> Any:
    most = limits.MAX_YAML_VALUES
    limits.check_length(text, source, "a YAML file")
    limits.check_values(text, source, most, ",[{\n")
    try:
        root = _compose(text)
        if root is not None and _expanded_size(root, {}) > most:
            raise InputError(f"{source}: with its aliases expanded, it has over {most:,} values")
        data = None if root is None else _Converter(text, source).convert(root)
    except MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        cause = ", ".join(filter(None, [error.context, error.problem]))
        cause += " (indent with spaces, not tabs)" if "'\\t'" in cause else paste_hint(text)
        raise InputError(f"{source}:{mark.line + 1}:{mark.column + 1}: not valid YAML: {cause}") from None
    except InputError:
        raise
    except (YAMLError, AssertionError, OverflowError, ValueError) as error:
        # The last three are what the scanner raises for a wrong %YAML line or \U escape.
        raise InputError(f"{source}: not valid YAML: {error}{paste_hint(text)}") from None
    except RecursionError:
        raise InputError(f"{limits.too_deep(source)}, and no alias may hold itself") from None
    limits.check_nesting(data, source)
    return data


def line_of(text: str, place: Sequence[str | int]) -> int | None:
    """Returns the line number of a path of keys in YAML or JSON, or that of its nearest parent."""
    node, line = _node_tree(text) if len(text) < _LARGEST_TO_SEARCH else None, None
    for part in place:
        if isinstance(node, MappingNode):
            marker, node = next((pair for pair in node.value if pair[0].value == str(part)), (None, None))
        elif isinstance(node, SequenceNode) and isinstance(part, int) and part < len(node.value):
            marker = node = node.value[part]
        else:
            break
        line = marker.start_mark.line + 1 if marker else line
    return line


@lru_cache(maxsize=1)
def _node_tree(text: str) -> Node | None:
    """Parses a text into nodes. The result is cached, since each of a file's faults asks for its line."""
    try:
        return _compose(text)
    except (YAMLError, RecursionError, ValueError):
        return None


def _compose(text: str) -> Node | None:
    with warnings.catch_warnings(action="ignore"):
        root: Node | None = YAML(typ="safe", pure=True).compose(text)
    return root


def _expanded_size(node: Node, sizes: dict[int, int]) -> int:
    if isinstance(node, ScalarNode):
        return 1 + len(node.value) // 100  # Long text, repeated by aliases, fills memory too.
    if id(node) not in sizes:
        pairs = node.value if isinstance(node, MappingNode) else [(None, item) for item in node.value]
        sizes[id(node)] = 1 + sum(
            _expanded_size(value, sizes) + (len(key.value) // 100 if key else 0) for key, value in pairs
        )
    return sizes[id(node)]


class _Converter:
    def __init__(self, text: str, source: Path | str) -> None:
        self.text, self.source = text, source
        self.scalars: SafeConstructor = YAML(typ="safe", pure=True).constructor

    def convert(self, node: Node, as_text: bool = False) -> Any:
        if node.tag not in _UNCONVERTED_TAGS and node.tag not in _TYPED:
            raise self._fault(
                node, f"the tag {node.tag} is not supported; put a text that starts with ! in quotes"
            )
        if isinstance(node, SequenceNode):
            return [self.convert(item, as_text) for item in node.value]
        if isinstance(node, MappingNode):
            return self._mapping(node)
        self._check_spaces(node)
        if node.tag not in _TYPED or (as_text and not str(node.tag).endswith("null")):
            return node.value
        try:
            value = self.scalars.construct_object(node)
            repr(value)  # Refuses a hexadecimal number too long to be written again.
            return value
        except (ValueError, LookupError):
            raise self._fault(node, f"{node.value[:40]!r} cannot be read") from None

    def _mapping(self, node: MappingNode) -> dict[str, Any]:
        merged: dict[str, Any] = {}
        own: dict[str, Any] = {}
        self._check_commas(node)
        for key, value in node.value:
            if not isinstance(key, ScalarNode):
                raise self._fault(key, "a key must be plain text; is a ${...} or {...} value unquoted?")
            self._check_spaces(key)
            if key.value in own or (key.tag == _MERGE and merged):
                raise self._fault(key, f"the key {key.value!r} is repeated")
            if key.tag == _MERGE:
                for base in value.value if isinstance(value, SequenceNode) else [value]:
                    if not isinstance(base, MappingNode):
                        raise self._fault(key, "<< merges only mappings")
                    merged = self.convert(base) | merged
            else:
                own[key.value] = self.convert(value, key.value in _NAME_FIELDS)
        return merged | own

    def _check_spaces(self, node: Node) -> None:
        """Refuses a no-break space used as indentation or after a key: to YAML it is a letter."""
        plain = isinstance(node, ScalarNode) and not node.style
        if plain and "\xa0" in node.value and re.match(r"([\w-]+:)?\xa0", node.value):
            raise self._fault(node, f"{node.value[:40]!r} holds a no-break space; type an ordinary one")

    def _check_commas(self, node: MappingNode) -> None:
        """Refuses {rows: 1,000} and {text: Yes, please}, which YAML reads as a value and an empty key."""
        for (_, before), (key, value) in pairwise(node.value if node.flow_style else ()):
            plain = isinstance(before, ScalarNode) and before.value and not before.style
            if (
                plain
                and value.value == ""
                and ":" not in self.text[key.end_mark.index : value.end_mark.index]
            ):
                written = self.text[before.start_mark.index : key.end_mark.index][:80]
                raise self._fault(
                    key, f"the comma cuts {written!r} in two; quote a text, and write 1000 or 0.5"
                )

    def _fault(self, node: Node, cause: str) -> InputError:
        return InputError(f"{self.source}:{node.start_mark.line + 1}: {cause}")
