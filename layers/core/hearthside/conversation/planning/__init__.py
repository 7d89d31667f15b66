"""From a reading's act and spans to the tool call that does what was asked."""

from collections.abc import Mapping
from dataclasses import replace

from hearthside.companion.discretion import wants_privacy
from hearthside.conversation.planning import (
    basics,
    check_ins,
    companion,
    deadlines,
    doses,
    home,
    home_plan,
    looking_up,
    outcomes,
    people,
    reminders,
    seeing,
    stopping,
    timers,
)
from hearthside.conversation.planning.clauses import DOSE_ANSWERS
from hearthside.conversation.planning.doses import news
from hearthside.conversation.planning.doses.plain_words import says_it_outright
from hearthside.conversation.planning.doses.telling import asking
from hearthside.conversation.planning.steps import Planner, Said, Step, saying
from hearthside.language.scheme import Act
from hearthside.language.tokens import words_of
from hearthside.language.word_lists import holds

PLANNERS: Mapping[Act, Planner] = {
    **basics.PLANNERS, **check_ins.PLANNERS, **companion.PLANNERS, **deadlines.PLANNERS, **doses.PLANNERS,
    **home.PLANNERS, **home_plan.PLANNERS, **people.PLANNERS, **reminders.PLANNERS,
}  # fmt: skip

# Below this chance a request is not guessed at.
_UNDERSTOOD = 0.35
_LIKELY = 0.5
# These take effect with no read-back, so below this chance the person is first asked what they meant.
_SURE = 0.7
_DONE_AT_ONCE: tuple[Act, ...] = (
    "dose_taken", "dose_skipped", "remind_done", "forget", "item_remove",
    "task_done", "milestone", "remedy_asked", "remedy_got",
)  # fmt: skip
# Acts that lead to the same thing, whose chances therefore add up.
_ALIKE: tuple[tuple[Act, ...], ...] = (
    ("dose_taken", "remind_done"), ("remind", "timer", "med_add"), ("item_check", "item_add"),
    ("people_list", "message_status"), ("greet", "hear_notes"), ("weather", "media", "unserved"),
    ("remind_list", "med_list"), ("about", "abilities"),
)  # fmt: skip


def alike(act: Act) -> tuple[Act, ...]:
    return next((acts for acts in _ALIKE if act in acts), (act,))


def sureness(said: Said) -> float:
    act = said.reading.act
    # After a recall, "what do I do with it?" is all of these at once.
    follow_ups: tuple[Act, ...] = ("what_next", "should_i") if act == "recall_remedy" else ()
    return said.reading.chance(*alike(act), *follow_ups)


def is_understood(said: Said) -> bool:
    return sureness(said) >= _UNDERSTOOD


def _not_understood(said: Said) -> Step | None:
    if wants_privacy(said.reading):
        return None
    return companion.from_memory(said) or saying(said, "unknown")


def _is_no_babys(said: Said) -> bool:
    """ "She stood over me" is no milestone in a home where nobody has spoken of a baby."""
    has_a_baby = any("parent" in person.kinds for person in said.turn.maybe)
    return said.reading.act == "milestone" and not has_a_baby and not holds("a_baby", words_of(said.whole))


def plan(said: Said) -> Step | None:
    """What to do with the words, or None if they ask for nothing."""
    act = said.reading.act
    if (
        plain := stopping.against_a_manager(said)
        or seeing.who_sees(said)
        or deadlines.in_other_words(said)
        or people.plain_request(said)
        or people.paused_or_resumed(said)
        or outcomes.how_the_drill_went(said)
        or outcomes.who_heard_of_a_miss(said)
        or companion.secret_to_keep(said)
        or companion.all_that_is_kept(said)
        or companion.asked_of_me(said)
        or companion.memory_put_right(said)
        or companion.time_from_memory(said)
        or home_plan.plain_request(said)
        or home.recalled_medicine(said)
        or home.thrown_out(said)
        or basics.offered_a_text(said)
        or reminders.another_name(said)
        or reminders.no_longer_wanted(said)
        or looking_up.on_their_list(said)
        or timers.about_a_timer(said)
        or check_ins.why_none_came(said)
        or check_ins.another_time(said)
    ):
        return plain
    if not (planner := PLANNERS.get(act)):
        return (
            check_ins.called_off_in_passing(said)
            or check_ins.away_in_passing(said)
            or news.in_passing(said)
            or home_plan.in_passing(said)
            or home.in_passing(said)
        )
    if companion.is_only_news(said) or _is_no_babys(said):
        return None
    if act == "message" and companion.forbids_telling(said):
        return None
    if not is_understood(said):
        if step := check_ins.called_off_in_passing(said):
            return step
        if said.reading.chance("chat", "report") > _UNDERSTOOD / 3:
            return planner(said) if act == "med_low" and said.each("med") else None
        return _not_understood(said)
    step = planner(said)
    if step and act == "remind_list":
        return companion.with_remembered_events(said, step)
    only_reads = step and step.arguments.get("action") == "did_i_take"
    # "Did you take just your usual dose?" is about to be asked, and one question is enough.
    is_asked = act == "dose_taken" and said.turn.grade.doubt == "poison" and sureness(said) >= _LIKELY
    is_plain = says_it_outright(said)
    if (
        step
        and not (step.reply or only_reads or is_asked or is_plain)
        and act in _DONE_AT_ONCE
        and sureness(said) < _SURE
    ):
        if act in DOSE_ANSWERS:
            return step if step.arguments["action"] == "not_taken" else asking(step)
        return replace(step, reply=saying(said, f"sure.{act}").reply, offered=True)
    return step
