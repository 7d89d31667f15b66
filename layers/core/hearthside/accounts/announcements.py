"""Whoever set a household up may be the danger, so changes are said on the person's other devices."""

from hearthside.accounts.grants import devices_of
from hearthside.accounts.households import Person
from hearthside.base.unit import Unit
from hearthside.base.waiting import tell


def announce(unit: Unit, person: Person, speech: str, made_on: str | None = None) -> None:
    """Only devices that exist now can collect it, so a newcomer cannot swallow the news of itself."""
    if others := [device.id for device in devices_of(unit, person.id) if device.id != made_on]:
        said = person.locale.say("devices.elsewhere", what=speech) if made_on else speech
        tell(unit, person.id, said, "alert", only_on=others)
