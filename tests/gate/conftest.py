import pytest

from tests.gate.support import Bench


@pytest.fixture
def bench(tmp_path):
    yield (made := Bench(tmp_path))
    made.close()
