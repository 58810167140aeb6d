"""Serves the daemon's status as Prometheus metrics."""

from collections import Counter
from collections.abc import Iterator

from prometheus_client import CollectorRegistry, Metric, start_http_server
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from peakbench.daemon.status import read_status
from peakbench.workflow.capacity import Capacity


class StatusCollector(Collector):
    """Asks the daemon at each scrape."""

    def collect(self) -> Iterator[Metric]:
        status, memory = read_status(), Counter[str]()
        for server in status["servers"]:
            memory[server["name"]] += server["memory_mb"] or 0
        waits = [call["seconds"] for call in status["waiting"]]
        yield GaugeMetricFamily("peakbench_daemon_up", "Whether a daemon runs.", status["pid"] is not None)
        yield GaugeMetricFamily("peakbench_longest_wait_seconds", "The oldest wait.", max(waits, default=0))
        for name, meaning, label, values in (
            ("budget", "The limits in force.", "resource", Capacity.parse(status["capacity"]).limits),
            ("used", "What was last measured.", "resource", status["used"]),
            (
                "calls",
                "Open calls.",
                "state",
                {state: len(status[state]) for state in ("running", "waiting")},
            ),
            ("server_memory_mb", "The memory of wrapped servers.", "server", memory),
        ):
            family = GaugeMetricFamily(f"peakbench_{name}", meaning, labels=[label])
            for key, value in values.items():
                family.add_metric([key], value)
            yield family


def serve_metrics(port: int) -> int:
    """Serve /metrics on loopback from a thread, and return the port."""
    registry = CollectorRegistry()
    registry.register(StatusCollector())
    return start_http_server(port, "127.0.0.1", registry)[0].server_port
