"""Fictional households for visitors, where the operator has switched them on."""

from datetime import timedelta
from typing import Annotated

from fastapi import APIRouter, Body, HTTPException

from hearthside.accounts.households import HomeKind
from hearthside.demo.clock import NotADemo, advance
from hearthside.demo.households import new_demo
from hearthside.server.web import AppServices, PersonCaller

router = APIRouter(prefix="/api/demo")


@router.post("")
def create(services: AppServices, kind: Annotated[HomeKind, Body(embed=True)]) -> dict[str, str]:
    if not services.demo:
        raise HTTPException(404)
    return new_demo(services, kind)._asdict()


@router.post("/advance", status_code=204)
def skip_ahead(
    services: AppServices, caller: PersonCaller, seconds: Annotated[int, Body(embed=True, ge=0, le=7 * 86400)]
) -> None:
    try:
        advance(services, caller.household, timedelta(seconds=seconds))
    except NotADemo:
        raise HTTPException(404) from None
