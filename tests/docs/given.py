"""What a page takes its reader to have already. Each function is named after its page."""

import json
import shlex

from tests.catalogue.installed import installed_server
from tests.importers.samples import PSPLIB

_FILES = {"command": "npx", "args": ["-y", "@modelcontextprotocol/server-filesystem", "${workspace}"]}


def building(reader):
    """There is no network, so `npx` starts the catalogue's copy of the package."""
    npx = reader.programs / "npx"
    start = shlex.quote(installed_server("files").command)
    npx.write_text(f'#!/bin/sh\n[ "$1 $2" = "{" ".join(_FILES["args"][:2])}" ] && exec {start} "$3"\n')
    npx.chmod(0o755)


def live(reader):
    building(reader)
    reader.write(".mcp.json", json.dumps({"mcpServers": {"files": _FILES}}))


def profiling(reader):
    live(reader)
    for name, lines in (("small", 10), ("medium", 100), ("large", 1000)):
        reader.write(f"{name}.log", "GET / 200\n" * lines)


def gate(reader):
    live(reader)
    tools = {"read_text_file": {"duration_s": 1, "demand": {"memory_mb": 50}}}
    reader.write("profiles.json", json.dumps({"format": 1, "servers": {"files": {"tools": tools}}}))


def importing(reader):
    reader.write("j30/j301_1.sm", PSPLIB)
