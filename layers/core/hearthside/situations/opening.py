"""Opening a situation when a turn has warned of one, and keeping later replies true to it."""

from datetime import timedelta
from typing import Literal

from hearthside.base.replies import Reply
from hearthside.language.scheme import EMERGENCIES, Act
from hearthside.language.tokens import words_of
from hearthside.language.word_lists import holds
from hearthside.situations import danger, following, guides, telling
from hearthside.situations.keeping_out import untrusted_device
from hearthside.situations.records import About, Situation, keep, open_situation, under_way
from hearthside.turns import Turn

CHECK_AFTER: dict[About, timedelta] = {
    "scam": timedelta(hours=20),
    "today": timedelta(hours=4),
    "emergency": timedelta(hours=4),
}
_RECALL_GUIDES = {"check the label": "recall_unsure", "no recall found": "recall_none"}
# These are not about anything else, whichever tool ends up answering them.
_ABOUT_IT: tuple[Act, ...] = (
    *following.FOLLOW_UPS, "yes", "no", "unsure", "cancel", "repeat", "slower", "message", "call", "get_help",
    "keep_private", "recall_remedy", "no_label", "ask_safety", "dose_advice",
)  # fmt: skip


def after(turn: Turn, reply: Reply) -> None:
    if "asks" in reply.facts or "situation" in reply.facts:
        return
    if turn.grade.level != "green" and "noticed" in reply.facts:
        following.word_the_offer(reply, open_for(turn), turn.locale)
    elif "verdict" in reply.facts and not reply.failed:
        _open_recall(turn, reply)
    elif (situation := open_situation(turn)) and not situation.eased:
        _never_clear(turn, situation, reply)


def open_for(turn: Turn, guide: str | None = None) -> Situation:
    """Open one for the turn's grade, or add to the one that is open."""
    grade, unit = turn.grade, turn.unit
    category = grade.doubt or grade.category
    about: About = "emergency" if category in EMERGENCIES else "today" if category == "today" else "scam"
    guide = guide or danger.guide_in(turn)
    fresh = _new(turn, about, guide, "red" if grade.level == "red" else "yellow")
    fresh.category, fresh.signs, fresh.gave = category, list(grade.signs), danger.given_in(turn, guide)
    if turn.reading and turn.source == "said" and "already_paid" in grade.signs:
        fresh.gave = fresh.gave or guides.given(guide, grade.signs, turn.reading) or ["money"]
    accused = danger.accused_in(turn)
    # The person's other devices take a situation up, and must not inherit an untrusted one's word.
    fresh.accused, fresh.report_length = [] if untrusted_device(turn) else accused, len(turn.words)
    # An emergency that is only suspected, or that was pasted, does not take over the turns that follow.
    fresh.eased = about == "emergency" and not (grade.urgent and turn.source == "said")
    fresh.guessed = grade.by == "model"
    fresh.alerted = about == "emergency" and bool(under_way(unit, turn.maybe, turn.grant))
    worth_a_check = turn.source == "said" and category != "unease" and len(turn.maybe) == 1
    # An alert has its own follow-up, and private trouble is not brought up in a room.
    unfit = about == "emergency" and (fresh.eased or fresh.alerted or fresh.private)
    if about in CHECK_AFTER and worth_a_check and not unfit:
        fresh.check_at = unit.now + CHECK_AFTER[about]
    fresh.written = turn.source == "pasted" or holds("in_writing", words_of(turn.words))
    older = open_situation(turn)
    if older and older.id == fresh.id and not older.eased:
        _carry_over(older, fresh)
    if turn.source == "said":
        telling.note_what_happened(fresh, turn.words)
        telling.note_what_was_done(fresh, turn.words)
    keep(unit, fresh)
    return fresh


def _carry_over(older: Situation, fresh: Situation) -> None:
    """More words about the same trouble lose nothing that was known of it."""
    vaguer = fresh.guide in ("help", "scam", "pressure", "unease", "today", older.category) or fresh.eased
    if vaguer or fresh.guide == older.guide:
        fresh.guide, fresh.category, fresh.said = older.guide, older.category, older.said
        fresh.called, fresh.turned_down = older.called, older.turned_down
        fresh.gave = list(dict.fromkeys([*fresh.gave, *older.gave]))
        fresh.level = "red" if "red" in (older.level, fresh.level) else "yellow"
    fresh.signs = list(dict.fromkeys([*older.signs, *fresh.signs]))
    fresh.happened = older.happened
    # A message that was sent earlier in the same trouble must still count as someone being told.
    fresh.opened = older.opened
    fresh.guessed = fresh.guessed and older.guessed
    fresh.accused = sorted({*older.accused, *fresh.accused})
    fresh.check_at, fresh.eased = fresh.check_at or older.check_at, False


def _new(turn: Turn, about: About, guide: str, level: Literal["yellow", "red"]) -> Situation:
    return Situation(
        id=turn.person.id + about,
        person=turn.person.id,
        or_people=[person.id for person in turn.maybe if person.id != turn.person.id],
        device=turn.grant.id,
        about=about,
        guide=guide,
        level=level,
        category="none",
        opened=turn.unit.now,
        touched=turn.unit.now,
    )


def _open_recall(turn: Turn, reply: Reply) -> None:
    guide = _RECALL_GUIDES.get(reply.facts["verdict"], "recall")
    situation = _new(turn, "recall", guide, "red" if guide == "recall" else "yellow")
    situation.item, situation.eased = reply.facts.get("item", {}).get("id"), guide == "recall_none"
    keep(turn.unit, situation)


def _never_clear(turn: Turn, situation: Situation, reply: Reply) -> None:
    if situation.about == "recall" and turn.reading and turn.reading.act in ("item_remove", "remedy_got"):
        situation.eased = True
        keep(turn.unit, situation)
        return
    all_clear = reply.level == "green" and reply.facts.get("category") == "none"
    # A host with a model of its own has each turn graded, and then answers an unrelated one itself.
    if all_clear and not (turn.host.plans and turn.source == "said") and situation.about != "recall":
        said = (following.sentence(situation, turn.locale, name) for name in ("nothing_new", "simple"))
        still = following.reply_in(turn, situation, *said)
        reply.speech, reply.card = still.speech, still.card
        reply.add_facts(still.all_facts())
    elif turn.reading and turn.reading.act in _ABOUT_IT and reply.level in (None, "green") and not all_clear:
        reply.level = situation.level
        reply.facts = {**following.facts_of(situation), "steps": [reply.speech], **reply.facts}
