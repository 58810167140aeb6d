import json

from peakbench.compare.comparison import Comparison
from peakbench.compare.sources import Sources
from tests.compare.stored_runs import store_run
from tests.support import peakbench


def test_a_trial_that_ran_twice_counts_once_and_costs_both(tmp_path):
    rows = json.loads(peakbench("report", store_run(tmp_path / "run"), "--json").stdout)["pairs"]
    found = {tuple(row["conditions"]): row for row in rows}
    names = ("trials", "passed", "unscored", "cost_per_success_usd", "cost_coverage", "overload_rate")
    assert {conditions: [row[name] for name in names] for conditions, row in found.items()} == {
        (): [2, 1, 0, 2, 1, 0.5],
        ("admission",): [1, 1, 0, None, 0, 0],
        ("interrupted",): [1, 1, 0, 2, 1, 0],
    }
    assert found[()]["findings"]["overload"] == 1 and "early-call" not in found[()]["findings"]


def test_runs_are_pooled_only_if_their_inputs_agree(tmp_path):
    first, same, other = (
        store_run(tmp_path / name, timeout=seconds) for name, seconds in (("a", 60), ("b", 60), ("c", 5))
    )
    assert len(Comparison.of(Sources.find([first, same])).pairs) == 3
    apart = Comparison.of(Sources.find([first, other]))
    assert len(apart.pairs) == 6 and "--timeout" in apart.notes[0]


def test_the_export_holds_the_tables_and_figures_with_names_as_text(tmp_path):
    shown = peakbench("compare", store_run(tmp_path / "run", "=1+1"), "--export", tmp_path / "out").stdout
    assert "m, across harnesses" in shown and "What the audit found" in shown
    assert '"\'=1+1 + admission"' in (tmp_path / "out" / "pairs-1.csv").read_text()
    assert "Cost per trial" in (tmp_path / "out" / "frontier-1.svg").read_text()
