import pytest

from peakbench.workflow import wording


@pytest.mark.parametrize(
    ("given", "said"),
    [
        (("memory_mb", 4000.0), "4,000 MB"),
        (("memory_mb", 939.84), "939.8 MB"),
        (("memory_mb", 0.004), "0.004 MB"),
        (("memory_mb", 0), "0 MB"),
        (("cpu", 2), "2 cores"),
        (("cpu", 1), "1 core"),
        (("disk_mb_s", 100), "100 MB/s"),
        (("licences", 3), "3 units of licences"),
        (("search_api", 5, 10), "5 units of search_api in 10 s"),
        (("search_api", 1, 0.5), "1 unit of search_api in 0.5 s"),
    ],
)
def test_an_amount_has_its_unit(given, said):
    assert wording.amount(*given) == said


def test_limits_name_each_resource():
    said = wording.limits({"cpu": 2, "memory_mb": 400, "search_api": 5}, {"search_api": 10})
    assert said == "2 cores, 400 MB of memory and 5 units of search_api in 10 s"


def test_a_long_list_counts_the_rest():
    assert wording.listed("abc") == "a, b and c"
    assert wording.listed("abcde", 2) == "a, b and 3 more"
