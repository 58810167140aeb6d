"""`peakbench prompts`"""

import json

from peakbench.cli import options


def command(
    suite: options.SuitePath = None,
    setting: options.Settings = None,
    noise: options.Noise = None,
    studies: options.Studies = False,
    capacity: options.CapacityText = None,
    limit: options.Limit = None,
    sample: options.Sample = None,
    seed: options.Seed = 0,
) -> None:
    """Print the prompts as JSON Lines, to be answered elsewhere.

    Write one line of {"id": ..., "reply": ...} for each, then give `run` the same options and --answers.
    """
    prompt_set = options.read_prompt_set(suite, setting, noise, studies, capacity, limit, sample, seed)
    for item in prompt_set.items:
        print(json.dumps(prompt_set.prompt(item)))
