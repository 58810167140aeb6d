"""Drafts whose graph is recovered on small inputs, and whose figures come from the full ones."""

import asyncio

import pytest

from peakbench.building import timing
from peakbench.building.batch import Batch, DraftProgress
from peakbench.building.builder import Builder
from peakbench.building.drafts import BuildCache, make_draft
from peakbench.core.documents import validate
from peakbench.core.errors import InputError
from peakbench.workflow.inputs import Recipe
from peakbench.workflow.model import Workflow
from peakbench.workspace.inputs import make_inputs
from tests.building.planting import SPECS, step

LOG = {"kind": "log", "size": 20_000, "small_size": 10}
DRAFT = {
    "inputs": {"app.log": LOG},
    "steps": {
        "first": step("copy", source="app.log", target="a.log"),
        "second": step("copy", source="a.log", target="b.log"),
        "idle": step("write", path="c.txt", text="unchecked"),
    },
    "checks": [{"file": "b.log", "min_bytes": 500_000}],
}


def build(folder, stage="measure", **changes):
    progress = DraftProgress(make_draft(Workflow.model_validate(DRAFT | changes), SPECS.__getitem__, "draft"))
    batch = Batch(Builder(cache=BuildCache(folder / "cache")), lambda _: None, out=folder / "suite")
    asyncio.run(batch.run(stage, [progress]))
    return progress


def test_a_small_size_leaves_the_bytes_alone(tmp_path):
    make_inputs(
        {"a.log": Recipe(kind="log", size=9, small_size=2), "b.log": Recipe(kind="log", size=9)}, tmp_path
    )
    assert (tmp_path / "a.log").read_bytes() == (tmp_path / "b.log").read_bytes()


@pytest.mark.parametrize("fields", [{"small_size": 20_001}, {"small_size": 1, "facts": ["a", "b"]}])
def test_a_small_size_must_fit(fields):
    with pytest.raises(InputError, match="small_size: it must lie between"):
        validate(Recipe, LOG | fields, "draft")


@pytest.mark.slow
def test_recovery_never_runs_the_full_size(tmp_path):
    found = build(tmp_path, "recover", inputs={"app.log": LOG | {"size": 5_000_000}}).findings
    assert found.recovery.needs == {"first": (), "second": ("first",), "idle": ()}
    assert found.unchecked == ["idle"]
    assert "fewer than 500000" in found.small_faults[0]
    assert max(file.stat().st_size for file in (tmp_path / "cache" / "files").iterdir()) < 1000


@pytest.mark.slow
def test_figures_come_from_the_full_size_and_large_states_are_not_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(timing, "MAX_KEPT_BYTES", 1000)
    built = build(tmp_path).workflow
    assert built.provenance.recovered_on_small_inputs and built.provenance.parallel_run_passed
    assert 0.8 < built.steps["first"].input_mb == built.steps["second"].input_mb < 1
    assert built.steps["idle"].input_mb == 0
    assert max(file.stat().st_size for file in (tmp_path / "cache" / "files").iterdir()) < 1000
    assert build(tmp_path, task="Other words.").workflow.steps == built.steps
    refused = build(tmp_path, checks=[{"file": "b.log", "min_bytes": 5_000_000}])
    assert "a check fails: b.log: 920304 bytes" in refused.error


@pytest.mark.slow
def test_a_race_that_only_the_full_size_shows_refuses_the_draft(tmp_path):
    steps = {name: step("work_through", path="app.log") for name in "ab"}
    error = build(tmp_path, steps=steps, checks=[]).error
    assert "in parallel on the full inputs" in error and "busy" in error
    locked = {name: call | {"exclusive": ["log"]} for name, call in steps.items()}
    assert build(tmp_path, steps=locked, checks=[]).workflow.provenance.parallel_run_passed
