"""The pages behind links in messages. A GET changes nothing, because mail scanners open links."""

from collections.abc import Callable
from datetime import time
from typing import Annotated, Literal

from fastapi import APIRouter, Form
from pydantic import BaseModel, ValidationError
from starlette.responses import RedirectResponse, Response

from hearthside.accounts.households import Household, TimeZone
from hearthside.base.services import Services
from hearthside.base.unit import Unit, transact
from hearthside.circle import membership, responding
from hearthside.circle.contacts import Circle, Contact
from hearthside.circle.links import Link, locate
from hearthside.circle.messages import Message
from hearthside.server.web import AppServices, page
from hearthside.wording import Language, Locale

router = APIRouter(prefix="/l/{token}")

Field = Annotated[str, Form(max_length=100)]


class _Preferences(BaseModel):
    time_zone: TimeZone
    language: Language
    quiet_hours: tuple[time, time] | None


def _notice(locale: Locale, key: str, status: int = 200) -> Response:
    return page("notice.html", locale, status, text=locale.say(key))


def _follow(
    services: Services, token: str, act: Callable[[Unit, Link, Contact], Response | None]
) -> Response:
    def follow(unit: Unit) -> Response | None:
        link = unit.get(Link, link_id)
        circle = unit.get(Circle) if link else None
        contact = circle.contact(link.contact) if circle and link else None
        return (
            act(unit, link, contact) if link and contact and link.suspensions == contact.suspensions else None
        )

    household, link_id = locate(token) or ("", "")
    followed = transact(services, household, follow) if household else None
    return followed or _notice(Locale(), "links.expired", 404)


def _home(unit: Unit, contact: Contact) -> str:
    return contact.locale.listed([person.name for person in unit.need(Household).people])


def _settings(
    unit: Unit, contact: Contact, token: str, said: str | None = None, status: int = 200
) -> Response:
    values = {"contact": contact, "home": _home(unit, contact), "token": token, "said": said}
    template = "invitation.html" if contact.state == "invited" else "settings.html"
    return page(template, contact.locale, status, **values)


@router.get("")
def show(services: AppServices, token: str) -> Response:
    def draw(unit: Unit, link: Link, contact: Contact) -> Response | None:
        if not link.incident:
            return _settings(unit, contact, token)
        if not (incident := responding.incident_for(unit, contact, link.incident)):
            return None
        return page("incident.html", contact.locale, token=token, **responding.view(unit, incident, contact))

    return _follow(services, token, draw)


@router.post("")
def respond(services: AppServices, token: str, action: Annotated[responding.Response, Form()]) -> Response:
    def act(unit: Unit, link: Link, contact: Contact) -> Response | None:
        if not (incident := responding.incident_for(unit, contact, link.incident or "")):
            return None
        responding.respond(unit, incident, contact, action, link.message)
        return RedirectResponse(f"/l/{token}", 303)

    return _follow(services, token, act)


@router.get("/settings")
@router.get("/unsubscribe")
def show_settings(services: AppServices, token: str) -> Response:
    return _follow(services, token, lambda unit, link, contact: _settings(unit, contact, token))


@router.post("/settings")
def save_settings(
    services: AppServices,
    token: str,
    action: Annotated[Literal["accept", "save", "leave"], Form()],
    time_zone: Field = "",
    language: Field = "",
    quiet_from: Field = "",
    quiet_until: Field = "",
    summaries: Field = "",
) -> Response:
    def act(unit: Unit, link: Link, contact: Contact) -> Response:
        if action == "leave":
            membership.leave(unit, contact)
            return _notice(contact.locale, "links.left")
        if action == "accept":
            membership.accept(unit, contact)
            if (invitation := unit.get(Message, link.message)) and invitation.advance("acknowledged"):
                unit.put(invitation)
            return _settings(unit, contact, token, "links.accepted")
        quiet = (quiet_from, quiet_until) if quiet_from or quiet_until else None
        try:
            chosen = _Preferences.model_validate(
                {"time_zone": time_zone, "language": language, "quiet_hours": quiet}
            )
        except ValidationError:
            return _settings(unit, contact, token, "links.not_saved", 400)
        contact.time_zone, contact.language, contact.wants_summaries = (
            chosen.time_zone,
            chosen.language,
            bool(summaries),
        )
        contact.quiet_hours = chosen.quiet_hours and (
            chosen.quiet_hours[0].replace(tzinfo=None),
            chosen.quiet_hours[1].replace(tzinfo=None),
        )
        unit.put(unit.need(Circle))
        return _settings(unit, contact, token, "links.saved")

    return _follow(services, token, act)


@router.post("/unsubscribe")
def unsubscribe(services: AppServices, token: str) -> Response:
    """One click, as RFC 8058 has mail programs send it. Alerts stay on."""

    def act(unit: Unit, link: Link, contact: Contact) -> Response:
        contact.wants_summaries = False
        unit.put(unit.need(Circle))
        return _notice(contact.locale, "links.unsubscribed")

    return _follow(services, token, act)
