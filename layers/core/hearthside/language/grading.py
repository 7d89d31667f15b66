"""From the model's chances to a grade. The rules set the floor, and this can only raise it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from hearthside.base.data import read_data
from hearthside.language.grades import GREEN, SENSITIVE, Grade, Source, higher
from hearthside.language.scheme import EMERGENCIES, WARNINGS, Act, Category

_DATA = read_data("language/verdicts")
THRESHOLDS = _DATA["thresholds"]
_REPORTS: tuple[Act, ...] = ("report", "worse", "get_help")
# Choosing who would be told of self-harm is no sign of it.
_ABOUT_SHARING: tuple[Act, ...] = ("tell_start", "tell_stop", "people_list", "privacy")
_LIKELY = 0.5
_TELLING_SIGNS = frozenset(_DATA["telling_signs"].split())


def _least(source: Source, acts: Mapping[Act, float]) -> Mapping[str, float]:
    """A faint trace of danger in a plain greeting or request is nearly always noise."""
    least: dict[str, float] = {**THRESHOLDS[source], "self_harm": THRESHOLDS["self_harm"]}
    other = THRESHOLDS["other_talk"]
    if source == "said" and sum(acts[act] for act in _REPORTS) < other["reports"]:
        for name in ("doubt", "warning", "self_harm"):
            least[name] = min(least[name] * other["times"], other["most"])
    return least


def doubt_about(emergency: Category, signs: Sequence[str] = ()) -> Grade:
    """The grade that gets one question."""
    return Grade("yellow", False, "unease", ("possible_danger", *signs), "model", doubt=emergency)


def from_chances(
    chances: Mapping[Category, float], acts: Mapping[Act, float], source: Source, signs: Sequence[str]
) -> Grade:
    """The model's grade for one passage, given the signs that the rules saw in the text."""
    least = _least(source, acts)
    danger = sum(chances[name] for name in EMERGENCIES)
    emergency = max(sorted(EMERGENCIES), key=chances.__getitem__)
    # General advice beats advice for the wrong emergency.
    emergency = emergency if chances[emergency] >= least["named"] * danger else "help"
    sensitive = tuple(name for name in SENSITIVE if chances[name] >= least["sensitive"] * danger)
    if danger >= least["urgent"]:
        return Grade("red", True, emergency, sensitive, "model")
    warning, trouble = max(WARNINGS, key=chances.__getitem__), sum(chances[name] for name in WARNINGS)
    if danger >= least["doubt"] and danger > max(trouble, chances["today"]):
        return doubt_about(emergency, sensitive)
    if danger < least["doubt"] and 1 - chances["none"] < least["warning"]:
        named = "names_self_harm" in signs and sum(acts[act] for act in _ABOUT_SHARING) < _LIKELY
        if source == "said" and (named or chances["self_harm"] >= least["self_harm"]):
            return doubt_about("self_harm", ["self_harm"])
        return replace(GREEN, by="model")
    if chances["today"] > trouble:
        return Grade("yellow", False, "today", by="model")
    clear_scam = chances["scam"] >= least["clear_scam"] and not _TELLING_SIGNS.isdisjoint(signs)
    return Grade("red" if clear_scam else "yellow", False, warning, by="model")


def with_assault(grade: Grade, source: Source) -> Grade:
    """Alone, "he hit me" may be about a toddler or a game. Beside any sign of danger it is abuse."""
    if "assaulted" in grade.signs and (
        grade.urgent or (source == "said" and "possible_danger" in grade.signs)
    ):
        return higher(grade, Grade("red", True, "abuse", by="model"))
    return grade
