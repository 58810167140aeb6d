"""Charts' labels and ticks."""

import math

from hypothesis import given, settings
from hypothesis import strategies as st

from peakbench.report.chart import Axis, Chart, Mark
from peakbench.report.drawing import svg
from peakbench.report.label_placement import place_labels
from peakbench.report.table import number

POINTS = st.lists(st.tuples(st.integers(60, 440), st.integers(20, 270)), min_size=1, max_size=8)


def test_a_leader_does_not_run_through_another_mark():
    points = [(200, 100), (212, 100), (224, 100)]
    labels, numbers = place_labels(points, ["first", "second", "third"], [], (0, 0, 500, 300))
    assert len(labels) == 3 and not numbers
    assert all(
        abs(label.leader[1][1] - 100) > 1 for label in labels if label.text == "second" and label.leader
    )
    assert next(label for label in labels if label.text == "second").at[1] != 100


@settings(max_examples=30, derandomize=True, deadline=None, database=None)
@given(points=POINTS)
def test_every_point_is_named_or_numbered_and_no_labels_coincide(points):
    names = [f"agent-{index}" for index in range(len(points))]
    labels, numbers = place_labels(points, names, [], (0, 0, 500, 300))
    assert {label.text for label in labels} == (set(map(str, numbers)) or set(names))
    assert all(math.dist(one.at, other.at) > 7 for one in labels for other in labels if one is not other)


def test_an_axis_of_scores_has_no_tick_above_one():
    marks = [Mark("a", "rasc", number(0.5), number(1))]
    drawn = svg(Chart("c", "C", "scatter", Axis("Solved", percent=True), marks, Axis("Edge F1")))
    assert ">0.9<" in drawn and ">1<" in drawn and ">1.1<" not in drawn
