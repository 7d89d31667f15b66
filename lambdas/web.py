"""An ASGI app behind API Gateway."""

from collections.abc import Callable
from typing import Any

from mangum import Mangum

from lambdas.observing import Event, log


def behind_gateway(app: Any) -> Callable[[Event], Event]:
    # Lifespan would run again for every request.
    mangum = Mangum(app, lifespan="off")

    def serve(event: Event) -> Event:
        response = mangum(event, None)  # type: ignore[arg-type]
        # The route and not the path, which may hold a link's secret.
        log.info("Request", extra={"route": event["routeKey"], "status": response["statusCode"]})
        response["headers"]["x-correlation-id"] = event["requestContext"]["requestId"]
        return response

    return serve
