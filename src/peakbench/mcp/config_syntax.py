"""The syntaxes of MCP clients' files: JSON with comments, TOML, YAML, and the .env files that they name."""

import io
import re
import tomllib
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Any

from peakbench.core import limits
from peakbench.core.documents import parse_json, read_document, read_text
from peakbench.core.errors import InputError, paste_hint

# A string or comment that is never closed is matched too, or each later start would be read to the end again.
_STRING = r'("(?:\\.|[^"\\\n])*+"?)'
_COMMENT = re.compile(rf"{_STRING}|//[^\n]*|/\*.*?\*/|(/\*.*)", re.DOTALL)
_TRAILING_COMMA = re.compile(rf"{_STRING}|,(?=\s*[\]}}])")


def read_client_file(path: Path) -> Any:
    if path.suffix.lower() in (".yaml", ".yml"):
        return read_document(path)
    return parse_client_text(read_text(path), path)


def parse_client_text(text: str, path: Path) -> Any:
    """Parse the text of a TOML file, or of a JSON file that may have comments."""
    if not text.strip():
        raise InputError(f"{path}: the file is empty")
    if path.suffix.lower() == ".toml":
        return _parse_toml(text, path)
    with suppress(InputError):  # Claude Code's file is plain JSON, and grows far larger than the others.
        return parse_json(text, path)
    limits.check_length(text, path, "a config that is not plain JSON")
    # Blanked, not given to a JSON5 reader: errors keep their line, and a repeated key is still refused.
    for extra in (_COMMENT, _TRAILING_COMMA):
        text = extra.sub(lambda found: found[0] if found.lastindex else re.sub(r"[^\n]", " ", found[0]), text)
    return parse_json(text, path)


def _parse_toml(text: str, path: Path) -> Any:
    limits.check_length(text, path, "a TOML file")
    if any(part.count(".") > 10 * limits.MAX_NESTING for part in re.split("[=\n]", text)):
        raise limits.too_deep(path)  # tomllib's memory grows with the square of a dotted key's length.
    try:
        data = tomllib.loads(text)
    except ValueError as error:
        cause = str(error).replace("Cannot overwrite a value", "a key is repeated")
        raise InputError(f"{path}: not valid TOML: {cause}{paste_hint(text)}") from None
    except RecursionError:
        raise limits.too_deep(path) from None
    limits.check_nesting(data, path)
    return data


def read_env_file(path: Path) -> dict[str, str]:
    from dotenv import dotenv_values
    from dotenv.parser import parse_stream

    text = read_text(path)
    for key, count in Counter(binding.key for binding in parse_stream(io.StringIO(text))).items():
        if key and count > 1:
            raise InputError(f"{path}: the key {key!r} is repeated")
    values = dotenv_values(stream=io.StringIO(text))
    return {key: value for key, value in values.items() if value is not None}
