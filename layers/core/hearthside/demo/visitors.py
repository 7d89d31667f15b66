"""The public demo: a private household for each visitor, within limits, for a while."""

from datetime import timedelta

from hearthside.accounts.erasure import erase, erase_later
from hearthside.accounts.households import HomeKind, Household
from hearthside.base.limits import DAY, allow, switches
from hearthside.base.records import new_id
from hearthside.base.replies import Refusal
from hearthside.base.services import Services
from hearthside.base.unit import Unit, transact
from hearthside.demo.households import Demo, furnish

LIFE = timedelta(days=30)
HOMES_A_DAY_FOR_AN_ADDRESS = 100
CALLS_A_DAY = 2000


def welcome(services: Services, kind: HomeKind, address: str) -> Demo:
    def create(unit: Unit) -> Demo:
        demo = furnish(unit, kind)
        unit.need(Household).visitor = True
        return demo

    if not switches(services).demo:
        raise Refusal("devices.demo_off")
    if not allow(services, f"demo {address}", HOMES_A_DAY_FOR_AN_ADDRESS, DAY):
        raise Refusal("devices.demo_limit")
    household = new_id()
    erase_later(services, household, LIFE)
    return transact(services, household, create)


def reset(services: Services, unit: Unit, address: str) -> Demo:
    fresh = welcome(services, unit.need(Household).people[0].kinds[0], address)
    erase(services, unit.partition)
    return fresh


def admit(unit: Unit) -> None:
    """Refuse a visitor who is over the day's limit, or any visitor while the demo is switched off."""
    if unit.need(Household).visitor:
        if not switches(unit.services).demo:
            raise Refusal("devices.demo_off")
        if not allow(unit.services, f"calls {unit.partition}", CALLS_A_DAY, DAY):
            raise Refusal("devices.demo_limit")
