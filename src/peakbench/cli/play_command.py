"""`peakbench play`"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from peakbench.cli import output
from peakbench.core.errors import InputError, command_line

Option = typer.Option


def command(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A run that `episodes --player NAME` began.")],
    episode: Annotated[
        str | None, typer.Argument(metavar="EPISODE", help="Its id. Default: the first that is unfinished.")
    ] = None,
    answer: Annotated[str | None, Option(metavar="TEXT", help="This turn's answer, as JSON.")] = None,
    answers: Annotated[
        Path | None, Option(metavar="FILE", help="This turn's answer, from a file; - is standard input.")
    ] = None,
    player: Annotated[str | None, Option(metavar="NAME", help="Who plays, if the run has several.")] = None,
) -> None:
    """Take one turn of an episode, for a model that has no API.

    With no answer, it prints the rules and every turn so far. With one, it prints the next state.
    """
    from peakbench.core.documents import read_text
    from peakbench.episodes.turn_by_turn import take_turn

    if answers and answer is not None:
        raise InputError("give one of --answer and --answers")
    if answers:
        answer = sys.stdin.read() if answers == Path("-") else read_text(answers)
    name, conversation = take_turn(folder, episode, player, answer)
    messages, play = conversation.observer.messages, conversation.play
    if answer is None:
        output.say("\n\n".join([f"Episode {name}", *(one["content"] for one in messages)]), sys.stdout)
    elif not play:
        output.say(messages[-1]["content"], sys.stdout)
    if play:
        told = f"The episode {name} has ended: {play.ending} at {play.end_ms / 1000:g} s."
        output.say(f"{told} For the scores: {command_line('report', folder)}", sys.stdout)
