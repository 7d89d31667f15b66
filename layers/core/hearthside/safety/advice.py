"""What to tell a person about a grade, in their language and with their country's numbers."""

from dataclasses import dataclass

from hearthside.safety.grades import EMERGENCIES, SENSITIVE, Grade
from hearthside.wording import Locale, sentences
from hearthside.wording.countries import COUNTRIES

_MOST_STEPS = 3
_MOST_NOTICED = 4
_MOST_NOTICED_ALOUD = 2
# The line that each kind of trouble has besides the emergency number.
_LINES = {"self_harm": "crisis", "poison": "poison", "abuse": "abuse"}
# The most telling signs come first. Each is a key under `advice.noticed`, and some under `advice.step`.
_SIGNS = (
    "asks_photos", "gift_card", "move_money", "asks_code", "remote_access", "false_link", "false_sender",
    "odd_link", "family_trouble", "meet_alone", "sign_papers", "asks_details", "prize", "fee",
    "sure_profit", "asks_money", "online_only", "secrecy", "threat", "odd_payment", "short_link", "hurry",
    "already_paid",
)  # fmt: skip


@dataclass(frozen=True)
class Helpline:
    label: str
    number: str


@dataclass(frozen=True)
class Advice:
    headline: str
    noticed: tuple[str, ...]
    steps: tuple[str, ...]
    speech: str
    call: tuple[Helpline, ...]


def advise(grade: Grade, locale: Locale) -> Advice:
    """The card and the speech. Neither offers to contact anyone: that depends on the household."""
    if grade.urgent:
        return _for_emergency(grade, locale)
    if grade.level == "green":
        headline, step = locale.say("advice.none.headline"), locale.say("advice.none.first")
        return Advice(headline, (), (step,), f"{headline} {step}", ())
    return _for_warning(grade, locale)


def _numbers(locale: Locale) -> dict[str, str]:
    """Empty for a country that we do not know: a wrong number is worse than none."""
    country = COUNTRIES.get(locale.country)
    return {
        line: number for line in ("emergency", *_LINES.values()) if (number := getattr(country, line, None))
    }


def _say(locale: Locale, key: str) -> str:
    numbers = {"emergency": locale.say("advice.local_number"), **_numbers(locale)}
    return locale.say(f"advice.{key}", **numbers)


def _outside_help(troubles: list[str], locale: Locale) -> list[str]:
    numbers = _numbers(locale)
    return [_say(locale, f"{name}.{'line' if _LINES[name] in numbers else 'no_line'}") for name in troubles]


def _helplines(lines: list[str], locale: Locale) -> tuple[Helpline, ...]:
    numbers = _numbers(locale)
    return tuple(Helpline(_say(locale, f"label.{line}"), numbers[line]) for line in lines if line in numbers)


def _for_emergency(grade: Grade, locale: Locale) -> Advice:
    name = grade.category if grade.category in EMERGENCIES else "help"
    troubles = [trouble for trouble in _LINES if trouble == name or trouble in grade.signs]
    own = [_say(locale, f"{name}.{step}") for step in ("first", "second", "third") if _has(f"{name}.{step}")]
    outside = _outside_help(troubles, locale)[: _MOST_STEPS - 1]
    steps = (*own[: _MOST_STEPS - len(outside)], *outside)
    headline = _say(locale, f"{name}.headline")
    # Action comes first, except that someone in despair or being hurt is first told that they were heard.
    speech = " ".join((headline, *steps) if name in SENSITIVE else steps)
    call = _helplines(["emergency", *(_LINES[trouble] for trouble in troubles)], locale)
    return Advice(headline, (_say(locale, f"{name}.noticed"),), steps, speech, call)


def _for_warning(grade: Grade, locale: Locale) -> Advice:
    name = grade.category if grade.category in ("scam", "pressure") else "unease"
    signs = [sign for sign in _SIGNS if sign in grade.signs]
    seen = [_say(locale, f"noticed.{sign}") for sign in signs[:_MOST_NOTICED]]
    if name == "scam" and ("already_paid" in signs or "was_scammed" in grade.signs):
        keys = ["paid.first", "paid.gift_card" if "gift_card" in signs else "paid.second", "paid.third"]
        headline, aloud = _say(locale, "paid.headline"), []
    else:
        particular = [f"step.{sign}" for sign in signs if _has(f"step.{sign}")]
        keys = [f"{name}.first", *(particular[:1] or [f"{name}.second"]), f"{name}.third"]
        headline = _say(
            locale, f"{name}.{'clear' if grade.level == 'red' and name != 'unease' else 'headline'}"
        )
        aloud = seen[:_MOST_NOTICED_ALOUD]
    troubles: list[str] = [trouble for trouble in SENSITIVE if trouble in (grade.category, *grade.signs)]
    outside = _outside_help(troubles, locale)
    steps = (*(_say(locale, key) for key in keys[: _MOST_STEPS - len(outside)]), *outside)
    lines = [*(["emergency"] if name == "unease" else []), *(_LINES[trouble] for trouble in troubles)]
    noticed = tuple(seen) or (_say(locale, f"{name}.noticed"),)
    return Advice(headline, noticed, steps, " ".join((headline, *aloud, *steps)), _helplines(lines, locale))


def _has(key: str) -> bool:
    return f"advice.{key}" in sentences("en")
