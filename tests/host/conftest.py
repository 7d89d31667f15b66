from contextlib import ExitStack

import httpx2
import pytest
from starlette.testclient import TestClient

from hearthside.host.app import create_app
from tests.host.device import Device
from tests.support.world import SITE


@pytest.fixture
def device(world):
    return Device(world.home("elder"))


@pytest.fixture
def own_host(world):
    """The host as an app of its own, as on AWS. `between` may wrap its way to the server."""
    with ExitStack() as stack:

        def start(between=lambda transport: transport, **options):
            app = create_app(f"{SITE}/mcp", transport=between(httpx2.ASGITransport(world.app)), **options)
            return stack.enter_context(TestClient(app))

        yield start
