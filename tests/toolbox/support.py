import asyncio
from contextlib import contextmanager

from peakbench.core.documents import validate
from peakbench.mcp.client import connect
from peakbench.workflow.inputs import Input
from peakbench.workspace.inputs import make_inputs
from peakbench.workspace.workspace import Workspace
from tests.catalogue.installed import installed_server


class Caller:
    def __init__(self, run, workspace, server):
        self.run, self.workspace, self.server = run, workspace, server

    def __call__(self, tool, **arguments):
        """The result's data. Afterwards, `units` holds what the call drew on a quota."""
        result = self.run(self.server.call(tool, arguments))
        assert not result.is_error, result.text
        self.units = self.run(self.workspace.take_usage())
        return result.data

    def failure(self, tool, **arguments):
        result = self.run(self.server.call(tool, arguments))
        assert result.is_error
        return result.text


@contextmanager
def using(name, folder, inputs=None):
    """The installed server, started as the catalogue starts it."""
    spec = installed_server(name)
    make_inputs(validate(dict[str, Input], inputs or {}, "inputs"), folder)
    with asyncio.Runner() as runner:
        workspace = Workspace(folder)
        try:
            yield Caller(runner.run, workspace, runner.run(connect(spec, workspace)))
        finally:
            runner.run(workspace.close())
