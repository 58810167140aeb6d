import os
import signal

import psutil
import pytest

from peakbench.mcp.client import connect
from peakbench.system.cgroups import MemoryGroup, NoCgroup, memory_kills
from peakbench.system.machine import own_machine
from peakbench.system.process import KILLED_STATUS, ServerError
from peakbench.system.process_tree import MB
from peakbench.workflow.capacity import Capacity
from peakbench.workspace.workspace import Workspace
from tests.servers.support import either_way, in_loop, tiny

VERSION_1 = {
    "proc/self/cgroup": "4:memory:/box/us\n1:cpu,cpuacct:/box\n0::/",
    "sys/fs/cgroup/memory/box/us/memory.limit_in_bytes": 9223372036854771712,
    "sys/fs/cgroup/memory/box/us/memory.oom_control": "under_oom 0\noom_kill 3",
    "sys/fs/cgroup/memory/box/memory.limit_in_bytes": 200 * MB,
    "sys/fs/cgroup/memory/box/memory.usage_in_bytes": 150 * MB,
    "sys/fs/cgroup/memory/box/memory.stat": f"total_inactive_file {30 * MB}\ntotal_active_file {20 * MB}",
    "sys/fs/cgroup/cpu/cpu.cfs_quota_us": -1,
    "sys/fs/cgroup/cpu/cpu.cfs_period_us": 100000,
    "sys/fs/cgroup/cpu/box/cpu.cfs_quota_us": 50000,
    "sys/fs/cgroup/cpu/box/cpu.cfs_period_us": 100000,
}
VERSION_2 = {
    "proc/self/cgroup": "0::/box/us",
    "sys/fs/cgroup/box/us/memory.max": "max",
    "sys/fs/cgroup/box/us/cpu.max": "max 100000",
    "sys/fs/cgroup/box/memory.max": 200 * MB,
    "sys/fs/cgroup/box/memory.current": 150 * MB,
    "sys/fs/cgroup/box/memory.events": "oom 1\noom_kill 3",
    "sys/fs/cgroup/box/memory.stat": f"anon 1\ninactive_file {30 * MB}\nactive_file {20 * MB}",
    "sys/fs/cgroup/box/cpu.max": "50000 100000",
}
THROTTLED = VERSION_2 | {"sys/fs/cgroup/box/memory.max": 900 * MB, "sys/fs/cgroup/box/memory.high": 200 * MB}


@pytest.mark.parametrize("files", [VERSION_1, VERSION_2, THROTTLED])
def test_the_capacity_is_within_every_cgroup_above_us(tmp_path, files):
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{content}\n")
    machine = own_machine(tmp_path)
    assert (machine.memory_mb, machine.capacity()) == (200, Capacity.parse("cpu=0.5,memory_mb=90"))
    assert memory_kills(tmp_path) == 3


@in_loop
async def test_a_memory_group_kills_only_what_exceeds_it(tmp_path):
    try:
        group = MemoryGroup(60)
    except NoCgroup as error:
        pytest.skip(str(error))
    with group:
        async with Workspace(tmp_path, group.prefix) as workspace:
            server = await connect(tiny(), workspace)
            assert not (await server.call("spike", {"mb": 20})).is_error
            with pytest.raises(ServerError, match="SIGKILL"):
                await server.call("spike", {"mb": 120})
        assert group.kills == 1
    assert not group.path.exists()


@either_way
@in_loop
async def test_a_kill_for_memory_is_told_from_another_kill(tmp_path, sandbox):
    async with Workspace(tmp_path) as workspace:
        greedy, other = [await workspace.spawn(tiny(sandbox=sandbox), memory_limit_mb=60) for _ in range(2)]
        if not greedy.group:
            pytest.skip("no memory cgroup can be made here")
        await greedy.send(b'{"id":1,"method":"tools/call","params":{"name":"keep","arguments":{"mb":120}}}')
        assert await greedy.receive() is None
        assert "killed it for lack of memory" in str(await greedy.failure("during keep"))
        await other.send(b'{"id":1,"method":"ping"}')
        assert await other.receive()
        os.kill(psutil.Process(other.pid).children(recursive=True)[-1].pid, signal.SIGKILL)
        assert (await other.wait(), other.killed_for_memory) == (KILLED_STATUS, False)
    assert not greedy.group.path.exists()
