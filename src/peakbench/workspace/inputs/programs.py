"""Running the two outside programs that make inputs: git and ffmpeg."""

import os
import shutil
import subprocess
from pathlib import Path

from peakbench.core.errors import InputError, PeakBenchError


def run_program(name: str, *arguments: str, folder: Path, given: bytes = b"") -> None:
    """Run a program without the user's variables and settings, which would change the bytes."""
    if (program := shutil.which(name)) is None:
        raise PeakBenchError(f"making this workflow's inputs needs {name}, which is not installed")
    bare = {"PATH": os.environ.get("PATH", ""), "GIT_CONFIG_NOSYSTEM": "1", "LC_ALL": "C"}
    done = subprocess.run([program, *arguments], cwd=folder, input=given, env=bare, capture_output=True)
    if done.returncode:
        raise InputError(f"{name} failed: {done.stderr.decode(errors='replace').strip()[:300]}")
