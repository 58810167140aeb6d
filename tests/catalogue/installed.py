"""The catalogue servers that are really installed, which the tests' private cache would hide."""

import pytest

from peakbench.catalogue.servers import catalogue_specs
from peakbench.core.errors import InputError
from peakbench.core.storage import cache_folder

_REAL_FOLDER = cache_folder("servers")  # Modules are imported before any fixture moves the cache.


def installed_server(name):
    """Its spec, or a skip. Afterwards commands that the test runs find the installed servers too."""
    link = cache_folder("servers")
    if _REAL_FOLDER.exists() and not link.exists():
        link.symlink_to(_REAL_FOLDER)
    try:
        return catalogue_specs([name])[name]
    except InputError as error:
        pytest.skip(f"needs the server {name}: {error}")
