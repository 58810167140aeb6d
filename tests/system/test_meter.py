"""Times are compared with what the server measured of itself, which holds on a busy machine too."""

import asyncio
import subprocess
import sys
from dataclasses import replace

import pytest
from pytest import approx

from peakbench.system.call_cost import peak_cpu
from peakbench.system.meter import TreeMeter, gpu_problem
from peakbench.system.process_tree import MB, ProcessTree, read_with_psutil
from peakbench.workflow.figures import greatest_sample, median_sample, resource_tags
from peakbench.workflow.measurement import Sample
from tests.servers.support import SERVICE, either_way, in_loop, running, tiny
from tests.support import need_program

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")


@in_loop
async def test_duration_and_cpu(tmp_path):
    async with running(tiny(), tmp_path) as server:
        own, busy = await server.measure("burn", {"cpu_s": 0.5})
        assert busy.cpu_s == approx(0.5, rel=0.1)
        assert busy.sample.duration_s == approx(own.data["duration_s"], rel=0.1)
        assert busy.sample.demand["cpu"] == approx(0.5 / own.data["duration_s"], abs=0.1)
        assert busy.sample.peak_cpu >= busy.sample.demand["cpu"]
        _, idle = await server.measure("wait", {"seconds": 0.2})
        assert idle.sample.demand["cpu"] == 0
        assert idle.sample.demand["memory_mb"] < 2
        assert resource_tags(idle.sample, idle.processes) == ("lightweight",)
        assert idle.unmeasured.get("gpu_mb") == gpu_problem()
        assert ("gpu_mb" in idle.sample.demand) == (gpu_problem() is None)


@either_way
@in_loop
async def test_a_memory_spike_is_seen_and_then_forgotten(tmp_path, sandbox):
    async with running(tiny(sandbox=sandbox), tmp_path) as server:
        for mb, seconds in [(120, 0.05), (40, 0)]:
            _, cost = await server.measure("spike", {"mb": mb, "seconds": seconds})
            assert cost.sample.demand["memory_mb"] == approx(mb, rel=0.1)
            assert cost.sample.retained_mb < 2
        _, cost = await server.measure("keep", {"mb": 30})
        assert cost.sample.retained_mb == approx(30, rel=0.1)


@either_way
@in_loop
async def test_a_child_that_has_exited_counts(tmp_path, sandbox):
    async with running(tiny(sandbox=sandbox), tmp_path) as server:
        own, cost = await server.measure("child", {"cpu_s": 0.4, "mb": 80})
    assert cost.cpu_s == approx(own.data["cpu_s"], rel=0.1)
    assert cost.sample.demand["memory_mb"] == approx(own.data["child_mb"], rel=0.1)
    assert "process-fan-out" in resource_tags(cost.sample, cost.processes)


@in_loop
async def test_a_fork_does_not_count_its_parent_twice(tmp_path):
    async with running(tiny(), tmp_path) as server:
        await server.call("keep", {"mb": 100})
        _, cost = await server.measure("fork", {"mb": 60})
    assert cost.sample.demand["memory_mb"] == approx(60, rel=0.1)


@either_way
@in_loop
async def test_the_idle_size_is_the_servers_alone(tmp_path, sandbox):
    async with running(tiny(sandbox=sandbox), tmp_path) as server:
        status = (await server.call("read", {"path": "/proc/self/status"})).data["text"]
        own_mb = int(status.split("RssAnon:")[1].split()[0]) / 1024
        assert (await server.resident())["memory_mb"] == approx(own_mb, rel=0.05)


@in_loop
async def test_disk(tmp_path):
    if subprocess.check_output([need_program("stat"), "-f", "-c", "%T", tmp_path]).strip() == b"tmpfs":
        pytest.skip("the temporary folder is in memory")
    async with running(tiny(), tmp_path) as server:
        for _ in ("new", "replaced"):
            _, cost = await server.measure("write", {"path": "out.bin", "mb": 20})
            assert cost.sample.demand["disk_mb_s"] * max(cost.sample.duration_s, 0.1) == approx(20, rel=0.1)


@in_loop
async def test_network_and_quota_units(tmp_path):
    async with running(tiny(sandbox=True, service=SERVICE), tmp_path) as server:
        await server.call("fetch", {})
        _, cost = await server.measure("fetch", {"path": "8"})
        _, quiet = await server.measure("echo", {})
    assert cost.sample.demand["network_mb_s"] * max(cost.sample.duration_s, 0.1) == approx(8, rel=0.1)
    assert (cost.sample.demand["pages"], cost.processes) == (1, 1)
    assert "pages" not in quiet.sample.demand


@in_loop
async def test_other_work_is_foreign_and_not_the_servers(tmp_path):
    async with running(tiny(), tmp_path) as server, running(tiny(), tmp_path) as other:
        await server.resident()
        work = asyncio.gather(other.call("burn", {"cpu_s": 600}), return_exceptions=True)
        _, cost = await server.measure("wait", {"seconds": 0.5})
        await other.process.stop()
        await work
    assert cost.cpu_s < 0.02
    assert cost.foreign_cpu_s > 0.2


@in_loop
async def test_pages_that_processes_share_count_once(tmp_path):
    async with running(tiny(), tmp_path) as server:
        _, cost = await server.measure("share", {"mb": 50})
    assert cost.sample.demand["memory_mb"] == approx(100, rel=0.1)


@pytest.mark.parametrize(("method", "counted_mb"), [("unreclaimable", 0), ("resident", 40)])
@in_loop
async def test_a_mapped_file_counts_only_in_resident_size(tmp_path, method, counted_mb):
    (tmp_path / "data").write_bytes(bytes(40 * MB))
    async with running(tiny(), tmp_path) as server:
        meter = TreeMeter(server.process.pid, server.process.wrappers, method=method)
        span = meter.begin()
        await server.call("map_file", {"path": "data"})
        assert meter.end(span).growth["memory_mb"] == approx(counted_mb, abs=3)


@in_loop
async def test_each_span_sees_only_the_spikes_of_its_own_time(tmp_path):
    async with running(tiny(), tmp_path) as server:
        meter = TreeMeter(server.process.pid, server.process.wrappers)
        outer, first = meter.begin(), meter.begin()
        await server.call("spike", {"mb": 80, "seconds": 0})
        meter.end(first)
        second = meter.begin()
        await server.call("spike", {"mb": 30, "seconds": 0})
        growth = [span.growth["memory_mb"] for span in (first, meter.end(second), meter.end(outer))]
    assert growth == approx([80, 30, 80], rel=0.1)


@in_loop
async def test_without_proc_the_resident_size_is_read(tmp_path):
    async with running(tiny(), tmp_path) as server:
        await server.call("keep", {"mb": 30})
        tree = server.process.pid, server.process.wrappers
        portable, exact = read_with_psutil(*tree), ProcessTree(*tree, "resident").read()
    assert (portable.memory_mb, portable.pids) == (approx(exact.memory_mb, rel=0.05), exact.pids)


@in_loop
async def test_a_relay_is_not_mistaken_for_its_server(tmp_path):
    (tmp_path / "docker").symlink_to(sys.executable)
    async with running(replace(tiny(), command=str(tmp_path / "docker")), tmp_path) as server:
        _, cost = await server.measure("echo", {})
        assert (cost.sample.demand, await server.resident()) == ({}, {})
    assert "behind docker" in cost.unmeasured["memory_mb"]


def test_peak_cpu_is_over_a_tenth_of_a_second():
    half_a_window_busy = [(step / 100, min(max(step - 20, 0), 5) / 100) for step in range(50)]
    assert peak_cpu(half_a_window_busy) == approx(0.5)
    assert peak_cpu([(0, 0), (0.02, 0.02)]) == approx(0.2)


def test_each_figure_has_its_own_median():
    samples = [Sample(duration_s=d, demand={"cpu": c}) for d, c in [(1, 0.9), (2, 0.1), (9, 0.5)]]
    assert median_sample(samples) == Sample(duration_s=2, demand={"cpu": 0.5})
    assert greatest_sample(samples) == Sample(duration_s=9, demand={"cpu": 0.9})


@pytest.mark.parametrize(
    ("demand", "tags"),
    [
        ({}, ()),
        ({"cpu": 0.2, "memory_mb": 99, "network_mb_s": 0.4, "disk_mb_s": 4}, ("lightweight",)),
        ({"cpu": 0.25, "memory_mb": 100}, ("memory-heavy", "cpu-heavy")),
        ({"network_mb_s": 0.5, "disk_mb_s": 5}, ("network-heavy", "disk-io-heavy")),
    ],
)
def test_tags(demand, tags):
    assert resource_tags(Sample(duration_s=2, demand=demand)) == tags
