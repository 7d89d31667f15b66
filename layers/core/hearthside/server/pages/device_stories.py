"""The lines that the device suggests, and the demo's guided story for each kind of home."""

from typing import Any

from hearthside.accounts.households import Person
from hearthside.base.unit import Unit
from hearthside.wording import Locale, sentences


def _numbered(locale: Locale, table: str) -> list[str]:
    return [locale.say(key) for key in sentences(locale.language) if key.startswith(f"stories.{table}.")]


def suggestions(person: Person, locale: Locale) -> list[str]:
    """Real homes see these too, so none may raise an alarm or put words in the person's mouth."""
    return _numbered(locale, f"{(person.kinds or ['elder'])[0]}.suggestions")


def guide(unit: Unit, person: Person, locale: Locale) -> dict[str, Any]:
    kind = person.kinds[0]
    return {"kind": kind, "lines": _numbered(locale, f"{kind}.lines"), "story": []}
