import asyncio
import json
import os
import re
from typing import get_args

import pytest

from peakbench.catalogue.entry import Category
from peakbench.catalogue.pins import ENTRIES
from peakbench.catalogue.servers import CATALOGUE
from peakbench.mcp.client import connect
from peakbench.mcp.config import read_config
from peakbench.workspace.workspace import Workspace
from tests.catalogue.installed import installed_server
from tests.support import peakbench


@pytest.fixture
def bare(tmp_path):
    """A machine with nothing installed and no programs."""
    return {"env": os.environ | {"PEAKBENCH_CACHE": str(tmp_path), "PATH": str(tmp_path)}}


def converse(spec, folder, *calls):
    async def talk():
        async with Workspace(folder) as workspace:
            server = await connect(spec, workspace)
            return server.tools, [await server.call(*call) for call in calls]

    return asyncio.run(talk())


def test_every_server_is_pinned_and_every_category_covered():
    assert len(CATALOGUE) == len(ENTRIES)
    assert {entry.category for entry in ENTRIES} == set(get_args(Category))
    for entry in ENTRIES:
        assert not entry.third_party or re.search(r"(==|@)\d[\w.]*$", entry.package)
        assert all(re.search(r"=\d", package) for package in entry.recipe.conda)
        assert entry.stateful or not entry.backend


def test_the_list_says_what_is_missing(bare):
    shown = peakbench("servers", **bare).stdout
    assert f"0 of {len(ENTRIES)} installed" in shown
    assert "Missing program: pandoc, for pandoc" in shown
    assert re.search(r"Missing program: micromamba, to install .*postgres", shown)
    assert re.search(r"postgres +not installed .*\(\d+ MB; needs micromamba\)", shown)
    assert "bubblewrap is not installed" in shown
    browser = json.loads(peakbench("servers", "--json", **bare).stdout)["servers"]["browser"]
    assert (browser["installed"], browser["missing_programs"]) == (False, ["node", "chromium"])


def test_a_misspelt_name_stops_the_install_before_it_starts(bare):
    done = peakbench("servers", "install", "git", "exel", status=2, **bare)
    assert "did you mean 'excel'" in done.stderr
    assert not done.stdout


def test_one_failed_install_does_not_stop_the_next(bare):
    done = peakbench("servers", "install", "files", "memory", status=1, **bare)
    assert "memory: needs Node.js" in done.stderr
    assert "could not install files, memory" in done.stderr


def test_an_install_without_micromamba_says_what_to_get(bare):
    assert "redis: needs micromamba" in peakbench("servers", "install", "redis", status=1, **bare).stderr


def test_a_server_that_is_not_ready_is_refused_with_the_remedy(bare):
    said = peakbench("servers", "config", "git", status=2, **bare).stderr
    assert "needs git on the PATH" in said
    assert "peakbench servers install git" in said


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(entry.name, marks=() if entry.name in ("files", "memory", "time") else pytest.mark.full)
        for entry in ENTRIES
        if entry.third_party
    ],
)
def test_each_third_party_server_starts_and_lists_tools(name, tmp_path):
    tools, _ = converse(installed_server(name), tmp_path)
    assert tools


@pytest.mark.full
def test_duckdb_keeps_only_the_files_it_writes(tmp_path):
    queries = ("CREATE TEMP TABLE t AS SELECT 7 AS n; COPY t TO 'n.csv'", "FROM t")
    calls = [("execute_query", {"sql": sql}) for sql in queries]
    _, results = converse(installed_server("duckdb"), tmp_path, *calls)
    assert [result.is_error for result in results] == [False, True]
    assert (tmp_path / "n.csv").read_text() == "n\n7\n"


def test_the_printed_config_can_be_read_and_names_the_workspace(tmp_path):
    spec = installed_server("files")
    config = tmp_path / "mcp.json"
    config.write_text(peakbench("servers", "config", "files", "--workspace", tmp_path).stdout)
    printed = read_config(config)["files"]
    assert (printed.command, printed.args) == (spec.command, (str(tmp_path),))
