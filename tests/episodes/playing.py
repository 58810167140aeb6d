"""Small episodes, and curves of invented figures to draw larger ones from."""

import json
import random

from peakbench.episodes.episode import Episode
from peakbench.episodes.informed import play_informed
from peakbench.episodes.metrics import time_limit_ms
from peakbench.episodes.policies import new_policy
from peakbench.episodes.simulated import simulate
from peakbench.workflow.profiles import Profiles

TWO_REPORTS = """\
format: 1
id: two-reports
capacity: cpu=2,memory_mb=1000
failure_cost_s: 10
arrivals:
  - at_s: 0
    workflow:
      steps:
        a: {tool: convert, input_mb: 6, duration_s: 2, demand: {cpu: 1, memory_mb: 600}}
        b: {tool: convert, input_mb: 6, duration_s: 2, demand: {cpu: 1, memory_mb: 600}}
"""


def step(duration_s=1, cpu=0, memory_mb=0, api=0, **more):
    demand = {"cpu": cpu, "memory_mb": memory_mb, **({"api": api} if api else {})}
    return {"tool": "work", "duration_s": duration_s, "demand": demand, **more}


def episode_of(*workflows, capacity="cpu=2,memory_mb=1000", at_s=(), **more):
    times = [*at_s, *[0] * len(workflows)]
    arrivals = [
        {"at_s": at, "workflow": {"steps": steps}} for at, steps in zip(times, workflows, strict=False)
    ]
    return Episode(capacity=capacity, arrivals=arrivals, **more)


def play(episode, policy, **settings):
    decide = new_policy(policy) if isinstance(policy, str) else policy
    return simulate(episode, decide, time_limit_ms(play_informed(episode)), **settings)


def scripted(*answers):
    """A scheduler that gives these answers in turn, and then starts nothing. It keeps what it was shown."""
    left = iter(answers)

    def decide(state):
        decide.states.append(json.loads(json.dumps(state)))
        return next(left, {})

    decide.states = []
    return decide


def times(played):
    """Each attempt as: the step, when it was started, sent and ended, in seconds, and its outcome."""
    return [
        (one.call.partition("/")[2], one.started / 1000, one.sent / 1000, one.ended / 1000, one.outcome)
        for one in played.attempts
    ]


def invented_curves(tools=12):
    chance, servers = random.Random(0), {}
    for number in range(tools):
        seconds, memory, keeps = chance.uniform(1, 3), chance.uniform(20, 800), chance.choice([0, 0.3, 0.9])

        def sample(share, seconds=seconds, memory=memory, keeps=keeps):
            peak = (20 + memory * share) * chance.uniform(0.97, 1.03)
            duration_s = (0.05 + seconds * share) * chance.uniform(0.9, 1.1)
            return {
                "duration_s": duration_s,
                "demand": {"cpu": 1, "memory_mb": peak},
                "retained_mb": peak * keeps,
            }

        inputs = [
            {
                "size": size,
                "input_mb": size,
                "arguments": {"path": "${workspace}/in.log"},
                "inputs": {"in.log": {"kind": "log", "size": size}},
                **{kind: [sample(size / 16) for _ in range(3)] for kind in ("cold", "warm")},
            }
            for size in (1, 2, 4, 8, 16)
        ]
        servers[f"server{number}"] = {
            "resident": {"memory_mb": chance.uniform(20, 100)},
            "startup_s": chance.uniform(0.3, 1.2),
            "tools": {f"tool{number}": {"inputs": inputs}},
        }
    return Profiles(servers=servers)
