import pytest

from tests.daemon.support import Machine


@pytest.fixture
def machine(tmp_path):
    yield (made := Machine(tmp_path))
    made.close()
