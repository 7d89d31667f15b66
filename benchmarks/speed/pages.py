"""A request that succeeds for each page route, with whatever must have happened before it."""

import json
import re
from base64 import urlsafe_b64encode
from collections.abc import Callable
from datetime import timedelta
from functools import cached_property
from hashlib import sha256
from importlib import import_module
from io import BytesIO
from pkgutil import iter_modules
from typing import Any
from urllib.parse import parse_qs, urlencode, urlsplit

from PIL import Image

from benchmarks.speed.doors import Door, Request
from benchmarks.speed.tools import FIRE, scheduled
from hearthside.accounts import devices, members, membership, recovery, suggestions, trust
from hearthside.accounts.bereavement import COOLING_OFF
from hearthside.base.records import Pause
from hearthside.base.unit import Unit
from hearthside.delivery.messages import Message
from hearthside.dispatch.threads import note_text
from hearthside.incidents.check_ins import Watch
from hearthside.people.contacts import Circle
from hearthside.people.grants import Grant, take_apart
from hearthside.people.households import Household
from hearthside.server import pages
from hearthside.server.pages.own_settings import COOKIE
from hearthside.server.web import SESSION_COOKIE
from tests.support.world import Home, make_real

EMAIL = "anna@example.com"
FAMILY = "/api/family"
HOME, OWN, LINK = "/account/home/{household}", "/account/device/{person}", "/l/{token}"
# On AWS this is served by S3.
LAPTOP_ONLY = {"GET /"}
# Timed in `turns`.
_HOST = "POST /host/{path:path}"
_SIGNED_IN = ("/account", "/account/alerts", "/account/return", "/signin/out")
_PERSON = {"name": "Walter", "kinds": "elder", "time_zone": "America/New_York"}
_REDIRECT, _VERIFIER = "http://127.0.0.1/callback", "v" * 50
_CLIENT = {"client_name": "Speaker", "redirect_uris": [_REDIRECT], "token_endpoint_auth_method": "none"}


def enrol(unit: Unit) -> None:
    """Make a demo household a real one, to which Anna can sign in."""
    make_real(unit)
    circle = unit.need(Circle)
    circle.plans = [plan for plan in circle.plans if circle.contact(plan.contact)]
    members.enrol(unit, circle.contacts[0])


class Visitor:
    """Makes one route's request, having taken the steps that lead to it."""

    def __init__(self, route: str, home: Home, door: Door) -> None:
        self.route, self.home, self.door, self.services = route, home, door, home.world.services
        unit = home.unit()
        self.person, self.circle = unit.need(Household).people[0].id, unit.need(Circle)
        self.slots = {"household": home.id, "person": self.person}

    def request(self, route: str, body: bytes = b"", kind: str = "", query: str = "") -> Request:
        method, path = route.split()
        by_cookie = path.startswith(("/oauth/", FAMILY))
        headers = {"authorization": f"Bearer {self.home.demo.token}"} if not by_cookie else {}
        if path.startswith(OWN):
            headers["cookie"] = f"{COOKIE}={self.home.demo.token}"
        elif path.startswith((HOME, FAMILY)) or path in _SIGNED_IN:
            headers["cookie"] = f"{SESSION_COOKIE}={self.session}"
        headers |= {"content-type": kind} if kind else {}
        return Request(method, path.format(**self.slots) + query, headers, body)

    def plain(self) -> Request:
        return self.request(self.route)

    def form(self, route: str = "", query: str = "", /, **fields: str) -> Request:
        body = urlencode({"person": self.person, **fields}).encode()
        return self.request(route or self.route, body, "application/x-www-form-urlencoded", query)

    def json(self, route: str = "", /, **fields: Any) -> Request:
        return self.request(route or self.route, json.dumps(fields).encode(), "application/json")

    @cached_property
    def session(self) -> str | None:
        self.home.change(enrol)
        return self._sign_in()

    def _sign_in(self) -> str | None:
        return members.sign_in(self.services, EMAIL, members.invite(self.services, EMAIL).code)

    def pairing(self) -> str:
        pairing = devices.Pairing(household=self.home.id, people=[self.person], vouched=True)
        return devices.offer_pairing(self.services, pairing)

    def alerted(self) -> "Visitor":
        self.home.device.says(FIRE)
        self.slots["token"] = self.home.link("Anna").rpartition("/")[2]
        return self

    def reply(self) -> Request:
        text = self.alerted().home.messages("Anna", "sms")[-1].id

        def arrive(unit: Unit) -> None:
            message = unit.need(Message, text)
            note_text(unit, message)
            message.advance("delivered")
            unit.put(message)

        self.home.change(arrive)
        return self.json(message=text, digit=1)

    def as_family(self, **fields: Any) -> Request:
        request = self.json(**fields)
        request.headers["authorization"] = f"Bearer {self.home.demo.family_token}"
        return request

    def with_calendar(self) -> "Visitor":
        scheduled(self.home)
        result = self.home.device.call("get_safety_plan", view="calendar")
        self.slots["token"] = re.search(r'/calendar/([^"]+)\.ics', json.dumps(result.raw))[1]
        return self

    def bereaved(self) -> "Visitor":
        def record(unit: Unit) -> None:
            unit.delete(unit.need(Watch, self.person))
            unit.put(Pause(id=self.person, since=unit.now - COOLING_OFF - timedelta(days=1)))

        self.home.change(record)
        return self

    def waiting_change(self) -> str:
        """Anna asks to remove the device, which any link, page or device can then cancel."""
        self.door.send(self.form(f"POST {HOME}/unpair", device=take_apart(self.home.demo.token).grant))
        return recovery.under_way(self.home.unit())[0].id

    def untrusted(self) -> "Visitor":
        device = take_apart(self.home.demo.token).grant
        self.home.change(
            lambda unit: trust.set_trust(unit, unit.need(Grant, device), self.person, trusted=False)
        )
        return self

    def stranded(self) -> "Visitor":
        """Every contact has paused themselves, and no device is trusted."""

        def pause(unit: Unit) -> None:
            for contact in (circle := unit.need(Circle)).contacts:
                contact.state = "suspended"
            unit.put(circle)

        self.home.change(pause)
        return self.untrusted()

    def ask_to_return(self) -> Request:
        """Anna has paused herself and signed in again, and no other contact could replace a device."""

        def leave_alone(unit: Unit) -> None:
            circle = unit.need(Circle)
            circle.contacts = circle.contacts[:1]
            unit.put(circle)

        self.home.change(leave_alone)
        self.home.change(enrol)
        membership.suspend_everywhere(self.services, EMAIL)
        self.session = self._sign_in()
        return self.form(household=self.home.id)

    def housemate(self) -> str:
        self.door.send(self.form(f"POST {HOME}/people", **_PERSON))
        return self.home.unit().need(Household).people[1].id

    def suggestion(self) -> str:
        self.door.send(self.form(f"POST {HOME}/drill"))
        return suggestions.waiting_for(self.home.unit(), self.person)[0].id

    def upload(self) -> Request:
        Image.new("RGB", (800, 600), "white").save(picture := BytesIO(), "PNG")
        return self.request("POST /api/images", picture.getvalue(), "image/png")

    def uploaded(self) -> "Visitor":
        self.slots["upload_id"] = self.door.send(self.upload()).json()["id"]
        return self

    @cached_property
    def client(self) -> str:
        return self.door.send(self.json("POST /oauth/register", **_CLIENT)).json()["client_id"]

    def authorizing(self) -> str:
        challenge = urlsafe_b64encode(sha256(_VERIFIER.encode()).digest()).rstrip(b"=")
        asked = {"response_type": "code", "client_id": self.client, "redirect_uri": _REDIRECT}
        return "?" + urlencode({**asked, "code_challenge": challenge, "code_challenge_method": "S256"})

    def allow(self) -> Request:
        return self.form("POST /oauth/authorize", self.authorizing(), action="allow", code=self.pairing())

    def redeem(self) -> Request:
        code = parse_qs(urlsplit(self.door.send(self.allow()).location).query)["code"][0]
        fields = {"client_id": self.client, "redirect_uri": _REDIRECT, "code_verifier": _VERIFIER}
        return self.form("POST /oauth/token", grant_type="authorization_code", code=code, **fields)


_PLAIN = (
    "GET /", "GET /health", "GET /privacy", "GET /terms", "GET /signin", "GET /account",
    "GET /account/device", "GET /api/page", "GET /api/phone", "GET /.well-known/oauth-authorization-server",
    "GET /.well-known/oauth-protected-resource", "GET /.well-known/oauth-protected-resource/mcp",
    "POST /signin/out", f"GET {HOME}", f"POST {HOME}/open", f"POST {HOME}/suspend",
    f"GET {OWN}", f"POST {OWN}/pair", f"POST {OWN}/restart", f"POST {OWN}/export",
)  # fmt: skip
_LINKED = (
    f"GET {LINK}",
    f"GET {LINK}/settings",
    f"GET {LINK}/unsubscribe",
    f"POST {LINK}/unsubscribe",
    f"POST {LINK}/shown",
)

CASES: dict[str, Callable[[Visitor], Request]] = {
    **dict.fromkeys(_PLAIN, Visitor.plain),
    **dict.fromkeys(_LINKED, lambda v: v.alerted().plain()),
    f"POST {LINK}": lambda v: v.alerted().form(action="take"),
    f"POST {LINK}/settings": lambda v: v.alerted().form(action="save", time_zone="UTC", language="en"),
    "GET /calendar/{token}.ics": lambda v: v.with_calendar().plain(),
    "POST /signin": lambda v: v.form(email=EMAIL),
    "POST /signin/code": lambda v: v.form(email=EMAIL, code=members.invite(v.services, EMAIL).code),
    "POST /account": lambda v: v.form(your_name="Anna", relation="daughter", **_PERSON),
    "POST /account/device": lambda v: v.form(token=v.home.demo.token),
    f"GET {HOME}/people": Visitor.plain,
    f"GET {HOME}/setup/{{person}}": Visitor.plain,
    f"POST {HOME}/setup/{{person}}": lambda v: v.form(do="drill"),
    f"POST {HOME}/setup/{{person}}/code": Visitor.form,
    f"POST {HOME}/pair": Visitor.form,
    f"POST {HOME}/drill": Visitor.form,
    f"POST {HOME}/replace": Visitor.form,
    f"POST {HOME}/manage": Visitor.form,
    f"POST {HOME}/unlink": lambda v: v.form(device=take_apart(v.home.demo.family_token).grant),
    f"POST {HOME}/cancel": lambda v: v.form(change=v.waiting_change()),
    f"POST {OWN}/cancel": lambda v: v.form(change=v.waiting_change()),
    f"POST {LINK}/cancel": lambda v: v.alerted().form(change=v.waiting_change()),
    f"POST {OWN}/recover": lambda v: v.untrusted().form(),
    f"POST {OWN}/share": lambda v: v.form(housemate=v.housemate()),
    f"POST {OWN}/manager": lambda v: v.form(contact=v.circle.contacts[1].id, step="let"),
    f"POST {OWN}/contact": lambda v: v.form(contact=v.circle.contacts[1].id, step="suspend"),
    f"POST {OWN}/memories": lambda v: v.form(contact=v.circle.contacts[0].id, step="leave"),
    f"POST {OWN}/reinstate": lambda v: v.stranded().form(contact=v.circle.contacts[0].id),
    f"POST {OWN}/rename": lambda v: v.form(device=take_apart(v.home.demo.token).grant, name="Kitchen"),
    f"GET {FAMILY}": Visitor.plain,
    f"POST {FAMILY}/open": lambda v: v.json(household=v.home.id),
    f"POST {FAMILY}/ask": lambda v: v.as_family(person=v.person, about="missed_medicine"),
    "GET /account/alerts": lambda v: v.alerted().plain(),
    "POST /account/return": Visitor.ask_to_return,
    "POST /api/unlink": Visitor.plain,
    f"POST {HOME}/unpair": lambda v: v.form(device=take_apart(v.home.demo.token).grant),
    f"POST {HOME}/people": lambda v: v.form(**_PERSON),
    f"POST {HOME}/name": lambda v: v.form(name="Ruthie"),
    f"POST {OWN}/name": lambda v: v.form(name="Ruthie"),
    f"POST {HOME}/contacts": lambda v: v.form(name="Nora", relation="niece", email="nora@example.com"),
    f"POST {HOME}/plans": lambda v: v.form(trigger="missed_medicine", recipient=v.circle.contacts[1].id),
    f"POST {HOME}/card": lambda v: v.form(way_in="The key is with the neighbour"),
    f"POST {HOME}/death": lambda v: v.form(step="record"),
    f"POST {HOME}/export": lambda v: v.bereaved().form(),
    f"POST {HOME}/delete": lambda v: v.bereaved().form(sure="yes"),
    f"POST {OWN}/answer": lambda v: v.form(proposal=v.suggestion(), yes="yes"),
    f"POST {OWN}/stop": lambda v: v.form(plan=v.circle.plans[0].id),
    f"POST {OWN}/device": lambda v: v.form(device=take_apart(v.home.demo.token).grant, step="allow_relay"),
    f"POST {OWN}/delete": lambda v: v.form(sure="yes"),
    "POST /oauth/register": lambda v: v.json(**_CLIENT),
    "GET /oauth/authorize": lambda v: v.request(v.route, query=v.authorizing()),
    "POST /oauth/authorize": Visitor.allow,
    "POST /oauth/token": Visitor.redeem,
    "POST /oauth/revoke": lambda v: v.form(
        token=v.door.send(v.redeem()).json()["refresh_token"], client_id=v.client
    ),
    "POST /api/pair": lambda v: v.json(code=v.pairing()),
    "POST /api/page/reading": lambda v: v.json(language="en", plain=True),
    "POST /api/ask": lambda v: v.json(id=v.suggestion()),
    "POST /api/heard": lambda v: v.json(id="nothing"),
    "POST /api/phone/reply": Visitor.reply,
    "POST /api/notifications": lambda v: v.as_family(on=True),
    "POST /api/demo": lambda v: v.json(kind="elder"),
    "POST /api/demo/advance": lambda v: v.json(seconds=60),
    "POST /api/demo/reset": lambda v: v.json(confirm=True),
    # Last, because the server goes on reading a picture after it has answered.
    "POST /api/images": Visitor.upload,
    "GET /api/images/{upload_id}": lambda v: v.uploaded().plain(),
}


def routes_without_a_case() -> list[str]:
    modules = [import_module(module.name) for module in iter_modules(pages.__path__, f"{pages.__name__}.")]
    routes = [route for module in modules if hasattr(module, "router") for route in module.router.routes]
    served = {f"{method} {route.path}" for route in routes for method in route.methods}
    return sorted(served - {*CASES, _HOST})
