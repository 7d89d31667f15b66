"""MCP, sign-in and the link pages. SnapStart resumes every instance from one snapshot of this module."""

import gc
import os
import random

from snapshot_restore_py import register_after_restore, register_before_snapshot

from hearthside.adapters.aws import client
from hearthside.adapters.dynamodb import _connection
from hearthside.server.app import create_app
from lambdas.observing import observed
from lambdas.running import services
from lambdas.web import behind_gateway

# CloudFront forwards requests under the gateway's own name.
handler = observed(behind_gateway(create_app(services, [os.environ["HEARTHSIDE_GATEWAY_HOST"]])))


def _load() -> None:
    with _connection() as db:
        db.get_paginator("query")
    # A collection would touch every page of the snapshot, and each page is fetched on first touch.
    gc.freeze()


def _renew() -> None:
    random.seed()
    client.cache_clear()


register_before_snapshot(_load)
register_after_restore(_renew)
