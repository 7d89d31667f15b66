"""The built pages, on a laptop. On AWS they come from S3."""

from fastapi import APIRouter, Depends, Request, Response

from hearthside.server.assets import STATIC


async def _headers(request: Request, response: Response) -> None:
    path = request.url.path
    hashed = path.startswith("/assets/")
    response.headers["cache-control"] = "max-age=31536000, immutable" if hashed else "no-cache"
    response.headers["x-content-type-options"] = "nosniff"
    # A framed page could be tricked out of a yes. The sandbox exists to be framed, and holds nothing.
    if path != "/sandbox.html":
        response.headers["x-frame-options"] = "DENY"


router = APIRouter(dependencies=[Depends(_headers)])
if STATIC.is_dir():
    router.frontend("/", directory=STATIC, fallback=None)
