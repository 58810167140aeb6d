"""Runs a real coding agent against the scripted model: coding_agents.py CALLS SHELL_COMMANDS COMMAND...

The model makes the calls whether or not their tools are on offer, and then runs the shell commands.
This prints the model's last request.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

from peakbench.live.scripted.model import ScriptedModel
from peakbench.workflow.model import Workflow
from tests.live.scripted_server import ScriptedServer


def main(calls, shell_commands, *command):
    steps = {
        f"command{number}": {"tool": "shell", "arguments": {"command": text}}
        for number, text in enumerate(json.loads(shell_commands))
    }
    faults = [f"call={tool}:{json.dumps({'label': tool})}" for tool in json.loads(calls)]
    project = Path(os.environ.pop("PROJECT"))
    with ScriptedServer(ScriptedModel(Workflow.model_validate({"steps": steps}), project, faults)) as model:
        env = os.environ | {"ANTHROPIC_BASE_URL": model.root, "GOOGLE_GEMINI_BASE_URL": model.root}
        words = [word.replace("MODEL_URL", model.url) for word in command]
        options = {"stdin": subprocess.DEVNULL, "stdout": sys.stderr, "cwd": project}
        subprocess.run(words, env=env, check=True, timeout=200, **options)
    print(json.dumps([request.body for request in model.requests if request.body.get("tools")][-1]))


if __name__ == "__main__":
    main(*sys.argv[1:])
