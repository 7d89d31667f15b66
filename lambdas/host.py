"""The simulated device's agent. It reaches the rest as any host does, at the public MCP address."""

import os

from hearthside.host.app import create_app
from lambdas.observing import observed
from lambdas.web import behind_gateway

handler = observed(behind_gateway(create_app(f"{os.environ['HEARTHSIDE_PUBLIC_URL']}/mcp")))
