"""The harnesses that are really installed, which the tests' private cache would hide."""

import pytest

from peakbench.core.errors import InputError
from peakbench.core.storage import cache_folder
from peakbench.live.harnesses.registry import resolve

_REAL_FOLDER = cache_folder("harnesses")  # Modules are imported before any fixture moves the cache.


def installed_harness(name):
    """The Harness, or a skip. Afterwards commands that the test runs find the installed ones too."""
    link = cache_folder("harnesses")
    if _REAL_FOLDER.exists() and not link.exists():
        link.symlink_to(_REAL_FOLDER)
    try:
        return resolve(name)
    except InputError as error:
        pytest.skip(f"needs the harness {name}: {error}")
