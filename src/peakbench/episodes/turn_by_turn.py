"""Lets a player who has no API take one turn at a time, in a stored run."""

from pathlib import Path

from peakbench.core.errors import InputError, suggestion
from peakbench.core.storage import fingerprint, sole_writer
from peakbench.episodes.conversation import RULES, TOOL, Conversation
from peakbench.episodes.metrics import time_limit_ms
from peakbench.episodes.policies import INFORMED
from peakbench.episodes.simulated import RULES_VERSION
from peakbench.episodes.store import EpisodeRun
from peakbench.evaluation.store import Reply


def take_turn(
    folder: Path, episode_id: str | None, player: str | None, text: str | None
) -> tuple[str, Conversation]:
    """Replays the player's stored answers, then stores and plays `text`. Returns the episode's id and state.

    With no episode named, it is the first that the player has not finished.
    """
    run = EpisodeRun(folder)
    manifest, plays = run.manifest(), run.plays()
    players = [agent.name for agent in manifest.agents if agent.kind == "answers"]
    if not players:
        raise InputError(f"{folder}: this run has no player; start one with `episodes --player NAME`")
    if (player := player or (players[0] if len(players) == 1 else "")) not in players:
        raise InputError(f"{folder}: say who plays, with --player{suggestion(player, players)}")
    if (manifest.rules_version, manifest.prompt) != (RULES_VERSION, fingerprint([RULES, TOOL])):
        raise InputError(f"{folder}: this run began under other rules; it can be reported, but not played")
    unplayed = (name for name in manifest.fingerprints if (player, name, False) not in plays)
    episode_id = episode_id or next(unplayed, list(manifest.fingerprints)[-1])
    if episode_id not in manifest.fingerprints:
        raise InputError(f"unknown episode {episode_id!r}{suggestion(episode_id, manifest.fingerprints)}")
    if not (informed := plays.get((INFORMED, episode_id, False))):
        raise InputError(f"{folder}: the run was interrupted; repeat the `episodes` command first")
    with sole_writer(folder, f"turn-{fingerprint([player, episode_id])}"):
        conversation = Conversation(run.episodes()[episode_id], time_limit_ms(informed), False)
        for reply in run.replies().get((player, episode_id), ()):
            conversation.answer(reply)
        if text is not None:
            if conversation.play:
                raise InputError(f"{episode_id} has ended, and takes no more answers")
            reply = Reply(agent=player, key=episode_id, trial=conversation.observer.turn, text=text)
            run.add_reply(reply)
            conversation.answer(reply)
        if conversation.play and (player, episode_id, False) not in plays:
            run.add(conversation.play.model_copy(update={"agent": player}))
    return episode_id, conversation
