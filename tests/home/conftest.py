import pytest

from hearthside.home.loading import take_in
from tests.recalls.invented import RECORDS, load


@pytest.fixture
def home(world):
    """A parent's home, with the invented recalls as CPSC's whole history."""
    take_in(world.services, load(RECORDS))
    return world.home("parent")
