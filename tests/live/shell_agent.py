"""A tiny coding agent: it offers the model a shell, and runs all of a reply's commands at once."""

import json
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from urllib.request import Request, urlopen


def run(call):
    command = json.loads(call["function"]["arguments"])["command"]
    done = subprocess.run(["bash", "-c", command], capture_output=True, text=True, check=False)
    return {"role": "tool", "tool_call_id": call["id"], "content": done.stdout + done.stderr}


messages = [{"role": "user", "content": os.environ["PEAKBENCH_TASK"]}]
body = {"model": "any", "messages": messages, "tools": [{"type": "function", "function": {"name": "bash"}}]}
while True:
    url = os.environ["OPENAI_BASE_URL"] + "/chat/completions"
    with urlopen(Request(url, json.dumps(body).encode(), {"Content-Type": "application/json"})) as response:
        messages.append(said := json.load(response)["choices"][0]["message"])
    if not said.get("tool_calls"):
        print(said["content"])
        break
    messages += ThreadPoolExecutor().map(run, said["tool_calls"])
