"""Runs a task's own shell command, its setup or a check, in the sandbox."""

import asyncio
import os
import re
from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path

from peakbench.system.process import ServerProcess
from peakbench.system.sandbox import NetworkNamespace, confine_files
from peakbench.workspace.workspace import INHERITED

_MAX_OUTPUT_BYTES = 20_000
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_FOR_INSTALLERS = re.compile(r"(pip|uv|npm_config|corepack)_\w+|\w+_proxy|go(proxy|sumdb|flags)", re.I)
_CERTIFICATES = (
    *("SSL_CERT_FILE", "SSL_CERT_DIR", "REQUESTS_CA_BUNDLE"),
    *("CURL_CA_BUNDLE", "NODE_EXTRA_CA_CERTS", "GIT_SSL_CAINFO"),
)
_DOWNLOAD_CACHES = ("PIP_CACHE_DIR", "UV_CACHE_DIR", "npm_config_cache")


@dataclass(frozen=True)
class Confinement:
    """How a task's commands are confined."""

    sandboxed: bool
    hidden: Sequence[Path] = ()


def certificates() -> dict[str, Path]:
    return {name: Path(os.environ[name]).absolute() for name in _CERTIFICATES if os.getenv(name)}


async def run_command(
    script: str, scratch: Path, confinement: Confinement, timeout_s: float, network: bool = False
) -> tuple[int | None, str]:
    """Run bash in `scratch`'s workspace and home. Return its status (None if late) and plain output."""
    workspace, home, tmp = (scratch / name for name in ("workspace", "home", "tmp"))
    for folder in (home, tmp):
        folder.mkdir(exist_ok=True)
    env = {name: os.environ[name] for name in INHERITED if name in os.environ}
    env |= {"HOME": str(home), "LANG": "C.UTF-8", "TMPDIR": "/tmp" if confinement.sandboxed else str(tmp)}
    readable = []
    if network:
        env |= {name: value for name, value in os.environ.items() if _FOR_INSTALLERS.fullmatch(name)}
        env |= {name: str(path) for name, path in certificates().items()}
        # In HOME they would be copied for every trial.
        env |= {name: f"{env['TMPDIR']}/{name.lower()}" for name in _DOWNLOAD_CACHES}
        readable = [*certificates().values(), Path("/etc/resolv.conf").resolve()]
    words = ["bash", "-e", "-o", "pipefail", "-c", f"exec 2>&1; {script}"]
    with ExitStack() as stack:
        if confinement.sandboxed:
            confine = confine_files if network else stack.enter_context(closing(NetworkNamespace())).confine
            words[:0] = confine(workspace, [workspace, home], readable, tmp, confinement.hidden)
        process = await ServerProcess.start("bash", words, env, workspace)
        process.stdin.close()
        output = asyncio.create_task(tail(process.stdout))
        try:
            status = await asyncio.wait_for(process.wait(), timeout_s)
        except TimeoutError:
            status = None
        finally:
            await process.stop()
    return status, _COLOUR.sub("", await output + process.stderr)


def describe_failure(status: int | None, timeout_s: float) -> str:
    return f"did not end within {timeout_s:g} s" if status is None else f"exited with status {status}"


async def tail(stream: asyncio.StreamReader) -> str:
    """Read a stream to its end, and return the last of it."""
    kept = b""
    while chunk := await stream.read(2**16):
        kept = (kept + chunk)[-_MAX_OUTPUT_BYTES:]
    return kept.decode(errors="replace")
