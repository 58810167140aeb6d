"""What a build prints about each draft."""

from collections.abc import Iterator, Sequence
from typing import Any

from peakbench.building.batch import DraftProgress
from peakbench.building.builder import Attempt, Findings
from peakbench.workflow.graph import Edge
from peakbench.workflow.model import Workflow

_BRIEF = 240
_MOST_FILES = 12


def describe(job: DraftProgress, whole_results: bool = False) -> str:
    name = job.draft.workflow.id
    if job.attempt:
        lines = [f"{name}:", *_attempt_lines(job, job.attempt, whole_results)]
        lines += [f"  FAILED: {job.error}"] if job.error else []
    elif job.error:
        lines = [f"{name}: FAILED: {job.error}"]
    elif job.workflow:
        lines = [_measured_line(job.workflow)]
    else:
        lines = list(_graph_lines(job, job.findings)) if job.findings else []
    return "\n".join(lines)


def summary(jobs: Sequence[DraftProgress], verb: str, unreadable: int) -> str:
    failed = [job.draft.workflow.id for job in jobs if job.error]
    left = sum(job.left for job in jobs)
    line = f"{len(jobs) - len(failed) - left} {verb}, {len(failed) + unreadable} failed, {left} left"
    judged = [job.findings.agreed for job in jobs if job.findings and job.findings.agreed is not None]
    if judged:
        line += f"; execution agreed with the intended graph in {sum(judged)} of {len(judged)}"
    return line + (f"\nfailed: {', '.join(failed)}" if failed and len(jobs) > 1 else "")


def as_data(job: DraftProgress) -> dict[str, Any]:
    status = "failed" if job.error else "left" if job.left else "done"
    data: dict[str, Any] = {"id": job.draft.workflow.id, "status": status, "error": job.error}
    if job.attempt:
        data |= {"results": job.attempt.results, "seconds": job.attempt.seconds, "check_faults": job.faults}
    if found := job.findings:
        data |= {"needs": found.recovery.needs, "exclusive": found.recovery.exclusive, "agreed": found.agreed}
        data |= {
            "unintended": found.unintended,
            "unconfirmed": found.unconfirmed,
            "unchecked": found.unchecked,
        }
        data |= {"calls": found.recovery.calls, "starts": found.recovery.starts}
    return data


def _attempt_lines(job: DraftProgress, attempt: Attempt, whole_results: bool) -> Iterator[str]:
    for step, text in attempt.results.items():
        if not whole_results:
            text = " ".join(text.split())
            text = text if len(text) <= _BRIEF else f"{text[:_BRIEF]}..."
        yield f"  {step} ({attempt.seconds[step]:.2f} s): {text}"
    files = [f"{path} ({'removed' if n is None else f'{n:,} B'})" for path, n in attempt.sizes.items()]
    more = [f"and {len(files) - _MOST_FILES} more"] if len(files) > _MOST_FILES else []
    yield f"  files: {', '.join(files[:_MOST_FILES] + more) or 'none written'}"
    for check, fault in zip(job.draft.workflow.checks, job.faults, strict=True):
        if not attempt.failure:
            yield f"  check FAILS: {fault}" if fault else f"  check passes: {str(check)[:100]}"


def _graph_lines(job: DraftProgress, found: Findings) -> Iterator[str]:
    recovery = found.recovery
    verdict = {None: "", True: ", as intended", False: ", NOT AS INTENDED"}[found.agreed]
    cost = f"{recovery.calls} calls, {recovery.starts} server start{'s' * (recovery.starts != 1)}"
    yield f"{job.draft.workflow.id}: recovered{verdict} ({cost})"
    for step, evidence in recovery.evidence.items():
        needs = ", ".join(f"{before} ({shown.kind})" for before, shown in evidence.items()) or "nothing"
        locks = f"; exclusive: {', '.join(recovery.exclusive[step])}" if step in recovery.exclusive else ""
        yield f"  {step} needs {needs}{locks}"
    for before, step in found.unintended:
        yield f"  not intended: {step} needs {before}: {recovery.evidence[step][before].detail}"
    if found.unconfirmed:
        yield f"  intended, but no direct edge: {_edges(found.unconfirmed)}"
    if found.unchecked and job.draft.workflow.checks:
        yield f"  the checks still pass without: {', '.join(found.unchecked)}"
    if recovery.unread:
        yield f"  compared only through the steps that read it: {', '.join(recovery.unread)}"


def _edges(edges: Sequence[Edge]) -> str:
    return ", ".join(f"{step} needs {before}" for before, step in edges)


def _measured_line(workflow: Workflow) -> str:
    steps = workflow.steps.values()
    seconds = sum(step.duration_s or 0 for step in steps)
    line = f"{workflow.id}: measured, {len(steps)} steps, {seconds:.2f} s in all"
    if sizes := [size for name in workflow.steps if (size := workflow.load(name).get("memory_mb"))]:
        line += f", the largest {max(sizes):.0f} MB"
    disturbed = sum(sample.disturbed for step in steps for sample in step.samples)
    return line + (f"; other programs disturbed {disturbed} samples" if disturbed else "")
