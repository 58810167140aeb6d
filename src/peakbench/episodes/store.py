"""The folder of `peakbench episodes`: its inputs, each play, and each reply of a model."""

from typing import Self

from peakbench.core.errors import InputError, first_few
from peakbench.core.grouping import grouped
from peakbench.core.run_folder import Manifest, RunFolder
from peakbench.core.storage import write_json
from peakbench.episodes.episode import Episode
from peakbench.episodes.record import Play
from peakbench.evaluation.manifest import AgentRecord, agent_differences, differing
from peakbench.evaluation.store import Reply

PlayKey = tuple[str, str, bool]
"""An agent's name, an episode's id, and whether the play was real."""


class EpisodesManifest(Manifest):
    """A run's inputs. The same ones resume it, and any others are refused."""

    source: str
    fingerprints: dict[str, str]
    agents: tuple[AgentRecord, ...]
    references: tuple[str, ...] = ()
    """The policies that were not named, and are played for comparison."""
    real: bool = False
    servers: dict[str, str] = {}
    """For real plays, each server's version."""
    charge_thinking: bool = False
    rules_version: int
    informed_version: int
    prompt: str | None = None
    """A fingerprint of the rules in words, where a model reads them."""

    def differences(self, new: Self) -> list[str]:
        changed = agent_differences(self.agents, new.agents)
        if names := differing(self.fingerprints, new.fingerprints):
            changed.append(f"the episodes ({first_few(names)})")
        described = {
            "real": "--real",
            "servers": "the servers",
            "charge_thinking": "--charge-thinking",
            "rules_version": "the simulator's version",
            "informed_version": "the version of informed",
        }
        changed += [words for name, words in described.items() if getattr(self, name) != getattr(new, name)]
        return changed or (["the prompt's wording"] if self.prompt != new.prompt else [])


class EpisodeRun(RunFolder[EpisodesManifest]):
    """Reads and writes a run of episodes."""

    command, manifest_type, results_name = "episodes", EpisodesManifest, "plays"

    def begin(self, manifest: EpisodesManifest, episodes: list[Episode]) -> None:
        """Starts or resumes the run. The manifest is written last, so a run that has one is whole."""
        if not self.started:
            self.journal("episodes").write(episode.to_data() for episode in episodes)
            write_json(self.manifest_path, manifest.to_data())

    def episodes(self) -> dict[str, Episode]:
        found = {episode.id: episode for episode in self.read_journal(Episode, "episodes")}
        if missing := [name for name in self.manifest().fingerprints if name not in found]:
            raise InputError(f"{self.journal('episodes').path}: episodes are missing ({first_few(missing)})")
        return found

    def plays(self) -> dict[PlayKey, Play]:
        return {(play.agent, play.episode, play.real): play for play in self.read_journal(Play)}

    def add(self, play: Play) -> None:
        self.journal().append(play.to_data())

    def replies(self) -> dict[tuple[str, str], list[Reply]]:
        """Each agent's replies in each episode, in order. A reply's `trial` is the number of its turn."""
        return grouped(self.read_journal(Reply, "replies"), lambda reply: (reply.agent, reply.key))

    def add_reply(self, reply: Reply) -> None:
        self.journal("replies").append(reply.to_data())
