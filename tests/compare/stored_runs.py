"""A live run's folder, written without running anything."""

from peakbench.live.relay.accounting import Cost, Exchange, Traffic
from peakbench.live.store import LiveManifest, LiveRun
from peakbench.live.trial import Audit, Finding, Interruption, Trial, TrialKey
from peakbench.traces import Call, Load, TraceWriter
from peakbench.workflow.capacity import Capacity

CAPACITY = Capacity.parse("memory_mb=300")
EXCHANGES = (
    Exchange(api="chat", start_s=0, end_s=0.5, agent=0),
    Exchange(api="chat", start_s=2, end_s=2.5, agent=1),
)


def store_run(folder, text="report", **conditions):
    """`text` stands wherever a user or a model can put some."""
    run = LiveRun(folder)
    run.begin(LiveManifest(format=1, conditions=conditions))
    with TraceWriter(folder / "made.jsonl", "gate", CAPACITY) as writer:
        writer.write(Call("1", "files", text, 0.5, 0.5, 0.5, 2, "ok"))
        writer.write(Load(1, {"memory_mb": 450}))
        writer.finish()

    def add(passed, usd, findings=(), interruption=None, **slot):
        trial = Trial(
            slot=TrialKey(**{"task": text, "model": "m", "harness": text} | slot),
            passed=passed,
            error="the provider was down" if passed is None else None,
            ending="stopped",
            final_word=text,
            seconds=3,
            exchanges=EXCHANGES,
            traffic=Traffic.of(EXCHANGES),
            cost=Cost(total_usd=usd, known_usd=usd or 0),
            capacity=CAPACITY,
            audit=Audit(findings=findings, unknown=("early-call",)),
            interruption=interruption,
        )
        run.add(trial, writer.path.read_text(), "")

    add(None, 0.25)
    add(True, 1)
    add(False, 0.75, [Finding(kind="overload", detail=text, call="1")], repeat=2)
    add(True, None, admission=True)
    add(True, 2, interruption=Interruption(at_s=2, calls_before=1, calls_repeated=0), interrupt=True)
    return folder
