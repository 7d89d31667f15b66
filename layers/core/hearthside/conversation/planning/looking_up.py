"""Questions that the person's own medicines and reminders answer, whichever act the model chose."""

from hearthside.conversation.planning.doses.at_hand import is_one_of_theirs, their_medicines
from hearthside.conversation.planning.steps import Said, Step, calling
from hearthside.language.scheme import Act
from hearthside.language.tokens import words_of
from hearthside.language.word_lists import holds, without
from hearthside.medicines.names import names_pills, thing
from hearthside.reminders.managing import loosely_named

_MAY_ASK: tuple[Act, ...] = (
    "unserved", "recall", "remind_list", "med_list", "dose_check", "dose_advice", "what_next", "ask_time",
)  # fmt: skip


def on_their_list(said: Said) -> Step | None:
    reading, words = said.reading, words_of(said.reading.text)
    if reading.act not in _MAY_ASK or len(said.turn.maybe) > 1 or holds("more_than_once", words[:-1]):
        return None
    of_pills = reading.act == "dose_check" or names_pills(reading.text)
    if holds("upcoming", words) and of_pills and not holds("opens_a_whether", words):
        own = [name for name in said.each("med") if is_one_of_theirs(said, name)]
        step = calling("manage_reminders", action="did_i_take", what=", ".join(own) or None, when="next")
        return step if their_medicines(said) else None
    if reading.act == "dose_check" and holds("asks_what_to_take", words):
        return calling("manage_reminders", action="list_medicines", when=said.span("when"))
    # "What is it for?" ends with its mark.
    asks_why = holds("what_is", words) and holds("before_a_purpose", without("back_again", words)[-1:])
    if holds("asks_the_schedule", words) or asks_why:
        own = [name for name in said.each("med") if is_one_of_theirs(said, name)]
        if own and len(own) == len(said.each("med")):
            return calling("manage_reminders", action="list_medicines", what=", ".join(own))
        if of_pills and not thing(" ".join(said.each("med"))) and their_medicines(said):
            return calling("manage_reminders", action="list_medicines")
    what = said.span("what") or said.span("about")
    if what and reading.act == "recall" and holds("asks_when", words) and loosely_named(said.turn, what):
        return calling("manage_reminders", action="list", what=what)
    return None
