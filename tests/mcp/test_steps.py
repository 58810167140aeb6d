"""References in arguments, and failures in results."""

import pytest

from peakbench.mcp.results import CallResult
from peakbench.mcp.steps import failure_in
from peakbench.workflow.references import BadReference, resolve


def said(text, structured=None):
    return CallResult([{"type": "text", "text": text}], structured)


RESULTS = {
    "a.1": said('{"rows": [{"n": 7}]}'),
    "b": said('{"x": true}', {"result": '{"x": true}'}),
    "c": said("hi"),
    "d": CallResult([{"type": "text", "text": '{"pages": 2}'}, {"type": "text", "text": "[Page 1]"}]),
}


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("${steps.a.1.data.rows.0.n}", 7),
        (["${steps.a.1.data.rows[-1]}"], [{"n": 7}]),
        ({"k": "${workspace}/${steps.c.text}-${steps.b.data.x}"}, {"k": "/w/hi-true"}),
        ("${steps.b.data.result.x}", True),
        ("${steps.d.data.pages}", 2),
        ("${HOME} $${workspace}", "${HOME} ${workspace}"),
    ],
)
def test_references(written, meant):
    assert resolve(written, "/w", RESULTS) == meant


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("${steps.a.1.data.row}", "did you mean 'rows'"),
        ("${steps.c.data.x}", "not JSON"),
        ("${steps.c.txt}", "write"),
    ],
)
def test_bad_references(written, cause):
    with pytest.raises(BadReference, match=cause):
        resolve(written, "/w", RESULTS)


@pytest.mark.parametrize(
    ("text", "failed"),
    [
        ("Error: no such table", True),
        ("Database error: locked", True),
        ("Error converting the file", True),
        ("### Error\nThe page closed", True),
        ("Failed to add a heading", True),
        ("Document report.docx does not exist", True),
        ("ValueError: empty", True),
        ('{"error": "No presentation is loaded"}', True),
        ('{"success": false}', True),
        ('{"error": null, "rows": 3}', False),
        ('{"error": 0.02}', False),
        ("Error rate: 2%", False),
        ("0 errors, 3 warnings", False),
        ("Standard error: 0.4", False),
        ("Invalid rows: 0", False),
        ("Saved report.docx", False),
    ],
)
def test_failures_in_text(tmp_path, text, failed):
    assert bool(failure_in(said(text), {}, tmp_path)) is failed
