"""Runs a server beside a back end of its own, such as a database, and ends both together.

    python -I -S with_backend.py BACKEND_JSON COMMAND...

The back end gets a free port on loopback and a temporary copy of its prepared data, so any number of copies
can run. `${port}` is filled in its command, and in the server's command and variables.
"""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

ATTEMPTS = 3
"""Another program may take the port before the back end does."""


def without_root(command: list[str]) -> list[str]:
    """Hide from a program that root runs it. In a new user namespace it is nobody, with the same files."""
    return ["unshare", "--user", *command] if os.geteuid() == 0 else command


def free_port() -> str:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return str(listener.getsockname()[1])


def is_ready(process: subprocess.Popen[bytes], log: Path, phrase: str) -> bool:
    """Wait until the back end logs the phrase, or exits."""
    while process.poll() is None:
        if phrase.encode() in log.read_bytes():
            return True
        time.sleep(0.005)
    return False


def run_server(command: list[str], port: str) -> int:
    env = {name: value.replace("${port}", port) for name, value in os.environ.items()}
    status = subprocess.call([word.replace("${port}", port) for word in command], env=env)
    return status if status >= 0 else 128 - status


def main(backend: dict[str, Any], server: list[str]) -> int:
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda received, _: sys.exit(128 + received))
    for _ in range(ATTEMPTS):
        with tempfile.TemporaryDirectory(prefix="backend-", ignore_cleanup_errors=True) as scratch:
            data, log, port = Path(scratch, "data"), Path(scratch, "log"), free_port()
            data.mkdir(0o700)
            if backend["data"]:
                shutil.copytree(backend["data"], data, dirs_exist_ok=True)
            words = [
                word.replace("${port}", port).replace("${data}", str(data)) for word in backend["command"]
            ]
            words = without_root(words) if backend["refuses_root"] else words
            with log.open("wb") as output:
                process = subprocess.Popen(words, stdin=subprocess.DEVNULL, stdout=output, stderr=output)
            try:
                if is_ready(process, log, backend["ready"]):
                    return run_server(server, port)
            finally:
                process.send_signal(signal.Signals[backend["stop_signal"]])
                process.wait()
            said = log.read_text(errors="replace")
    print(f"{said[-2000:]}The back end, {backend['name']}, did not start.", file=sys.stderr)
    return 1


if __name__ == "__main__":
    sys.exit(main(json.loads(sys.argv[1]), sys.argv[2:]))
