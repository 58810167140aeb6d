import pytest

from peakbench.system.server_spec import ServerSpec
from peakbench.workflow.model import Workflow
from peakbench.workspace.disclosure import disclosure

WORKFLOW = Workflow.model_validate({"steps": {"ask": {"server": "db", "tool": "query"}}})


@pytest.mark.parametrize(
    ("args", "shown"),
    [
        (("--api-key", "hush", "--max-tokens", "5"), "--api-key ... --max-tokens 5"),
        (("--token=hush", "-e", "DB_PASSWORD=hush"), "--token=... -e DB_PASSWORD=..."),
        (("--header=Authorization: Bearer hush",), "--header=Authorization:..."),
        (("postgres://me:hush@localhost/shop",), "postgres://me:...@localhost/shop"),
        (("http://localhost/?key=hush",), "'http://localhost/?key=...'"),
    ],
)
def test_a_servers_command_is_shown_with_its_settings_and_without_its_secrets(args, shown):
    assert f"db: serve {shown} (NOT sandboxed" in disclosure(
        WORKFLOW, {"db": ServerSpec("db", "serve", args)}
    )
