"""Each page's examples, run in order as a new user would: in an empty folder, with nothing installed yet."""

import os
import shutil
import signal
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from unittest import mock

import pytest

from peakbench.catalogue.servers import CATALOGUE
from peakbench.core.storage import cache_folder
from peakbench.daemon.status import read_status
from peakbench.live.harnesses.registry import PACKAGES
from peakbench.system.sandbox import NetworkNamespace, sandbox_problem
from tests.catalogue.installed import installed_server
from tests.docs import given
from tests.docs.pages import PAGES
from tests.live.installed import installed_harness
from tests.support import ROOT

_INSTALLERS = {"servers": (CATALOGUE, installed_server), "harnesses": (PACKAGES, installed_harness)}
_IN_CI = {"archives", "embeddings", "files", "memory", "time"}
_INTERPRETERS = {"sh": ["bash", "-e", "-o", "pipefail", "-c"], "python": [sys.executable, "-c"]}


class Reader:
    """A reader's folder and cache, with no key and no network but loopback."""

    def __init__(self, top, network):
        self.folder, self.programs, self.cache = top / "work", top / "bin", top / "cache"
        self._network = network
        shutil.copytree(ROOT / "examples", self.folder / "examples")
        self.write("start", "from peakbench.cli.main import main\n\nmain()\n")  # The real one also installs.
        self.programs.mkdir()
        cache_folder("optima").mkdir(exist_ok=True)
        self._share("optima")

    def write(self, name, text):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text, encoding="utf-8")

    def install(self, kind, names):
        """Links the machine's own copies in, so that a page has only what it told its reader to install."""
        every, need = _INSTALLERS[kind]
        for name in names or every:
            need(name)
            self._share(kind, name)

    def run(self, block):
        for arguments in block.commands:
            if arguments[1:2] == ["install"]:
                self.install(arguments[0], arguments[2:])
        path = os.pathsep.join([str(self.programs), str(Path(sys.executable).parent), os.environ["PATH"]])
        done = subprocess.run(
            [*self._network.enter(), *_INTERPRETERS[block.language], block.text],
            cwd=self.folder,
            env={
                "PATH": path,
                "HOME": str(Path.home()),
                "LANG": "C.UTF-8",
                "PEAKBENCH_CACHE": str(self.cache),
            },
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            timeout=900,
        )
        assert done.returncode == 0 and "Traceback" not in done.stdout, f"{block.place}\n{done.stdout}"
        return done.stdout

    def close(self):
        """Ends the daemon, if an example started one."""
        with mock.patch.dict(os.environ, PEAKBENCH_CACHE=str(self.cache)):
            if pid := read_status()["pid"]:
                os.kill(pid, signal.SIGTERM)

    def _share(self, *parts):
        link = self.cache.joinpath(*parts)
        link.parent.mkdir(parents=True, exist_ok=True)
        if not link.exists():
            link.symlink_to(cache_folder(parts[0]).joinpath(*parts[1:]).resolve())


def marked(page):
    """A page that installs what CI does not is left to the full check."""
    commands = [words for block in page.blocks if block.runs for words in block.commands]
    installed = {name for words in commands if words[1:2] == ["install"] for name in words[2:] or ["all"]}
    return pytest.param(
        page, marks=pytest.mark.slow if installed <= _IN_CI else pytest.mark.full, id=str(page)
    )


@pytest.mark.parametrize("page", [marked(page) for page in PAGES if any(one.runs for one in page.blocks)])
def test_the_examples_work(page, tmp_path):
    if problem := sandbox_problem():
        pytest.skip(f"needs a network of its own: {problem}")
    with closing(NetworkNamespace()) as network, closing(Reader(tmp_path, network)) as reader:
        printed = ""
        if prepare := getattr(given, str(page), None):
            prepare(reader)
        for block in page.blocks:
            if block.file:
                reader.write(block.file, block.text)
            elif block.runs:
                printed = reader.run(block)
            elif block.is_output:
                assert " ".join(block.text.split()) in " ".join(printed.split()), f"{block.place}\n{printed}"
