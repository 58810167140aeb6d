import json

import pytest

from peakbench.core.errors import InputError
from peakbench.importers.files import import_files
from peakbench.importers.result import orderless_ids
from peakbench.scheduling.optimum import find_optimum
from peakbench.scheduling.problem import Problem
from tests.importers.samples import PSPLIB, TOOLS, TRIP, import_one, row, save, trace


def test_psplib_gives_its_real_jobs_and_the_resources_in_use(tmp_path):
    workflow = import_one(tmp_path, PSPLIB)
    second, _, _ = workflow.steps
    assert [(s.arguments["job"], s.needs, s.duration_s, s.demand) for s in workflow.steps.values()] == [
        (2, (), 3, {"r1": 2}),
        (3, (), 4, {"r1": 2, "r2": 1}),
        (4, (second,), 2, {"r2": 5}),
    ]
    assert str(workflow.capacity) == "r1=3,r2=6"
    assert find_optimum(Problem.of(workflow, workflow.capacity)).latency == 7000


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("RESOURCEAVAILABILITIES:", "", "cut short"),
        ("  R 1  R 2  R 3\n    3", "  R 1  R 2  N 1\n    3", "non-renewable"),
        ("  2      1     3       2    0    0", "  2      1     3       2    0", "job 2 must have a duration"),
        ("   3        1          1           5\n", "", "every job once"),
        ("1           4\n", "1           9\n", "job 2 must list 1 successors"),
        ("   4        1          1           5", "   4        1          1           2", "a cycle"),
    ],
)
def test_a_damaged_psplib_file_is_refused(tmp_path, old, new, cause):
    with pytest.raises(InputError, match=f"sample.txt: .*{cause}"):
        import_one(tmp_path, PSPLIB.replace(old, new))


def test_psplib_with_several_modes_is_refused(tmp_path):
    text = PSPLIB.replace("   2        1   ", "   2        2   ").replace("  3      1 ", "2 9 1 0 0\n3 1 ")
    with pytest.raises(InputError, match="several modes"):
        import_one(tmp_path, text)


def test_a_trace_is_joined_on_id_and_what_it_lacks_stays_absent(tmp_path):
    workflow = import_one(tmp_path, trace())
    assert [(s.tool, s.needs, s.duration_s, s.demand) for s in workflow.steps.values()] == [
        ("cut", (), 1.5, {"cpu": 0.5}),
        ("align", ("cut",), 2, {"cpu": 2.5, "memory_mb": 3}),
        ("align", ("cut",), 0, {}),
    ]
    assert "2 of 3" in workflow.provenance.unmeasured["memory_mb"]
    assert not workflow.capacity


def test_a_trace_that_was_never_run_is_for_planning_only(tmp_path):
    data = trace()
    del data["workflow"]["execution"]
    assert not import_one(tmp_path, data).timed


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda tasks, runs: runs.pop(), "'cut_ID01' must be in both"),
        (lambda tasks, runs: runs.append(runs[0]), "'align_3' is repeated"),
        (lambda tasks, runs: runs[0].update(runtimeInSeconds=-1), "tasks.0.runtimeInSeconds"),
        (lambda tasks, runs: tasks[0].update(parents=["ghost"]), "unknown task 'ghost'"),
        (lambda tasks, runs: tasks[0].update(parents=["align_2"]), "a cycle: .*align_2"),
    ],
)
def test_a_damaged_trace_is_refused(tmp_path, damage, cause):
    data = trace()
    damage(*(part["tasks"] for part in data["workflow"].values()))
    with pytest.raises(InputError, match=cause):
        import_one(tmp_path, data)


def test_an_old_trace_is_refused_as_old(tmp_path):
    with pytest.raises(InputError, match=r"older than 1\.5"):
        import_one(tmp_path, {"schemaVersion": "1.4", "workflow": {"tasks": []}})


@pytest.mark.parametrize("spec_name", ["trips-spec.json", "given.json"])
def test_nestful_references_become_edges(tmp_path, spec_name):
    data, spec = save(tmp_path / "trips-data.json", [TRIP]), save(tmp_path / spec_name, TOOLS)
    (workflow,) = import_files([data, spec] if spec_name == "given.json" else [data]).workflows
    lima, oslo, _ = workflow.steps
    assert workflow.needs == {lima: (), oslo: (), "distance": (lima, oslo)}
    purposes = [step.purpose for step in workflow.steps.values()]
    assert purposes == ['The call with city "Lima".', 'The call with city "Oslo".', ""]
    assert workflow.server_of(lima).tools == {"locate": "Finds a city."}
    assert (workflow.id, workflow.task, workflow.timed) == ("trips-data-001", TRIP["input"], False)


def test_a_reused_label_means_its_latest_call(tmp_path):
    calls = [("var1", "a", {}), ("var1", "b", {"x": "$var1.y$"}), ("var10", "c", {"x": "var1.y$"})]
    workflow = import_one(tmp_path, [row(*calls, ("var2", "d", {"x": "$var10$"}))])
    assert workflow.needs == {"a": (), "b": ("a",), "c": ("b",), "d": ("c",)}


def test_calls_that_differ_only_in_a_reference_are_noted_and_the_reference_is_not_shown(tmp_path):
    calls = [("var1", "a", {}), ("var2", "b", {"x": "$var1$"}), ("var3", "b", {"x": "$var2$"})]
    imported = import_files([save(tmp_path / "rows.json", [row(*calls)])])
    assert "row 1: a planner cannot tell its calls of b apart" in imported.notes[0]
    assert not any(step.purpose for step in imported.workflows[0].steps.values())


def test_key_order_nulls_and_headings_change_nothing(tmp_path):
    assert import_one(tmp_path, json.dumps([TRIP], sort_keys=True)) == import_one(tmp_path, [TRIP])
    assert import_one(tmp_path, f"My copy\n{PSPLIB}") == import_one(tmp_path, PSPLIB)
    assert import_one(tmp_path, {**trace(), "name": None}).steps == import_one(tmp_path, trace()).steps


def test_step_ids_are_distinct_and_say_nothing_of_the_order():
    assert len(set(orderless_ids(["a"] * 3000, "salt"))) == 3000
    in_order = sum(first < second for first, second in (orderless_ids(["a", "a"], n) for n in range(400)))
    assert 160 < in_order < 240


@pytest.mark.parametrize("text", [PSPLIB, json.dumps(trace(), indent=1), json.dumps([TRIP], indent=1)])
def test_a_file_saved_on_windows_gives_the_same_workflow(tmp_path, text):
    assert import_one(tmp_path, "\ufeff" + text.replace("\n", " \r\n")) == import_one(tmp_path, text)
