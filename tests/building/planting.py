"""Drafts for the planted server."""

import asyncio
import json
import sys
from pathlib import Path

from peakbench.building.builder import Builder
from peakbench.building.drafts import make_draft
from peakbench.building.recovery import Recovery
from peakbench.system.server_spec import ServerSpec
from peakbench.workflow.model import Workflow

LAUNCH = ["-S", "-E", str(Path(__file__).with_name("planted_server.py"))]
KEY = "sk-0123456789abcdef"
_OWN = {"sandbox": True, "readable": (Path(__file__).parent, Path(sys.prefix))}
SPECS = {
    "files": ServerSpec("files", sys.executable, tuple(LAUNCH), stateful=False, **_OWN),
    "other": ServerSpec("other", sys.executable, tuple(LAUNCH), stateful=False, **_OWN),
    "mind": ServerSpec("mind", sys.executable, tuple(LAUNCH), **_OWN),
    "threads": ServerSpec("threads", sys.executable, (*LAUNCH, "--threads"), **_OWN),
}


def step(tool, server="files", **arguments):
    return {"server": server, "tool": tool, "arguments": arguments}


def findings(steps, **fields):
    workflow = Workflow.model_validate({"steps": steps, **fields})
    builder, draft = Builder(), make_draft(workflow, SPECS.__getitem__, "draft")
    return builder.findings(draft, asyncio.run(builder.result("recover", draft, Recovery)))


def edges(found):
    """Each edge, written first>second, with the kind of its evidence."""
    evidence = found.recovery.evidence
    return {f"{before}>{name}": shown.kind for name in evidence for before, shown in evidence[name].items()}


def write_config(folder):
    """A user's own file, which declares nothing about its server. Calls are logged in calls.log."""
    env = {"API_KEY": KEY, "CALL_LOG": str(folder / "calls.log")}
    path = folder / "mcp.json"
    path.write_text(
        json.dumps({"mcpServers": {"files": {"command": sys.executable, "args": LAUNCH, "env": env}}})
    )
    return path
