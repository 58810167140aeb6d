"""What a build prints about each draft."""

from collections.abc import Iterator, Sequence
from typing import Any

from peakbench.building.batch import DraftProgress
from peakbench.building.builder import Attempt, Findings
from peakbench.workflow.model import Workflow

_MAX_RESULT_SHOWN = 240
_MAX_FILES_SHOWN = 12


def describe(progress: DraftProgress, whole_results: bool = False) -> str:
    name = progress.draft.workflow.id
    if progress.attempt:
        lines = [f"{name}:", *_attempt_lines(progress, progress.attempt, whole_results)]
        lines += [f"  FAILED: {progress.error}"] if progress.error else []
    elif progress.error:
        lines = [f"{name}: FAILED: {progress.error}"]
    elif progress.workflow:
        lines = [_measured_line(progress.workflow)]
    else:
        lines = list(_graph_lines(progress, progress.findings)) if progress.findings else []
    return "\n".join(lines)


def summary(drafts: Sequence[DraftProgress], verb: str, unreadable: int) -> str:
    failed = [progress.draft.workflow.id for progress in drafts if progress.error]
    left = sum(progress.left for progress in drafts)
    line = f"{len(drafts) - len(failed) - left} {verb}, {len(failed) + unreadable} failed, {left} left"
    judged = [found.agreed for each in drafts if (found := each.findings) and found.agreed is not None]
    if judged:
        line += f"; execution agreed with the intended graph in {sum(judged)} of {len(judged)}"
    return line + (f"\nfailed: {', '.join(failed)}" if failed and len(drafts) > 1 else "")


def as_data(progress: DraftProgress) -> dict[str, Any]:
    status = "failed" if progress.error else "left" if progress.left else "done"
    data: dict[str, Any] = {"id": progress.draft.workflow.id, "status": status, "error": progress.error}
    if attempt := progress.attempt:
        data |= {"results": attempt.results, "seconds": attempt.seconds, "check_faults": progress.faults}
    if found := progress.findings:
        data |= {name: getattr(found.recovery, name) for name in ("needs", "exclusive", "calls", "starts")}
        data |= {name: getattr(found, name) for name in ("agreed", "unintended", "unconfirmed", "unchecked")}
    return data


def _attempt_lines(progress: DraftProgress, attempt: Attempt, whole_results: bool) -> Iterator[str]:
    for step, text in attempt.results.items():
        if not whole_results:
            text = " ".join(text.split())
            text = text if len(text) <= _MAX_RESULT_SHOWN else f"{text[:_MAX_RESULT_SHOWN]}..."
        yield f"  {step} ({attempt.seconds[step]:.2f} s): {text}"
    files = [f"{path} ({'removed' if n is None else f'{n:,} B'})" for path, n in attempt.sizes.items()]
    more = [f"and {len(files) - _MAX_FILES_SHOWN} more"] if len(files) > _MAX_FILES_SHOWN else []
    yield f"  files: {', '.join(files[:_MAX_FILES_SHOWN] + more) or 'none written'}"
    for check, fault in zip(progress.draft.workflow.checks, progress.faults, strict=True):
        if not attempt.failure:
            yield f"  check FAILS: {fault}" if fault else f"  check passes: {str(check)[:100]}"


def _graph_lines(progress: DraftProgress, found: Findings) -> Iterator[str]:
    recovery = found.recovery
    verdict = {None: "", True: ", as intended", False: ", NOT AS INTENDED"}[found.agreed]
    cost = f"{recovery.calls} calls, {recovery.starts} server start{'s' * (recovery.starts != 1)}"
    yield f"{progress.draft.workflow.id}: recovered{verdict} ({cost})"
    for step, evidence in recovery.evidence.items():
        needs = ", ".join(f"{before} ({shown.kind})" for before, shown in evidence.items()) or "nothing"
        locks = f"; exclusive: {', '.join(recovery.exclusive[step])}" if step in recovery.exclusive else ""
        yield f"  {step} needs {needs}{locks}"
    for before, step in found.unintended:
        yield f"  not intended: {step} needs {before}: {recovery.evidence[step][before].detail}"
    if found.unconfirmed:
        edges = (f"{step} needs {before}" for before, step in found.unconfirmed)
        yield f"  intended, but no direct edge: {', '.join(edges)}"
    if found.unchecked and progress.draft.workflow.checks:
        yield f"  the checks still pass without: {', '.join(found.unchecked)}"
    for fault in found.small_faults:
        yield f"  left to the full size, since it fails on the small inputs: {fault}"
    if recovery.unread:
        yield f"  compared only through the steps that read it: {', '.join(recovery.unread)}"


def _measured_line(workflow: Workflow) -> str:
    steps = workflow.steps.values()
    seconds = sum(step.duration_s or 0 for step in steps)
    line = f"{workflow.id}: measured, {len(steps)} steps, {seconds:.2f} s in all"
    if sizes := [size for name in workflow.steps if (size := workflow.load(name).get("memory_mb"))]:
        line += f", the largest {max(sizes):.0f} MB"
    disturbed = sum(sample.disturbed for step in steps for sample in step.samples)
    return line + (f"; other programs disturbed {disturbed} samples" if disturbed else "")
