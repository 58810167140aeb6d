"""Four scripted agents build and test on one machine under a memory limit: `admit` against its rivals.

    python -m benchmarks.agents costs    each command alone, from which the limit was chosen
    python -m benchmarks.agents run      10 runs of each contestant, in turn; it resumes
    python -m benchmarks.agents table
    python -m benchmarks.agents lazy     the memory that --lazy saves for two clients with ten servers each

It needs g++, make, GNU parallel, bubblewrap and the right to make a memory cgroup. `lazy` needs its servers.
"""

import argparse
import json
import os
import random
import shlex
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

import psutil

from benchmarks import contest
from benchmarks.gate_overhead import Client
from benchmarks.measuring import PEAKBENCH
from peakbench.catalogue.servers import client_config
from peakbench.core.documents import read_document
from peakbench.core.storage import Journal
from peakbench.system.cgroups import Cgroup, MemoryGroup, own_cgroups
from peakbench.system.machine import describe_machine
from peakbench.system.sandbox import NetworkNamespace

HERE = Path(__file__).resolve().with_suffix("")
WORKLOAD, RESULTS = read_document(HERE / "workload.yaml"), Journal(HERE / "runs.jsonl")
ADMIT = "admit"
RIVALS = [
    *("cap-1", "cap-2", "cap-3", "no control"),
    *(f"parallel -j{jobs} --memfree 300M{delay}" for jobs in (2, 4) for delay in ("", " --delay 0.5")),
    *(f"parallel -j{jobs} --memsuspend 150M" for jobs in (2, 4)),
]
LAZY_SERVERS = [
    "files",
    "memory",
    "thinking",
    "time",
    "git",
    "fetch",
    "sqlite",
    "duckdb",
    "excel",
    "markitdown",
]
TIMEOUT_S = 120


def environment(cache):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    return {
        "PATH": path,
        "HOME": str(cache),
        "PEAKBENCH_CACHE": str(cache),
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
    }


def fresh_checkouts(top, run):
    """Returns each agent's folder and commands. The folders keep their names, as projects do."""
    agents, chance = [], random.Random(run)
    for number, project in enumerate(WORKLOAD["agents"]):
        shutil.rmtree(folder := top / f"{project}-{number}", ignore_errors=True)
        shutil.copytree(HERE / project, folder)
        commands = WORKLOAD["commands"][project]
        agents.append((folder, chance.sample(commands, len(commands))))
    return agents


def succeeds(words, folder, env):
    with suppress(subprocess.TimeoutExpired):
        return not subprocess.run(
            words, cwd=folder, env=env, capture_output=True, timeout=TIMEOUT_S
        ).returncode
    return False


def as_agents(agents, prefix, slots, env):
    free = threading.Semaphore(slots)

    def work(folder, commands):
        for command in commands:
            with free:
                if not succeeds([*prefix, "bash", "-c", command], folder, env):
                    return False
        return True

    with ThreadPoolExecutor(len(agents)) as pool:
        return all(list(pool.map(work, *zip(*agents, strict=True))))


@contextmanager
def meminfo_of(group, path):
    """GNU parallel reads /proc/meminfo, which knows no cgroup. This keeps a file that shows the limit."""
    cgroup, done = Cgroup(group.path, next(own_cgroups("memory")).version), threading.Event()

    def update():
        while not done.wait(0.02):
            free_kb = max(cgroup.memory_limit() - cgroup.memory_used(), 0) // 1024
            os.pwrite(file.fileno(), f"MemFree: {free_kb:12} kB\n".encode(), 0)

    with path.open("wb") as file, ThreadPoolExecutor(1) as pool:
        pool.submit(update)
        try:
            yield [
                "bwrap",
                "--dev-bind",
                "/",
                "/",
                "--ro-bind",
                path,
                "/proc/meminfo",
                "--die-with-parent",
                "--",
            ]
        finally:
            done.set()


def with_parallel(agents, options, group, top, env):
    """It is given all commands at once, so it need not even keep each agent's in order, and it may retry."""
    turns = zip(*([f"cd {folder} && {one}" for one in commands] for folder, commands in agents), strict=True)
    with meminfo_of(group, top / "meminfo") as view:
        words = [*shlex.split(options), "--will-cite", "--retries", "9", ":::"]
        return succeeds([*group.prefix, *view, *words, *(job for turn in turns for job in turn)], top, env)


def end_daemon(env):
    if pid := json.loads(subprocess.check_output([PEAKBENCH, "top", "--json"], env=env))["pid"]:
        with suppress(psutil.NoSuchProcess):
            (daemon := psutil.Process(pid)).terminate()
            while daemon.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.01)


def one_run(contestant, agents, top, cache, limit_mb=WORKLOAD["limit_mb"]):
    """The daemon runs inside the limit with the default budget, and is up when the clock starts."""
    env = environment(cache)
    with MemoryGroup(limit_mb) as group:
        admit = [PEAKBENCH, "admit", "--"] * contestant.startswith(ADMIT)
        subprocess.run([*group.prefix, *admit, "true"], env=env, check=True)
        began = time.perf_counter()
        if contestant.startswith("parallel"):
            passed = with_parallel(agents, contestant, group, top, env)
        else:
            slots = int(contestant[4:]) if contestant.startswith("cap") else len(agents)
            passed = as_agents(agents, [*group.prefix, *admit], slots, env)
        took_s = round(time.perf_counter() - began, 3)
        if admit:
            end_daemon(env)
        survived = passed and not group.kills
        return {
            "kills": group.kills,
            "peak_mb": round(group.peak_mb),
            "seconds": took_s if survived else None,
        }


def costs(top):
    for folder, commands in fresh_checkouts(top, 0)[::2]:
        for command in commands:
            print(command, one_run("cap-1", [(folder, [command])], top, top / "cache", limit_mb=8192))


def run(top):
    """To train, the agents work one after another, so that `admit` sees each kind once in each checkout."""
    for agent in fresh_checkouts(top, -1):
        print("training", one_run(ADMIT, [agent], top, top / "trained"))

    def measure(contestant, number):
        with tempfile.TemporaryDirectory() as cache:
            if contestant == ADMIT:
                shutil.copytree(top / "trained", cache, dirs_exist_ok=True)
            return one_run(contestant, fresh_checkouts(top, number), top, cache)

    contest.run_in_turn(RESULTS, RIVALS, ADMIT, measure)


def table(_top):
    contest.print_table(RESULTS, ADMIT, WORKLOAD["target"])


def lazy(top):
    """Sums the PSS of twenty servers that were greeted and listed, with their wrappers and the daemon."""
    entries, env = client_config(LAZY_SERVERS, top)["mcpServers"].values(), environment(top / "cache")
    wrap = [PEAKBENCH, "wrap", "--lazy", "--"]
    for label, prefix in (("Without wrap", []), ("wrap --lazy, first run", wrap), ("wrap --lazy", wrap)):
        with closing(NetworkNamespace()) as network, ExitStack() as stack:
            roots = []
            for entry in [*entries] * 2:
                command = [*network.enter(), *prefix, entry["command"], *entry.get("args", ())]
                client = Client(command, env | entry.get("env", {}))
                stack.callback(client.process.communicate)
                roots.append(psutil.Process(client.process.pid))
            daemon = json.loads(subprocess.check_output([PEAKBENCH, "top", "--json"], env=env))["pid"]
            roots += [psutil.Process(daemon)] if daemon else []
            processes = [one for root in roots for one in (root, *root.children(recursive=True))]
            print(
                f"{label}: {sum(one.memory_full_info().pss for one in processes) / 2**20:.0f} MB", flush=True
            )
        end_daemon(env)


def main():
    stages = {stage.__name__: stage for stage in (costs, run, table, lazy)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("stage", choices=stages)
    stage = stages[parser.parse_args().stage]
    print(f"{describe_machine()}\n")
    with tempfile.TemporaryDirectory() as top:
        stage(Path(top))


if __name__ == "__main__":
    main()
