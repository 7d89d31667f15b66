"""What the routes share: the services, the signed-in caller, and rendering a page."""

from typing import Annotated

from fastapi import Depends, HTTPException, Request
from jinja2 import Environment, PackageLoader, StrictUndefined
from starlette.responses import HTMLResponse

from hearthside.accounts.grants import Caller, authenticate
from hearthside.base.services import Services
from hearthside.server.endpoint import bearer_token
from hearthside.wording import Locale

_TEMPLATES = Environment(
    loader=PackageLoader("hearthside.server"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_PAGE_HEADERS = {
    "content-security-policy": (
        "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; frame-ancestors 'none'"
    ),
    # An address here may hold a secret. "no-referrer" would also blank the Origin of our own forms.
    "referrer-policy": "same-origin",
    "cache-control": "no-store",
    "x-content-type-options": "nosniff",
    "x-robots-tag": "noindex",
}


async def _services(request: Request) -> Services:
    services: Services = request.app.state.services
    return services


AppServices = Annotated[Services, Depends(_services)]


def _person(request: Request, services: AppServices) -> Caller:
    caller = authenticate(services, bearer_token(request))
    if not caller or caller.grant.role != "person":
        raise HTTPException(403 if caller else 401, Locale().say("errors.not_signed_in"))
    return caller


PersonCaller = Annotated[Caller, Depends(_person)]


def page(template: str, locale: Locale, status: int = 200, /, **values: object) -> HTMLResponse:
    """A page that needs no script."""
    html = _TEMPLATES.get_template(template).render(say=locale.say, language=locale.language, **values)
    return HTMLResponse(html, status, _PAGE_HEADERS)
