"""A Ray cluster of two nodes, in a network of its own that has only loopback.

Ray looks for its outside address even so, and there it finds no route.
"""

import os
import subprocess
import sys
import time
from pathlib import Path

from peakbench.system.sandbox import NetworkNamespace
from tests.support import PEAKBENCH, ROOT

ADDRESS = "127.0.0.2:6379"  # Ray would swap 127.0.0.1 for another address.
PATIENCE_S = 600
_SETTINGS = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_AUTH_MODE": "disabled",
    "RAY_memory_monitor_refresh_ms": "0",
    "RAY_enable_worker_prestart": "0",
    "RAY_worker_niceness": "0",
    # A test machine may stall, which Ray should not take for a failure.
    "RAY_worker_register_timeout_seconds": "600",
    "RAY_raylet_start_wait_time_s": "200",
    "RAY_gcs_rpc_server_reconnect_timeout_s": "600",
    "PYTHONPATH": str(ROOT),
}


class LoopbackCluster:
    def __init__(self, folder):
        """`folder` needs a short path, since Ray puts sockets there."""
        self.folder, self.nodes, self.network = folder, {}, NetworkNamespace()
        self.environment = os.environ | _SETTINGS | {"RAY_TMPDIR": str(folder)}

    def inside(self, *command):
        entry = ["nsenter", f"--target={self.network.pid}", "--user", "--net", "--preserve-credentials"]
        return [*entry, *map(str, command)]

    def start_node(self, name):
        """A node always gives up on an agent that takes 15 s to start, so it gets five tries."""
        log = self.folder / f"{name}.log"
        for _ in range(5):
            earlier = self._given_up()
            node = self.nodes[name] = self._launch(name, log)
            deadline = time.monotonic() + PATIENCE_S
            while self._given_up() == earlier:
                if "runtime started" in log.read_text():
                    return
                assert node.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.2)
            self.kill_node(name)
        raise AssertionError(f"the machine is too busy to start the node {name}")

    def _given_up(self):
        logs = self.folder.glob("ray/session_2*/logs/raylet*.err")
        return sum("Timed out waiting for file" in log.read_text() for log in logs)

    def _launch(self, name, log):
        """In a space of processes of its own, so that one kill ends it as a machine would end."""
        head = ["--head", "--port=6379", "--include-dashboard=false", "--no-monitor"]
        options = [*(head if not self.nodes else [f"--address={ADDRESS}"]), f"--node-name={name}", "--block"]
        options += ["--num-cpus=2", "--num-gpus=0", "--object-store-memory=80000000", "--disable-usage-stats"]
        options += [f"--node-ip-address=127.0.0.{len(self.nodes) + 2}", "--include-log-monitor=false"]
        options += ["--min-worker-port=0", "--max-worker-port=0", "--dashboard-agent-listen-port=0"]
        apart = ["bwrap", "--dev-bind", "/", "/", "--unshare-pid", "--proc", "/proc", "--die-with-parent"]
        with log.open("w") as file:
            return subprocess.Popen(
                self.inside(*apart, Path(sys.executable).with_name("ray"), "start", *options),
                env=self.environment | {"PYTHONUNBUFFERED": "1"},
                stdin=subprocess.DEVNULL,
                stdout=file,
                stderr=file,
            )

    def kill_node(self, name):
        self.nodes[name].kill()
        self.nodes.pop(name).wait()

    def popen(self, *command, **options):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
        return subprocess.Popen(self.inside(*command), env=self.environment, **pipes, **options)

    def begin(self, *arguments, **options):
        return self.popen(*PEAKBENCH, *arguments, "--ray", ADDRESS, **options)

    def peakbench(self, *arguments, status=0, **options):
        return finish(self.begin(*arguments, **options), status)

    def close(self):
        for name in reversed(list(self.nodes)):
            self.kill_node(name)
        self.network.close()


def finish(process, status=0):
    try:
        out, errors = process.communicate(timeout=PATIENCE_S)
    finally:
        process.kill()
    assert process.returncode == status, out + errors
    assert "Traceback" not in errors, errors
    return out, errors


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE_S
    while not condition():
        assert time.monotonic() < deadline, "waited too long"
        time.sleep(0.1)
