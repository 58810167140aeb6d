"""How to start or reach a server."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from peakbench.core.secrets import former_variables_identity, is_secret
from peakbench.system.sandbox import sandbox_problem

WORKSPACE = "${workspace}"


@dataclass(frozen=True)
class ServiceSpec:
    """A program that servers talk to on loopback. One runs in each workspace, and it is never measured.

    Once it listens it prints a JSON line, which may hold its `url` and its `quotas`. To the line "count" it
    answers with a JSON line of the quota units used, by resource; "take" does the same and then resets them.
    """

    name: str
    command: str
    args: tuple[str, ...] = ()
    env: Mapping[str, str] = field(default_factory=dict, repr=False)


@dataclass(frozen=True)
class ServerSpec:
    """A local server has a `command`, a remote one a `url`.

    `${workspace}` in the command, arguments, variables and `cwd` stands for the workspace's folder.
    """

    name: str
    command: str | None = None
    args: tuple[str, ...] = field(default=(), repr=False)
    env: Mapping[str, str] = field(default_factory=dict, repr=False)
    """Added to the few variables that every server inherits."""
    cwd: str = WORKSPACE
    url: str | None = field(default=None, repr=False)
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    description: str = ""
    identity: str = ""
    """Stands for the server in cache keys, such as "mcp-server-git==1.2". No secrets, no local paths."""
    former_identity: str = ""
    """Its identity in release 0.1.0, if that may differ. Only for resuming what that release stored."""
    stateful: bool = True
    """Whether it may hold state in memory or in open files, so that restoring files is not enough."""
    sandbox: bool = False
    """Whether it gets its own HOME and, where bubblewrap works, a read-only system and only loopback."""
    readable: tuple[Path, ...] = ()
    """Folders that it must see in the sandbox even if they lie under /tmp, such as its environment."""
    home_links: Mapping[str, Path] = field(default_factory=dict)
    """Links to make in its own HOME, by relative path: for a model that it would otherwise download."""
    service: ServiceSpec | None = None
    """Servers whose services have the same name share one."""
    startup_timeout_s: float = 60
    exclusive: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """Lock names, by a tool's name or a pattern. The gate never overlaps calls that share a lock."""
    handshake: bool = False
    """Whether to open with `initialize`, without first probing for the stateless revision of MCP."""
    answers: Mapping[str, Any] = field(default_factory=dict, repr=False)
    """By field name, what to answer when a tool asks its user for input while nobody is there."""

    @property
    def remote(self) -> bool:
        return self.url is not None

    @property
    def confined(self) -> bool:
        """Whether it really runs in the sandbox on this machine."""
        return self.sandbox and not self.remote and sandbox_problem() is None

    @property
    def identities(self) -> tuple[str, str]:
        """The two identities under which its builds and profiles are looked for: today's, and an older one.

        The second is that of release 0.1.0, unless that took one of its settings for a secret and ignored it.
        """
        ignored = self.env.keys() - dict(former_variables_identity(self.env))
        is_complete = self.former_identity and all(is_secret(name, self.env[name]) for name in ignored)
        return self.identity, self.former_identity if is_complete else self.identity
