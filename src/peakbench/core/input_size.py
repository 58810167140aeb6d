"""Measures what a call is given: its arguments, and the files that they name."""

import itertools
import os
import re
from collections.abc import Iterator
from contextlib import suppress

_MAX_NAMES = _MAX_FOLDER_ENTRIES = 200
_MAX_SEARCHED = 2000
_NAME_IN_TEXT = re.compile(r"""'([^'\n]+\.\w+)'|"([^"\n]+\.\w+)"|(?<![^\s=(])([\w~./-]+\.\w+)""")


def input_mb(arguments: object, folder: str | os.PathLike[str]) -> float:
    """The size of the arguments and their files, which may be named within a text such as a query.

    Relative names start at `folder`. A folder counts for the files directly in it. No file is opened.
    """
    texts = list(_texts(arguments))
    names = itertools.chain.from_iterable(_names(text) for text in texts if len(text) < _MAX_SEARCHED)
    files = sum(_bytes(folder, name) for name in set(itertools.islice(names, _MAX_NAMES)))
    return (sum(map(len, texts)) + files) / 2**20


def _texts(arguments: object) -> Iterator[str]:
    """Each value within the arguments. One that is not text stands as eight characters."""
    values = [arguments]
    for value in values:
        if isinstance(value, dict | list | tuple):
            values += value.values() if isinstance(value, dict) else value
        elif isinstance(value, str | os.PathLike):
            yield str(value)
        else:
            yield " " * (len(value) if isinstance(value, bytes) else 8)


def _names(text: str) -> Iterator[str]:
    if text.strip():
        yield _unquoted(text.removeprefix("file://")) if text.startswith("file://") else text
        yield from ("".join(groups) for groups in _NAME_IN_TEXT.findall(text))


def _unquoted(path: str) -> str:
    from urllib.parse import unquote  # Every `wrap` loads this module, and few need this one.

    return unquote(path)


def _bytes(folder: str | os.PathLike[str], name: str) -> int:
    with suppress(OSError, ValueError):
        if not os.path.isdir(path := os.path.join(folder, os.path.expanduser(name))):
            return os.path.getsize(path)
        with os.scandir(path) as entries:
            return sum(
                one.stat().st_size for one in itertools.islice(entries, _MAX_FOLDER_ENTRIES) if one.is_file()
            )
    return 0
