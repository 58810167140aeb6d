"""Bubblewrap: a read-only system, and one loopback-only network for all the servers of a workspace."""

import shutil
import subprocess
import sys
from collections.abc import Iterable
from functools import cache
from pathlib import Path

WRAPPERS = 2
"""Bubblewrap stays as a parent outside, and as process 1 inside."""
_PRIVATE = (Path("/tmp"), Path("/run"), Path("/dev/shm"))
_OUR_CODE = (Path(sys.prefix), Path(sys.base_prefix), Path(__file__).parent.parent)


class NetworkNamespace:
    """A network namespace, held by a process that ends with its input, and so with us."""

    def __init__(self) -> None:
        hold = ["--unshare-user", "--unshare-net", "--ro-bind", "/", "/", "sh", "-c", "echo $$; read _"]
        pipe = subprocess.PIPE
        self._holder = subprocess.Popen(
            ["bwrap", *hold], stdin=pipe, stdout=pipe, stderr=pipe, cwd="/", text=True, start_new_session=True
        )
        assert self._holder.stdout
        if not (line := self._holder.stdout.readline()):
            raise OSError(self._holder.communicate()[1].strip())
        self.pid = int(line)

    def enter(self) -> list[str]:
        """The words to put before a command that is to share only the network."""
        return [_program("nsenter"), f"--target={self.pid}", "--user", "--net", "--preserve-credentials"]

    def confine(
        self,
        cwd: Path,
        writable: Iterable[Path],
        readable: Iterable[Path],
        tmp: Path,
        hidden: Iterable[Path] = (),
    ) -> list[str]:
        """The words to put before a command that is to have this network, and `confine_files`."""
        return [*self.enter(), *confine_files(cwd, writable, readable, tmp, hidden)]

    def close(self) -> None:
        self._holder.communicate()


def confine_files(
    cwd: Path, writable: Iterable[Path], readable: Iterable[Path], tmp: Path, hidden: Iterable[Path] = ()
) -> list[str]:
    """The words to put before a command. Every folder keeps its path, but `tmp` is seen as /tmp."""
    words = [_program("bwrap"), "--unshare-user", "--unshare-pid", "--unshare-ipc", "--die-with-parent"]
    words += ["--cap-drop", "ALL", "--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc"]
    # These two hold the sockets of the user's other programs, which a read-only mount would not close.
    words += ["--tmpfs", "/run", "--bind", str(tmp), "/tmp"]
    for path in (*_OUR_CODE, *readable):
        if any(private in path.parents for private in _PRIVATE):
            words += ["--ro-bind-try", str(path), str(path)]
    for path in filter(Path.exists, hidden):
        words += ["--tmpfs", str(path)] if path.is_dir() else ["--ro-bind", "/dev/null", str(path)]
    for path in writable:
        words += ["--bind", str(path), str(path)]
    return [*words, "--chdir", str(cwd), "--"]


@cache
def sandbox_problem() -> str | None:
    """Why servers cannot be sandboxed here, as a sentence to show; None if they can."""
    cause = _try_sandbox()
    return cause and f"{cause}, so servers run without a sandbox: they can reach your files and the network"


@cache
def _program(name: str) -> str:
    return shutil.which(name) or name


def _try_sandbox() -> str | None:
    for program, package in (("bwrap", "bubblewrap"), ("nsenter", "nsenter (util-linux)")):
        if not shutil.which(program):
            return f"{package} is not installed"
    try:
        network = NetworkNamespace()
    except OSError as error:
        return f"bubblewrap does not work here ({error})"
    try:
        command = [*network.confine(Path("/"), [], [], Path("/tmp")), "true"]
        trial = subprocess.run(command, capture_output=True, text=True, check=False)
    finally:
        network.close()
    return f"bubblewrap does not work here ({trial.stderr.strip()})" if trial.returncode else None
