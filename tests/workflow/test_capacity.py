import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from peakbench import Capacity, InputError, Workflow
from peakbench.scoring.machines import cases_of, derive_machines


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (" cpu = 2 , memory_mb = 4000, ", "cpu=2,memory_mb=4000"),
        ("memory_mb=4GB", "memory_mb=4096"),
        ("memory_mb=1.5 GiB", "memory_mb=1536"),
        ("disk_mb_s=100MB/s", "disk_mb_s=100"),
        ("api=60/min", "api=60/60s"),
        ("api=5/500ms", "api=5/0.5s"),
        ({"cpu": 0.12345, "api": "5/10s"}, "cpu=0.123,api=5/10s"),
    ],
)
def test_forms_that_people_type(typed, meant):
    assert str(Capacity.parse(typed)) == meant


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("cpu=1,5", "no comma inside a number"),
        ("cpu=2,cpu=3", "limited twice"),
        ("cpu=0", "from 0.001"),
        ("cpu=1e999", "from 0.001"),
        ("cpu=-1", "positive amount"),
        ("cpu=nan", "positive amount"),
        ("cpu=2GB", "does not take the unit"),
        ("api=5/10", "quota such as 5/10s"),
        ("api=5/0s", "from 0.001"),
        ("", "no limit"),
    ],
)
def test_mistakes_are_named(typed, message):
    with pytest.raises(InputError, match=message):
        Capacity.parse(typed)


@settings(max_examples=300)
@given(
    st.lists(st.sampled_from([*"=,/. -e019s", "cpu=", "memory_mb=", "GB", "min"]), max_size=9).map("".join)
)
def test_whatever_is_accepted_reads_back_the_same(typed):
    try:
        capacity = Capacity.parse(typed)
    except InputError:
        return
    assert Capacity.parse(str(capacity)) == capacity


def test_quotas_hold_on_every_machine_unless_its_capacity_names_them():
    steps = {"a": {"duration_s": 1, "demand": {"cpu": 1, "api": 1}}}
    workflow = Workflow(steps=steps, quotas="api=5/10s")

    def machines(workflow, given=None):
        chosen = {"given": Capacity.parse(given)} if given else derive_machines([workflow])
        return {case.machine: str(case.capacity) for case in cases_of(workflow, chosen)}

    assert machines(workflow) == dict.fromkeys(["small", "medium", "large"], "cpu=1,api=5/10s")
    assert machines(workflow, "api=2") == {"given": "api=2"}
    own = Workflow(steps=steps, quotas="api=5/10s", capacity="cpu=3")
    assert machines(own) == {"given": "cpu=3,api=5/10s"}
    assert machines(own, "memory_mb=9") == {"given": "memory_mb=9,api=5/10s"}


@pytest.mark.parametrize("figure", [0, -1, 0.0001, float("nan"), float("inf"), 10**400, True, "2", None])
def test_the_constructor_refuses_what_the_text_form_refuses(figure):
    for arguments in (({"cpu": figure},), ({"api": 5}, {"api": figure})):
        with pytest.raises(InputError, match=r"must be from 0\.001"):
            Capacity(*arguments)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (({"cpu": 1}, {"api": 10}), "api has a window, but no limit"),
        (({"": 1},), "not the name of a resource"),
        (("cpu=2",), "Capacity.parse reads the text form"),
    ],
)
def test_the_constructor_names_other_mistakes(arguments, message):
    with pytest.raises(InputError, match=message):
        Capacity(*arguments)
