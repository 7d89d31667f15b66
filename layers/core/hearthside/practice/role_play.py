"""Role-plays: a scene, an answer in the person's own words, and feedback."""

from hearthside.acquaintances.history import wishes_in
from hearthside.base.cards import note
from hearthside.base.replies import Reply
from hearthside.language.cues import cues
from hearthside.language.grades import GREEN, Grade, higher
from hearthside.language.scheme import EMERGENCIES, Act
from hearthside.language.tokens import words_of
from hearthside.practice import progress
from hearthside.practice.pretending import PracticeAnswer, hear, is_our_own, read_answer, reports
from hearthside.practice.scenes import IN_PLAY_FOR, Practice, in_play, menu, save, scene_reply, scenes
from hearthside.situations.review import ask_for_review
from hearthside.turns import Turn
from hearthside.wording.countries import emergency_number

_INTENTS: dict[Act, str] = {
    "practice_stop": "stop", "practice_list": "list", "practice_hint": "hint",
    "practice_progress": "progress", "practice_reply": "answer",
}  # fmt: skip
# What a person might say to the caller in a scene, or about it.
_WITHIN_A_SCENE: tuple[Act, ...] = (
    *_INTENTS, "practice_start", "yes", "no", "unsure", "answer", "choose", "cancel", "chat", "report",
    "greet", "bye", "thanks", "call", "get_help", "repeat", "unserved",
)  # fmt: skip
_SURE = 0.7


def _intent_read(turn: Turn) -> str | None:
    reading = turn.reading
    # Stopping by mistake costs little, and being kept in a scene is upsetting.
    sure = reading and (reading.act == "practice_stop" or reading.chance(reading.act) >= _SURE)
    return _INTENTS.get(reading.act) if reading and sure else None


def steps_outside(turn: Turn) -> bool:
    """Whether words in the middle of a scene ask for something else, such as the time or a reminder."""
    reading = turn.reading
    if not reading or reading.open != "practice" or turn.grade.level != "green":
        return False
    asks = reading.act not in _WITHIN_A_SCENE and reading.chance(reading.act) >= _SURE
    return asks and not read_answer(turn.words).framed


def take_turn(turn: Turn, action: str | None) -> Reply | None:
    """Play one turn.

    If the words are real, end the role-play and return None, so that the caller acts on `turn.grade`.
    """
    practice, answer = in_play(turn), read_answer(turn.words)
    intent = action or _intent(practice, answer, _intent_read(turn))
    about_the_play = intent in ("stop", "list", "hint", "progress")
    if _ends_the_play(turn, practice, answer) or (about_the_play and _alarming(turn, answer)):
        _stop_for_real(turn, practice)
        return None
    if intent == "answer" and practice:
        return _answer(turn, practice, answer)
    if about_the_play:
        turn.set_grade_aside()
        return _stop(turn, practice) if intent == "stop" else _about_the_play(turn, practice, intent)
    return _start(turn, answer, picked=action == "start")


def _about_the_play(turn: Turn, practice: Practice | None, intent: str) -> Reply:
    waiting = practice if practice and practice.left else None
    if intent == "progress":
        reply = progress.report(turn)
        reply.facts["awaiting_answer"] = bool(waiting)
        return reply
    if intent == "list" or not waiting:
        return menu(turn)
    save(turn, waiting)
    return scene_reply(turn, waiting, [_hint(turn, waiting)])


def _hint(turn: Turn, practice: Practice) -> str:
    return turn.say("practice.unclear", hint=turn.say(f"practice.hint.{scenes()[practice.scene].helps[0]}"))


def _ends_the_play(turn: Turn, practice: Practice | None, answer: PracticeAnswer) -> bool:
    """Whether the person says that this is real, or that the scene is happening in their own life."""
    trouble = scenes()[practice.scene].trouble if practice else None
    if trouble and _is_their_life(turn, answer):
        turn.grade = higher(turn.grade, Grade("yellow", False, trouble))
        return True
    yes = "yes" in answer.talk and "pretend" not in answer.talk and (answer.short or not answer.framed)
    return "real" in answer.talk or bool(practice and practice.questioned and yes)


def _is_their_life(turn: Turn, answer: PracticeAnswer) -> bool:
    # With no sign of trouble, "I saw my grandson yesterday" is an answer.
    troubled = turn.grade.level != "green" or (wishes_in(turn.grade.signs) and not answer.good)
    return "happens_to_me" in answer.talk or bool("my_life" in answer.talk and troubled)


def _alarming(turn: Turn, answer: PracticeAnswer) -> bool:
    """A bare "stop the practice" may sound urgent to a model. Anything longer that does is real."""
    if not turn.grade.urgent:
        return turn.grade.level == "red" and not answer.framed
    return not (answer.short and turn.grade.by == "model" and "quit" in answer.talk)


def _intent(practice: Practice | None, answer: PracticeAnswer, read: str | None) -> str:
    """`read` is what the model takes the words for. A plain "stop" ends the play even with the model down."""
    waiting = practice and (practice.left or practice.questioned or answer.framed)
    if practice and practice.left and "frame" in answer.talk and answer.acts and "pretend" not in answer.talk:
        return "answer"  # "I'd say that's enough and hang up" is said to the caller.
    declines = answer.short and ("refuse" in answer.good or "no_more" in answer.talk)
    # To someone who is pushing, "stop" is the answer.
    halts = practice and scenes()[practice.scene].trouble != "pressure" and "halt" in answer.talk
    if "quit" in answer.talk or halts or (practice and not waiting and declines):
        return "stop"
    if "menu" in answer.talk:
        return "list"
    # A move in the scene is an answer, however much it sounds like giving up or asking for help.
    if read and not (waiting and answer.acts) and (waiting or read != "answer"):
        return read
    if practice and practice.questioned and answer.short and "pretend" in answer.talk:
        return "answer"
    return "answer" if waiting and not answer.talk & {"request", "next"} else "start"


def overhear(turn: Turn) -> Reply | None:
    """Words sent to another tool are part of the play only when they plainly read as an answer."""
    if not (practice := in_play(turn)):
        return None
    answer, grade = read_answer(turn.words), turn.grade
    hearing = hear(answer, grade, scenes()[practice.scene].emergencies, asked_before=True)
    if _ends_the_play(turn, practice, answer) or hearing == "real":
        _stop_for_real(turn, practice)
        return None
    if "quit" in answer.talk and practice.left and answer.short and grade.level == "green":
        return _stop(turn, practice)
    if grade.level == "green" and practice.left and _intent_read(turn):
        return take_turn(turn, None)
    vague = grade.level == "green" or (grade.urgent and (grade.by == "model" or grade.category == "help"))
    supposed = answer.framed and (hearing == "play" or vague)
    plainly = (supposed and (answer.acts or grade.urgent)) or (
        practice.left and answer.acts and vague and (answer.short or grade.urgent)
    )
    return _answer(turn, practice, answer) if plainly and (practice.left or grade.urgent) else None


def explain_concern(turn: Turn) -> Reply | None:
    """Answer a host's model that took the scene itself for danger. Return None for any other concern."""
    if turn.source != "said" or not (practice := in_play(turn)):
        return None
    answer, scene = read_answer(turn.words), scenes()[practice.scene]
    in_scene = turn.grade.category in scene.emergencies and practice.left
    if "real" in answer.talk or not (answer.framed or in_scene or (practice.left and answer.acts)):
        return None
    if hear(answer, turn.grade, scene.emergencies, asked_before=False) == "real":
        return None
    return scene_reply(turn, practice, [_question(turn, practice)])


def _stop_for_real(turn: Turn, practice: Practice | None) -> None:
    if practice:
        turn.unit.delete(practice)
        turn.grade = higher(turn.grade, practice.doubt or GREEN)
    if turn.grade.level == "green":
        # "This is real" names no danger, so the person is asked whether they are okay.
        turn.grade = Grade("red", True, "help", by="model")


def _question(turn: Turn, practice: Practice) -> str:
    practice.doubt = turn.grade if turn.grade.urgent else None
    save(turn, practice)
    turn.set_grade_aside(leaving=Grade("yellow", False, turn.grade.category, by="model"))
    return turn.say("practice.if_real", emergency=emergency_number(turn.locale))


def _start(turn: Turn, answer: PracticeAnswer, *, picked: bool) -> Reply | None:
    named = cues("practice/practice").best("scenes", words_of(turn.words))
    last, order = turn.unit.get(Practice, turn.grant.id), list(scenes())
    scene = scenes()[
        named
        or progress.take_suggestion(turn)
        or order[(order.index(last.scene) + 1 if last else 0) % len(order)]
    ]
    if picked and named and is_our_own(turn.words, f"scenes.{named}.title"):
        turn.set_grade_aside()
    hearing = hear(answer, turn.grade, scene.emergencies if named else [], asked_before=False)
    # With no scene under way, only a request for one or a bare topic such as "fire" can be pretend.
    topic = answer.short and named and "report" not in answer.talk
    stated = turn.grade.level != "green" and not (topic or (answer.framed and hearing == "play"))
    if hearing == "real" or stated:
        _stop_for_real(turn, in_play(turn))
        return None
    practice = Practice(
        id=turn.grant.id, person=turn.person.id, scene=scene.name, heard=turn.unit.now, left=scene.rounds
    )
    opening = _question(turn, practice) if hearing == "doubt" else turn.say("practice.opening")
    save(turn, practice)
    turn.set_grade_aside()
    return scene_reply(turn, practice, [opening], turn.say(f"scenes.{scene.name}.scene"))


def _answer(turn: Turn, practice: Practice, answer: PracticeAnswer) -> Reply | None:
    scene = scenes()[practice.scene]
    hearing = hear(answer, turn.grade, scene.emergencies, asked_before=practice.questioned)
    if hearing == "real" or (hearing == "doubt" and not practice.left and not answer.framed):
        _stop_for_real(turn, practice)
        return None
    was_asked, practice.questioned, practice.doubt = practice.questioned, False, None
    unsure = turn.grade.level != "green" and turn.grade.category in EMERGENCIES
    if hearing == "doubt" or (unsure and not (answer.acts or answer.framed)):
        must_ask = reports(answer, turn.grade)
        said = [_question(turn, practice)]
        if must_ask:
            practice.questioned = True
            return scene_reply(turn, practice, [*said, turn.say("practice.or_go_on")])
    else:
        said = []
        if not (answer.acts or answer.framed) and len(turn.maybe) == 1:
            ask_for_review(turn, [*scene.emergencies, "help"])
        turn.set_grade_aside()
    prompt = (
        turn.say(f"scenes.{scene.name}.{'scene' if practice.left == scene.rounds else 'push'}")
        if practice.left
        else None
    )
    not_real = was_asked and not answer.framed and ("pretend" in answer.talk or answer.good == ["refuse"])
    if prompt and (not_real or ("repeat" in answer.talk and not answer.acts)):
        save(turn, practice)
        return scene_reply(turn, practice, [], prompt)
    return _feed_back(turn, practice, answer, said)


def _feed_back(turn: Turn, practice: Practice, answer: PracticeAnswer, said: list[str]) -> Reply:
    scene = scenes()[practice.scene]
    helped = [move for move in scene.helps if move in answer.good]
    risky = [
        move for move in answer.risky if move in cues("practice/practice").data["scenes"][scene.name]["risks"]
    ]
    # In "okay, but no", the "okay" is no agreement, because a helpful move comes with it.
    risky = [move for move in risky if move != "agree" or not helped]
    if risky:
        outcome, said = "risky", [*said, turn.say(f"practice.risky.{risky[0]}")]
    elif helped:
        new = [move for move in helped if move not in practice.used]
        praise = [turn.say(f"practice.good.{move}") for move in new[:2]] or [turn.say("practice.held_firm")]
        outcome, said = "helpful", [*said, *praise]
    elif practice.left and not practice.retried:
        practice.retried = True
        save(turn, practice)
        return scene_reply(turn, practice, [*said, _hint(turn, practice)], outcome="unclear")
    else:
        outcome, said = "unclear", [*said, turn.say("practice.one_way")]
    practice.used = list(dict.fromkeys([*practice.used, *helped]))
    practice.left = max(0, practice.left - 1) if outcome == "helpful" else 0
    save(turn, practice)
    if practice.left:
        return scene_reply(turn, practice, said, turn.say(f"scenes.{scene.name}.push"), outcome)
    progress.record(turn, scene.name, went_well=outcome == "helpful")
    lesson = turn.say(f"scenes.{scene.name}.lesson", emergency=emergency_number(turn.locale))
    return scene_reply(turn, practice, [*said, lesson, turn.say("practice.another")], outcome=outcome)


def _stop(turn: Turn, practice: Practice | None) -> Reply:
    if practice:
        practice.heard = turn.unit.now - IN_PLAY_FOR
        turn.unit.put(practice)
    speech = turn.say("practice.stopped")
    return Reply(speech, {"practice": "stopped", "awaiting_answer": False}, note(speech), level="green")
