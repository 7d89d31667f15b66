"""The plan's calendar file."""

from fastapi import APIRouter, HTTPException
from starlette.responses import Response

from hearthside.home.calendar import calendar_file
from hearthside.server.web import AppServices
from hearthside.wording import Locale

router = APIRouter()

_HEADERS = {
    "content-disposition": 'attachment; filename="home-plan.ics"',
    "cache-control": "no-store",
    "x-content-type-options": "nosniff",
    "x-robots-tag": "noindex",
}


@router.get("/calendar/{token}.ics")
def calendar(token: str, services: AppServices) -> Response:
    if (content := calendar_file(services, token)) is None:
        raise HTTPException(404, Locale().say("home.calendar.gone"))
    return Response(content, media_type="text/calendar", headers=_HEADERS)
