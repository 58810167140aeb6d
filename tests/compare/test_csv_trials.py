"""CSV files as spreadsheets save them, and the figures that others have published from one."""

import csv
import json
import re

import pytest
from pytest import approx

from peakbench.compare.csv_trials import read_sheet
from peakbench.compare.sources import Sources
from peakbench.core.errors import InputError
from tests.support import outside_data, peakbench

HEADER = "harness,model,task,passed,cost_usd,duration_s,steps"
SEMICOLONS = HEADER.replace(",", ";")
TRIALS = [
    ("pi", "kimi-k2.5", "a", True, 0.05, 1234.5, 1200),
    ("pi", "kimi-k2.5", "b", False, None, 1.25, None),
]


def written(folder, text):
    (folder / "trials.csv").write_text(text, encoding="utf-8", newline="")
    return folder / "trials.csv"


@pytest.mark.parametrize("german", [False, True])
def test_the_published_figures_come_out(tmp_path, german):
    path = outside_data("frontierharness/trials.csv")
    if german:
        text = re.sub(r"(?<=\d)\.(?=\d+(;|$))", ",", path.read_text().replace(",", ";"), flags=re.MULTILINE)
        assert ";0,0561543;" in text
        path = written(tmp_path, "\ufeff" + text.replace("\n", "\r\n"))
    found = {row["harness"]: row for row in json.loads(peakbench("compare", path, "--json").stdout)}
    published = list(csv.DictReader(outside_data("frontierharness/published.csv").read_text().splitlines()))
    assert len(found) == len(published) == 12
    for row in published:
        ours = found[row.pop("harness")]
        assert {name: ours[name] for name in row} == approx(
            {name: float(row[name]) for name in row}, rel=1e-12
        )
        assert (ours["trials"], ours["ahead_of"]) == (30, [])


@pytest.mark.parametrize(
    "text",
    [
        f"{HEADER}\npi,kimi-k2.5,a,true,0.05,1234.5,1200\npi,kimi-k2.5,b,false,,1.25,",
        f"\ufeff{SEMICOLONS}\r\npi;kimi-k2.5;a;WAHR;0,05$;1.234,5;1.200\r\npi;kimi-k2.5;b;FALSCH;;1,250;\r\n",
        f"sep=;\n{SEMICOLONS}\npi;kimi-k2.5;a;VRAI;5,00E-02;1\u202f234,5;1200\npi;kimi-k2.5;b;FAUX;#N/A;1,25;-\n",
        f'{HEADER}\npi,kimi-k2.5,a,1,$0.05,"1,234.50","1,200"\n{HEADER}\npi,kimi-k2.5,b,0,NA,1.250,n/a\n',
        f'{HEADER}\npi,kimi-k2.5,a,yes,"0,05","1234,5",1200,\npi,kimi-k2.5,b,no,,"1,25",,\n',
        "Results, May\n\n\tTask\tHarness\tModel\tNotes\tPassed\tCost (USD)\tDuration s\tSteps\t\n"
        '\ta\t pi\tkimi-k2.5\t"two\nlines"\tPass\t.05\t1234.5\t1200.0\t\n\t\t\t\n'
        "\tb\tpi \tkimi-k2.5\t\tFail\t\t1.25\t\t\n",
    ],
)
def test_each_way_of_saving_gives_the_same_trials(tmp_path, text):
    outcomes = read_sheet(written(tmp_path, text)).outcomes
    assert [
        (o.harness, o.model, o.task, o.passed, o.cost_usd, o.duration_s, o.steps) for o in outcomes
    ] == TRIALS


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"{HEADER},Cost USD\n", ":1: the column cost_usd is repeated (columns 5 and 8)"),
        (f"{HEADER},note,note\n", ":1: the column note is repeated"),
        ("harness,model,task,pased\n", ":1: there is no column passed (did you mean 'pased'?)"),
        (f"{SEMICOLONS}\npi;m;a;true;1.234;5;6\n", ":2: cost_usd: '1.234' may mean 1.234 or 1234"),
        (f'{HEADER}\npi,m,a,true,1,"1,234",6\n', ":2: duration_s: '1,234' may mean 1.234 or 1234"),
        (
            f"{HEADER}\npi,m,a,true,1,5,6\npi,m,a,true,0,05,5,\n",
            ":3: there are 7 columns, but this row has 8",
        ),
        (f"{HEADER}\npi,m,a,true,5\n", ":2: there are 7 columns, but this row has 5"),
        (f"{HEADER}\npi,m,a,0.5,1,5,6\n", ":2: passed: expected true or false, not '0.5'"),
        (f"{HEADER}\npi,m,a,true,-1,5,6\n", ":2: cost_usd: expected an amount of US dollars, 0 or more"),
        (f"{HEADER}\npi,m,a,true,1 \u20ac,5,6\n", ":2: cost_usd: expected an amount of US dollars"),
        (f"{HEADER}\npi,m,a,true,1e999,5,6\n", ":2: cost_usd: expected"),
        (f"{HEADER}\npi,m,a,true,1,5,6.5\n", ":2: steps: expected a whole number"),
        (f"{HEADER}\npi,m,a,true,1,5,6\nTotal,,,,1,5,6\n", ":3: model: this may not be empty"),
        (f'{HEADER}\npi,m,"a,true,1,5,6\npi,m,b,true,1,5,6\n', ":2: not valid CSV"),
        (f"{HEADER}\n", ": there is no trial"),
        ("\n", ": the file is empty"),
    ],
)
def test_what_could_be_misread_is_refused_with_its_place(tmp_path, text, cause):
    with pytest.raises(InputError, match=re.escape(f"trials.csv{cause}")):
        read_sheet(written(tmp_path, text))


def test_a_missing_column_and_names_that_differ_by_case_are_pointed_out(tmp_path):
    path = written(
        tmp_path, "harness,model,task,passed,cost,duration_s,steps\npi,m,a,1,2,3,4\nPi,m,b,,2,3,4\n"
    )
    reading = Sources.find([path, tmp_path / "." / path.name]).read()
    assert [(one.passed, one.cost_usd) for one in reading.outcomes] == [(True, None), (None, None)]
    assert "no column cost_usd (did you mean 'cost'?), so those figures are unknown" in reading.notes[0]
    assert "'Pi' and 'pi'" in reading.notes[1]


def test_an_output_never_replaces_the_input(tmp_path):
    text = f"{HEADER}\npi,m,a,true,1,5,6\n"
    path = written(tmp_path, text).rename(tmp_path / "pairs-1.csv")
    for option in (("--html", path), ("--export", tmp_path)):
        assert "would replace" in peakbench("compare", path, *option, status=2).stderr
    assert path.read_text() == text
