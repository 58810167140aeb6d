"""The machine's capacity, and the trace."""

import pytest

from peakbench.core.errors import InputError
from peakbench.system.machine import own_machine
from peakbench.system.process_tree import MB
from peakbench.traces import Call, Load, TraceWriter, read_trace
from peakbench.workflow.capacity import Capacity

VERSION_1 = {
    "proc/self/cgroup": "4:memory:/box/us\n1:cpu,cpuacct:/box\n0::/\n",
    "sys/fs/cgroup/memory/box/us/memory.limit_in_bytes": 9223372036854771712,
    "sys/fs/cgroup/memory/box/memory.limit_in_bytes": 200 * MB,
    "sys/fs/cgroup/memory/box/memory.usage_in_bytes": 150 * MB,
    "sys/fs/cgroup/memory/box/memory.stat": f"total_inactive_file {30 * MB}\ntotal_active_file {20 * MB}",
    "sys/fs/cgroup/cpu/cpu.cfs_quota_us": -1,
    "sys/fs/cgroup/cpu/box/cpu.cfs_quota_us": 50000,
    "sys/fs/cgroup/cpu/box/cpu.cfs_period_us": 100000,
}
VERSION_2 = {
    "proc/self/cgroup": "0::/box/us\n",
    "sys/fs/cgroup/box/us/memory.max": "max",
    "sys/fs/cgroup/box/us/cpu.max": "max 100000",
    "sys/fs/cgroup/box/memory.max": 200 * MB,
    "sys/fs/cgroup/box/memory.current": 150 * MB,
    "sys/fs/cgroup/box/memory.stat": f"anon 1\ninactive_file {30 * MB}\nactive_file {20 * MB}",
    "sys/fs/cgroup/box/cpu.max": "50000 100000",
}


@pytest.mark.parametrize("files", [VERSION_1, VERSION_2])
def test_the_capacity_is_within_every_cgroup_above_us(tmp_path, files):
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{content}\n")
    machine = own_machine(tmp_path)
    assert (machine.memory_mb, machine.capacity()) == (200, Capacity.parse("cpu=0.5,memory_mb=90"))


def test_a_trace_that_was_cut_short_or_has_new_fields_can_be_read(tmp_path):
    with TraceWriter(path := tmp_path / "t", "gate", Capacity.parse("api=2/1s")) as writer:
        writer.write(Call("1", "s", "t", 0))
        writer.write(call := Call("1", "s", "t", 0, start_s=1))
    with path.open("a") as file:
        file.write('{"type": "new"}\n{"type": "load", "at_s": 1, "used": {}, "new": 1}\n{"type": "ca')
    trace = read_trace(path)
    assert (trace.calls, trace.loads, trace.summary) == ((call,), (Load(1, {}),), None)
    assert (trace.peak("cpu"), str(trace.capacity)) == (None, "api=2/1s")
    with pytest.raises(FileExistsError):
        TraceWriter(path, "gate", Capacity())
    path.write_text(path.read_text().replace('"format":1', '"format":2'))
    with pytest.raises(InputError, match="upgrade peakbench"):
        read_trace(path)
