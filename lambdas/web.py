"""An ASGI app behind API Gateway."""

import os
from collections.abc import Callable
from typing import Any

from mangum import Mangum

from lambdas.observing import Event, log


def behind_gateway(app: Any) -> Callable[[Event], Event]:
    # Lifespan would run again for every request.
    mangum = Mangum(app, lifespan="off")

    def serve(event: Event) -> Event:
        # Space around a header's value is no part of it, and the gateway does not promise to drop it.
        event["headers"] = {name: value.strip() for name, value in event["headers"].items()}
        # Anyone may call the gateway directly. Limits on sign-in tries believe only CloudFront's word.
        if event["headers"].get("hearthside-edge", "") != os.environ.get("HEARTHSIDE_EDGE_MARK"):
            event["headers"].pop("cloudfront-viewer-address", None)
        response = mangum(event, None)  # type: ignore[arg-type]
        # The route and not the path, which may hold a link's secret.
        log.info("Request", extra={"route": event["routeKey"], "status": response["statusCode"]})
        response["headers"]["x-correlation-id"] = event["requestContext"]["requestId"]
        return response

    return serve
