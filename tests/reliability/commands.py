"""Each long command on a small job, with what it has finished so far.

Everything that a command writes lies under `disk`: its output, its cache and its temporary folders.
"""

import json
import os
import shlex
import sys
import zipfile
from contextlib import suppress

import psutil

from peakbench.evaluation.store import RunStore
from peakbench.live.store import LiveRun
from peakbench.traces import read_trace
from peakbench.workflow.profiles import read_profiles
from tests.building.planting import LAUNCH, step
from tests.evaluation.suites import BEST, REFUND, TIGHT
from tests.model_server import Reply
from tests.servers.support import eventually
from tests.support import PEAKBENCH


class Command:
    units: int
    """How many things it has finished at the end."""
    beats: int
    """It makes at least this many requests and tool calls for each."""
    pages: int
    """A disk of this many times 4 KB fills before the end."""
    shares_its_folder = False

    def __init__(self, folder, model):
        self.folder, self.model, self.disk = folder, model, folder / "disk"
        self.out, self.calls = self.disk / "out", folder / "calls.log"
        (self.disk / "tmp").mkdir(parents=True)
        self.calls.touch()
        self.env = os.environ | {"PEAKBENCH_CACHE": f"{self.disk}/cache", "TMPDIR": f"{self.disk}/tmp"}
        self.asking = ["--model", "scripted", "--base-url", model.url]
        model.respond = self.respond
        # It outlives its input, as many real servers do, so it ends only if it is ended.
        lingering = ["-c", f"{shlex.join([sys.executable, *LAUNCH])}; sleep 600"]
        server = {"command": "sh", "args": lingering, "env": {"CALL_LOG": str(self.calls)}}
        server["peakbench"] = {"stateful": False}
        self.config = self.write("mcp.json", {"mcpServers": {"files": server}})
        self.words = list(map(str, self.prepare()))

    def write(self, name, data):
        (self.folder / name).write_text(json.dumps(data))
        return self.folder / name

    def respond(self, body):
        return Reply(BEST + " " * 1000, delay=0.1)

    def beats_so_far(self):
        return len(self.model.requests) + self.calls.read_text().count("\n")

    def processes(self):
        """Whatever still works in the folder, or names it."""
        found = []
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                if any(f"{self.folder}/" in f"{word}/" for word in (process.cwd(), *process.cmdline())):
                    found.append(process)
        return found

    def check_whole(self):
        """No process is left, and every file can be read to its end."""
        eventually(lambda: not self.processes())
        for path in [*self.out.rglob("*.json*"), *self.disk.glob("cache/build*/*/*.json")]:
            if path.suffix == ".json":
                json.loads(path.read_text())
            elif path.suffix == ".jsonl":
                *lines, rest = path.read_text().split("\n")
                assert (rest, all(map(json.loads, lines))) == ("", True), path

    def finished(self):
        return {path.name: path.read_text() for path in self.out.glob("[!.]*.json")}


class Run(Command):
    units, beats, pages = 24, 1, 5

    def prepare(self):
        size = ["--capacity", TIGHT, "--trials", 8, "--concurrency", 2]
        return [*PEAKBENCH, "run", REFUND, *self.asking, *size, "--out", self.out]

    def finished(self):
        return RunStore(self.out).replies()


class Build(Command):
    units, beats, pages = 3, 4, 8

    def prepare(self):
        drafts = [self.write(f"{n}.json", {"steps": {"a": step("write", path="a", text=n)}}) for n in "xyz"]
        return [*PEAKBENCH, "build", *drafts, "--servers", self.config, "--out", self.out]


class Profile(Command):
    units, beats, pages = 3, 6, 3

    def prepare(self):
        calls = self.write("calls.json", [step("echo", value=letter * 900) for letter in "xyz"])
        return [*PEAKBENCH, "profile", self.config, "--calls", calls, "--out", self.out / "profiles.json"]

    def finished(self):
        servers = read_profiles(path).servers if (path := self.out / "profiles.json").exists() else {}
        tools = [tool for server in servers.values() for tool in server.tools.values()]
        return {each.arguments["value"]: each for tool in tools for each in tool.inputs}


class Synthesize(Command):
    units, beats, pages = 3, 3, 6

    def prepare(self):
        options = ["--servers", self.config, "--examples", REFUND, "--tool", "files/write", "--count", 3]
        return [*PEAKBENCH, "synthesize", *self.asking, *options, "--repairs", 0, "--out", self.out]

    def respond(self, body):
        text = str(len(self.model.requests))
        steps = {name: step("write", path=name, text=text) | {"purpose": "Write it."} for name in "ab"}
        checks = [{"file": name, "equals": text} for name in steps]
        return json.dumps({"draft": {"task": "Write both.", "steps": steps, "checks": checks}})


class Execute(Command):
    units, beats, pages = 4, 1, 1
    shares_its_folder = True

    def prepare(self):
        steps = {f"{n}" * 200: step("enrol", name=f"{n}") | {"duration_s": 0.1} for n in range(self.units)}
        options = ["--servers", self.config, "--policy", "serial", "--yes"]
        return [*PEAKBENCH, "execute", self.write("flow.json", {"steps": steps}), *options, "--out", self.out]

    def finished(self):
        """An execution does not resume: each leaves a trace of its own."""
        calls = [(path, call) for path in self.out.glob("*.jsonl") for call in read_trace(path).calls]
        return {(path.name, call.id): call for path, call in calls if call.outcome == "ok"}


class Live(Command):
    units, beats, pages = 2, 1, 2

    def prepare(self):
        steps = {"a": step("write", path="a", text="yes") | {"duration_s": 0.1}}
        task = self.write("task.json", {"task": "Write.", "steps": steps, "checks": [{"file": "a"}]})
        return [
            *PEAKBENCH,
            "live",
            task,
            "--servers",
            self.config,
            "--repeats",
            2,
            "--yes",
            "--out",
            self.out,
        ]

    def finished(self):
        trials = run.trials() if (run := LiveRun(self.out)).started else []
        assert not any(trial.passed is False for trial in trials), "a mishap was blamed on the agent"
        return {trial.slot: (trial, run.trace(trial)) for trial in trials if trial.passed}


# The real command and the real uv, with a catalogue of wheels made here so that no registry is needed.
_INSTALLER = """
import sys
from peakbench.cli.main import main
from peakbench.catalogue.servers import CATALOGUE
from peakbench.catalogue.entry import CatalogueEntry, InstallRecipe

recipe = InstallRecipe(pip=(sys.argv.pop(),), prepare=sys.argv.pop(), python=">=3.11")
CATALOGUE.clear()
CATALOGUE.update({name: CatalogueEntry(name, "utility", "Greets.", recipe, "hello") for name in "xyz"})
main()
"""
_LAST_STAGE = """
import os, time
parent = os.getppid()
print(file=open({log!r}, "a"), flush=True)
time.sleep(0.2)
if os.getppid() != parent:
    time.sleep(600)
"""


class Install(Command):
    units, beats, pages = 3, 1, 12

    def prepare(self):
        self.env["UV_CACHE_DIR"] = str(self.folder / "uv")
        with zipfile.ZipFile(wheel := self.folder / "hello-1-py3-none-any.whl", "w") as archive:
            archive.writestr("hello-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: hello\nVersion: 1\n")
            archive.writestr("hello-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
            archive.writestr("hello-1.dist-info/RECORD", "")
        last_stage = _LAST_STAGE.format(log=str(self.calls))
        return [sys.executable, "-c", _INSTALLER, "servers", "install", last_stage, wheel]

    def finished(self):
        stamps = list(self.disk.glob("cache/servers/*/installed-*"))
        assert all(list(stamp.parent.glob("env/lib/*/site-packages/hello-1.dist-info")) for stamp in stamps)
        return {stamp.parent.name: stamp.stat().st_mtime_ns for stamp in stamps}


COMMANDS = [Run, Build, Profile, Synthesize, Execute, Live, Install]
