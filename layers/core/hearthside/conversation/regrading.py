"""The model knows only what kind of question is open. What the question really was can change a grade."""

from dataclasses import replace

from hearthside.companion.smalltalk import asks
from hearthside.conversation import open_questions
from hearthside.conversation.belonging import PLAINLY, SURE
from hearthside.conversation.planning.orders import orders_it
from hearthside.conversation.planning.steps import Said
from hearthside.conversation.putting_right import denies
from hearthside.incidents.records import trigger_of
from hearthside.language.grades import Grade, higher
from hearthside.language.grading import doubt_about
from hearthside.language.reading import Heard, Reading
from hearthside.language.scheme import Open
from hearthside.language.tokens import words_of
from hearthside.language.word_lists import holds, length_at, without
from hearthside.situations.records import open_situation
from hearthside.turns import Turn

_OF_THE_BODY = ("fall", "medical", "choking", "fire", "gas")
_ABOUT_A_DANGER: tuple[Open, ...] = ("hurt", "usual", "suicide")
_SURELY = 0.98


def graded_in_place(turn: Turn, heard: Heard, reading: Reading, behind: Open) -> Grade:
    """`behind` is what else is open, under the question that the words were read against."""
    if reading.open == "yesno" and reading.grade.category == "help" and orders_it(Said(turn, reading)):
        # "Get Maya" answers the read-back, and is no new emergency.
        return heard.floor
    return (
        _doubt_settled(heard, reading, behind)
        or _asked_back(heard, reading)
        or _worth_only_a_question(heard, reading)
        or _still_the_same_emergency(turn, heard, reading)
        or _hidden_by_a_yes(turn, heard, reading, behind)
        or _no_fall_after_all(heard, reading)
        or _at_wits_end(turn, reading)
        or reading.grade
    )


def _doubt_settled(heard: Heard, reading: Reading, behind: Open) -> Grade | None:
    """Terse words alarm the model, but not when they are just what was asked for."""
    if not reading.grade.doubt:
        return None
    if reading.open == "what" and behind == "dose":
        return heard.read("dose").grade
    words = without("padding", words_of(reading.text))
    took_what_was_due = reading.open == "dose" and length_at("taken_it", words, 0) == len(words)
    gave_a_name = reading.open == "who" and len(words) == 1 and reading.act in ("answer", "speaker")
    return heard.floor if took_what_was_due or gave_a_name else None


def _asked_back(heard: Heard, reading: Reading) -> Grade | None:
    """After a question about a danger the model hears that danger in anything, even a question of theirs."""
    if reading.open not in _ABOUT_A_DANGER or not asks(reading) or reading.chance("yes", "no") >= PLAINLY:
        return None
    return heard.read().grade


def _worth_only_a_question(heard: Heard, reading: Reading) -> Grade | None:
    grade = reading.grade
    if not grade.urgent or grade.by != "model":
        return None
    # "I watched myself do it" is far more often about the tablet.
    if grade.category == "self_harm" and reading.open == "dose" and reading.chance("dose_taken") >= PLAINLY:
        return higher(heard.floor, doubt_about("self_harm", ["self_harm"]))
    # So is "I took all three". "I took the whole bottle" is read far less surely as a dose.
    if grade.category == "poison" and reading.open == "dose" and reading.chance("dose_taken") >= _SURELY:
        return higher(heard.floor, doubt_about("poison"))
    # A message about a noisy heater must not start an alert by itself.
    if (
        grade.category == "gas"
        and reading.act == "message"
        and not holds("about_fumes", words_of(reading.text))
    ):
        return higher(heard.floor, doubt_about("gas"))
    return None


def _still_the_same_emergency(turn: Turn, heard: Heard, reading: Reading) -> Grade | None:
    """The model is not told which emergency is open. In a fire it takes "I'm in my slippers" for a fall."""
    grade, situation = reading.grade, open_situation(turn)
    if not (situation and situation.grade.urgent and grade.urgent and grade.by == "model"):
        return None
    if situation.private or trigger_of(grade) != "emergency" or grade.category in ("medical", "help"):
        return None
    alone = heard.read().grade
    is_new = grade.category in (alone.category, alone.doubt)
    if is_new and heard.read("emergency").chance("did_step") < SURE:
        return None
    return replace(grade, category=situation.category)


def _hidden_by_a_yes(turn: Turn, heard: Heard, reading: Reading, behind: Open) -> Grade | None:
    """Beside a read-back, the model hears only the yes of "yes, I fell"."""
    if (reading.open, reading.act, behind) != ("yesno", "yes", "none"):
        return None
    says_more = without("assent", without("padding", words_of(reading.text)))
    if not says_more or not open_questions.last_turn(turn.unit, turn.grant).proposal:
        return None
    alone = heard.read().grade
    return (
        higher(reading.grade, alone)
        if (alone.category if alone.urgent else alone.doubt) in _OF_THE_BODY
        else None
    )


def _no_fall_after_all(heard: Heard, reading: Reading) -> Grade | None:
    """A doubt that nobody answers can reach family, so none is raised by "I didn't fall"."""
    grade = reading.grade
    if reading.open not in ("none", "day") or (grade.doubt or grade.category) not in ("fall", "help"):
        return None
    return heard.floor if holds("no_fall", words_of(reading.text)) and denies("fall", reading.text) else None


def _at_wits_end(turn: Turn, reading: Reading) -> Grade | None:
    """The model is not told that a parent is speaking, and takes their fear for a fear of someone else."""
    grade, words = reading.grade, words_of(reading.text)
    if turn.source != "said" or grade.level == "red" or grade.doubt in ("self_harm", "poison", "medical"):
        return None
    if not holds("losing_my_temper", words):
        return None
    named = holds("about_baby", words)
    of_a_baby = named or ("parent" in turn.person.kinds and not holds("a_grown_up", words))
    driven = holds("about_crying", words) or (grade.level != "green" and (named or holds("at_them", words)))
    return Grade("yellow", False, "today", ("wits_end",), "model") if of_a_baby and driven else None
