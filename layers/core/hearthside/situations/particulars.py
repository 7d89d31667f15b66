"""Questions that belong to one kind of trouble, such as "shall I put the fan on?" in a gas leak.

An act says only that someone is asking whether to do something. These are found by meaning, among the few
that fit the open guide.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from hearthside.answers.catalogue import Question
from hearthside.answers.finding import closest
from hearthside.base.data import read_data
from hearthside.base.once import once_a_request
from hearthside.incidents.kinds import OF_HEALTH
from hearthside.language.grades import SOMEONE_ELSE
from hearthside.language.reading import Reading
from hearthside.language.scheme import Act
from hearthside.language.tokens import words_of
from hearthside.language.word_lists import holds
from hearthside.situations import guides
from hearthside.situations.records import Situation

# Each is a file of data, a file of wording and an index. `python -m training.answers` writes the indexes.
TOPICS = ("in_emergencies", "in_trouble")
CONFIDENCE, _MAY_ASK = 0.4, 0.15


class Particular(Question):
    """Its id is its key in the wording."""

    # It is asked under these guides, and under any that descends from them and is not ruled out.
    guides: tuple[str, ...]
    not_guides: tuple[str, ...] = ()

    def belongs_to(self, guide: str) -> bool:
        lineage = {*guides.lineage(guide)}
        return not lineage.isdisjoint(self.guides) and lineage.isdisjoint(self.not_guides)


def index_of(topic: str) -> Path:
    return Path(__file__).parent / "data" / "particulars" / f"{topic}.npz"


@cache
def particulars(topic: str) -> Sequence[Particular]:
    rows = read_data(f"situations/particulars/{topic}")
    return tuple(Particular.model_validate({**row, "id": f"{topic}.{name}"}) for name, row in rows.items())


@dataclass(frozen=True)
class _Words:
    """Readings of the same words find the same answer, unless only one of them heard a medicine."""

    text: str
    of_medicine: bool
    reading: Reading = field(compare=False)


def find(guide: str, reading: Reading) -> str | None:
    """The key of the answer, if one is close enough."""
    return _find(guide, _Words(reading.text, bool(reading.all("med")), reading))


@once_a_request
def _find(guide: str, words: _Words) -> str | None:
    topic = "in_emergencies" if "emergency" in guides.lineage(guide) else "in_trouble"
    found = closest(words.reading, particulars(topic), index_of(topic), lambda each: each.belongs_to(guide))
    return found[0].id if found and found[1] >= CONFIDENCE else None


def sentence_for(situation: Situation, reading: Reading, act: Act | None) -> str | None:
    """The name of a guide's sentence that fits these words better than the act's usual answer."""
    words = words_of(reading.text)
    at_the_door = holds("about_door", words) or (situation.last == "door" and act == "should_i")
    asks_to_take = act == "should_i" and (reading.all("med") or holds("taking_or_giving", words))
    # A poison's own answer already says this, with its own number.
    of_the_body = situation.category in ("medical", "fall", "help")
    fits = {
        "keep_address": act == "should_i" and holds("my_whereabouts", words),
        "door": at_the_door and act in ("worse", "should_i", "what_next") and situation.guide != "lost",
        "first": situation.guide == "bleeding" and act == "should_i" and holds("taking_off", words),
        "faint": of_the_body
        and holds("about_faint", words)
        and act in (None, "feeling", "worse", "what_next")
        and SOMEONE_ELSE not in situation.signs,
        "by_mouth": asks_to_take and of_the_body and situation.guide != "allergy",
        "cold": holds("about_cold", words) and act in (None, "feeling", "worse", "what_next", "stay"),
        "toilet": holds("about_toilet", words) and act in (None, "feeling", "worse", "should_i"),
        "sleepy": of_the_body
        and holds("about_sleep", words)
        and SOMEONE_ELSE not in situation.signs
        and act in (None, "feeling", "worse", "should_i"),
        # Drowsiness is never good news here, though it may be nap time.
        "worse": situation.grade.urgent
        and situation.category in OF_HEALTH
        and holds("about_sleep", words)
        and act in (None, "play_down", "better"),
        "say_to_bank": reading.chance("what_to_say") >= _MAY_ASK
        and situation.gave
        and holds("about_bank", words),
    }
    return next((name for name, fit in fits.items() if fit and guides.key_of(situation.guide, name)), None)
