"""An input that is copied from a folder, or from a git repository at a commit. The original is only read."""

import hashlib
import os
import shutil
import subprocess
from collections.abc import Callable, Collection, Iterator
from pathlib import Path, PurePosixPath
from typing import Annotated, Any, Self

from filelock import FileLock
from pydantic import AfterValidator, BeforeValidator, PrivateAttr, model_validator

from peakbench.core.errors import InputError
from peakbench.core.record import Record, fault_at
from peakbench.core.scratch import scratch_folder
from peakbench.core.storage import cache_folder, fingerprint
from peakbench.workflow.inputs import Recipe

CACHE = "code"
_NEVER_COPIED = ("__pycache__", ".git", ".venv", ".env")
_RUN_MANIFESTS = ("live.json", "trials.jsonl")


def _check_inside(name: str) -> str:
    path = PurePosixPath(name)
    if path.is_absolute() or ".." in path.parts or "\0" in name:
        raise ValueError("write a relative path, without ..")
    return str(path)


def _check_is_text(commit: Any) -> Any:
    if isinstance(commit, int | float):  # 0123456 would become 123456, and 1.10 another tag.
        raise ValueError("this reads as a number; put it in quotes")
    return commit


InnerPath = Annotated[str, AfterValidator(_check_inside)]


class Source(Record):
    """Where to copy an input from. Relative paths start at the task's file."""

    folder: str | None = None
    repository: str | None = None
    commit: Annotated[str | None, BeforeValidator(_check_is_text)] = None
    """Any name that git knows, such as a hash, a tag or abc123~1."""
    path: InnerPath = "."
    """One file or folder to take from it, with no history."""

    _origin: Path = PrivateAttr(Path())
    _left_out: tuple[Path, ...] = PrivateAttr(())
    _version: str = PrivateAttr("")

    @property
    def origin(self) -> Path:
        return self._origin

    @property
    def version(self) -> str:
        """The commit's hash, or a digest of the folder's files."""
        return self._version

    def find(self, base: Path, left_out: Collection[Path] = ()) -> None:
        """Find the original, and fix the version that every trial gets. A folder's copy lacks `left_out`."""
        written = self.folder or self.repository or ""
        self._origin = named = (base / os.path.expanduser(written)).resolve()  # noqa: PTH111 (it never raises)
        if not os.path.isdir(self._origin):  # noqa: PTH112
            hint = "; clone it first" if ":" in written else ""
            raise InputError(f"there is no folder {written} in {base.resolve()}{hint}")
        if self.folder:
            self._origin = (self._origin / self.path).resolve()
            self._left_out = tuple(path for path in left_out if self._origin in path.parents)
            self._version = _digest(self._origin, self._files())
            return
        self._origin = Path(_git(self._origin, "rev-parse", "--path-format=absolute", "--git-common-dir"))
        try:
            self._version = _git(named, "rev-parse", "--verify", f"{self.commit}^{{commit}}")
        except InputError:
            raise InputError(f"the repository {written} has no commit {self.commit!r}") from None
        if self.path != ".":
            _git(self._origin, "cat-file", "-e", f"{self._version}:{self.path}")

    def originals(self) -> list[Path]:
        """List what a harness must not see: the folder, or the repository with all of its checkouts."""
        if self.folder:
            return [self._origin]
        lines = _git(self._origin, "worktree", "list", "--porcelain").splitlines()
        checkouts = [Path(line.removeprefix("worktree ")) for line in lines if line.startswith("worktree ")]
        return [self._origin, *checkouts]

    def snapshot(self) -> Path:
        """Return the cache's copy of this version, which nothing may write to."""
        made = cached(self._version, self._copy_folder if self.folder else self._fetch) / "content"
        return made if self.folder else made / self.path

    def _files(self) -> list[Path]:
        if not self._origin.exists():
            raise InputError(f"there is no {self.path} in {self.folder}")
        if not self._origin.is_dir():
            return [Path()]
        with scratch_folder() as empty:
            _git(empty, "init", "--bare")
            found = [path for path in _not_ignored(self._origin, empty) if path.exists() or path.is_symlink()]
        runs = [path.parent for path in found if all(path.with_name(n).exists() for n in _RUN_MANIFESTS)]
        left_out = {*self._left_out, *runs}
        kept = (path for path in found if left_out.isdisjoint([path, *path.parents]))
        return sorted(path.relative_to(self._origin) for path in kept)

    def _copy_folder(self, into: Path) -> None:
        files, copy = self._files(), into / "content"
        if not files:
            copy.mkdir()
        for name in files:
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(self._origin / name, copy / name, follow_symlinks=False)
            if not (copy / name).is_symlink():  # An installed package's files may be read-only.
                (copy / name).chmod((copy / name).stat().st_mode | 0o200)
        if _digest(copy, files) != self._version:
            raise InputError(f"{self._origin} has changed since this command began")

    def _fetch(self, into: Path) -> None:
        """Fetch one commit, since that brings only its ancestors. A clone would have every object."""
        (copy := into / "content").mkdir()
        _git(copy, "init", "--initial-branch=main", "--template=")
        options = ["--no-tags", "--no-write-fetch-head", "--update-shallow", "--keep", "--no-auto-gc"]
        _git(copy, "fetch", *options, str(self._origin), self._version)
        _git(copy, "reset", "--hard", self._version)
        for name, value in (("user.name", "Agent"), ("user.email", "agent@example.com")):
            _git(copy, "config", name, value)

    @model_validator(mode="after")
    def _check_combination(self) -> Self:
        if bool(self.folder) == bool(self.repository):
            raise ValueError("give either a folder or a repository")
        if bool(self.repository) != bool(self.commit) or (self.commit or "").startswith("-"):
            raise fault_at(("commit",), "a repository needs a commit, such as HEAD, and a folder has none")
        if "\0" in f"{self.folder}{self.repository}{self.commit}":
            raise ValueError("this holds a null character")
        return self


def _as_input(value: Any) -> Any:
    if isinstance(value, dict) and value.keys() & Source.model_fields.keys():
        return Source.model_validate(value)
    if isinstance(value, Source):
        return value
    return Recipe.model_validate({"text": value} if isinstance(value, str) else value)


TaskInput = Annotated[Recipe | Source, BeforeValidator(_as_input)]


def cached(key: str, fill: Callable[[Path], None]) -> Path:
    """Return the cache's folder for a key. If there is none, `fill` makes it, once and wholly."""
    made = cache_folder(CACHE).resolve() / key
    if not made.exists():
        made.parent.mkdir(0o700, parents=True, exist_ok=True)
        with FileLock(f"{made}.lock"):
            if not made.exists():
                shutil.rmtree(partial := made.with_suffix(".partial"), ignore_errors=True)
                partial.mkdir()
                fill(partial)
                partial.rename(made)
    return made


def _not_ignored(folder: Path, empty_repository: Path) -> Iterator[Path]:
    """Yield the files that the .gitignore files within a folder allow. No repository around it has a say."""
    options = [f"--git-dir={empty_repository}", "--work-tree=.", "ls-files", "-z", "--others"]
    excluded = ["--exclude-per-directory=.gitignore", *(f"--exclude={name}" for name in _NEVER_COPIED)]
    for name in filter(None, _git(folder, *options, *excluded).split("\0")):
        yield from _not_ignored(folder / name, empty_repository) if name.endswith("/") else [folder / name]


def _digest(root: Path, files: list[Path]) -> str:
    def content(path: Path) -> object:
        if path.is_symlink():
            return str(path.readlink())
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest(), path.stat().st_mode & 0o100

    return fingerprint([(str(name), content(root / name)) for name in files])


def _git(folder: Path, *arguments: str) -> str:
    """Run git without the user's settings, which could change the files or run hooks."""
    if not shutil.which("git"):
        raise InputError("a task that copies a folder or a repository needs git")
    env = {"PATH": os.environ.get("PATH", os.defpath), "GIT_CONFIG_NOSYSTEM": "1"}
    # A partial clone would fetch what it lacks, which writes to it and runs programs that it names.
    env |= {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "file" if arguments[0] == "fetch" else "none"}
    done = subprocess.run(["git", *arguments], cwd=folder, env=env, capture_output=True, check=False)
    if done.returncode:
        raise InputError(f"{folder}: git: {os.fsdecode(done.stderr).strip().removeprefix('fatal: ')}")
    return os.fsdecode(done.stdout).removesuffix("\n")
