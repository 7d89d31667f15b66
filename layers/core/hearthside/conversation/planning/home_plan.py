"""Requests about the home's plan: what is left, what was done, and what the home has."""

import re
from collections.abc import Mapping
from dataclasses import replace
from datetime import timedelta

from hearthside.base.replies import Refusal, Reply, spoken
from hearthside.companion.confidences import is_private
from hearthside.companion.discretion import wants_privacy
from hearthside.companion.memory import book_of
from hearthside.companion.smalltalk import asks
from hearthside.conversation.planning.products import products_in
from hearthside.conversation.planning.steps import MAX_SHORT, Planner, Said, Step, calling, saying, with_spans
from hearthside.home import inventory
from hearthside.home.fixtures import fixture_named, fixtures_in
from hearthside.home.milestones import stage_said
from hearthside.home.naming_tasks import Mention, clauses_done, tasks_in
from hearthside.home.plan import HomePlan, Task, plan_for
from hearthside.home.plan_views import first_few
from hearthside.home.records import UNASSUMED, Belonging, home_of
from hearthside.home.vocabulary import WORDS, is_denied, room_in, room_of
from hearthside.language.assent import answer_in
from hearthside.language.numbers import place_in_list
from hearthside.language.scheme import Act
from hearthside.language.tokens import words_of
from hearthside.language.word_lists import holds
from hearthside.recalls.words import product, words

_WHAT_IS_LEFT = re.compile(WORDS["requests"]["what_is_left"], re.X)
_THE_PLAN = re.compile(WORDS["requests"]["the_plan"], re.X)
_IS_IT_LISTED = re.compile(WORDS["requests"]["is_it_listed"], re.X)
_THE_THINGS = re.compile(WORDS["requests"]["the_things"], re.X)
_GOT_RID_OF = re.compile(WORDS["requests"]["got_rid_of"], re.X)
_CHILDS_AGE = re.compile(WORDS["requests"]["childs_age"], re.X)
_CARRIED_OUT = re.compile(WORDS["requests"]["carried_out"], re.X)
_IS_IT_A_DANGER = re.compile(WORDS["requests"]["is_it_a_danger"], re.X)
# Words that are plain enough need the model only to find their act possible.
_POSSIBLE = 0.05
_ANOTHER_LIST = 0.5
_AGE_HOLDS = timedelta(days=30)
_MOST_AT_ONCE = 10
_FEW_WORDS = 4
_TALK: tuple[Act, ...] = ("chat", "answer", "amend", "yes", "no")
_ABOUT_THINGS: tuple[Act, ...] = ("item_add", "item_remove", "item_edit", "task_reopen")
_NO_PRODUCTS = frozenset({"stairs", "pool", *UNASSUMED})


def _plan(said: Said) -> HomePlan:
    turn = said.turn
    return plan_for(turn.locale, turn.household, home_of(turn.unit))


def _mentions(plan: HomePlan, names: list[str], *, finishing: bool = True) -> list[Mention]:
    try:
        return [each for name in names for each in tasks_in(plan, name, finishing=finishing)]
    except Refusal:
        return []


def _tasks(said: Said) -> list[str]:
    named = said.each("what") or said.each("item") or said.each("pick")
    return [said.listed(task) or task for task in named] or said.last.listed[:1] or [said.whole]


def _clauses(said: Said, plan: HomePlan) -> list[str]:
    return [clause[-MAX_SHORT:] for clause in clauses_done(plan, said.reading.text)][:_MOST_AT_ONCE]


def _surely_done(said: Said, plan: HomePlan) -> list[Task]:
    found = [each.tasks[0] for each in _mentions(plan, _clauses(said, plan)) if each.sure]
    return [task for task in found if task.id not in plan.home.done][:_MOST_AT_ONCE]


def _listed(plan: HomePlan, name: str) -> Belonging | None:
    try:
        return inventory.named(plan.locale, plan.home, name)
    except Refusal:
        return None


def with_the_rest(said: Said, step: Step) -> Step:
    """A turn has one act, but "we threw out the swing, and Leo anchored the dresser" makes two changes."""
    text, plan = said.reading.text, _plan(said)
    if "?" in text or is_denied(text):
        return step
    names = [found["what"] for found in _GOT_RID_OF.finditer(" ".join(words_of(text)))]
    gone = [item for name in names if (item := _listed(plan, name))]
    tasks = [task for task in _surely_done(said, plan) if task.rule and task.item not in gone]
    if not tasks:
        return step
    arguments = {**step.arguments, "done": [task.id for task in tasks]}
    if gone or "remove" in arguments:
        # The dresser that was anchored has not gone, though the model may mark both alike.
        kept = [task.item for task in tasks if task.item]
        marked = [name for name in step.arguments.get("remove", ()) if _listed(plan, name) not in kept]
        arguments["remove"] = marked or [item.id for item in gone] or None
    elif "done" in step.arguments:
        return step
    # Adding a thing changes the ids of its tasks, so their words are given.
    return calling(step.tool, **arguments | ({"done": _clauses(said, plan)} if "add" in arguments else {}))


def _only_describes(said: Said, plan: HomePlan) -> bool:
    """ "The cords hang by the crib" has all the words of a task, and tells of nothing done."""
    text = said.reading.text
    flat = " ".join(words_of(text))
    if _IS_IT_A_DANGER.search(flat):
        *told, _ = re.split(r"[,.;!]\s|\b(?:is|are|should)\b", text, maxsplit=1, flags=re.I)
        return not clauses_done(plan, " ".join(told))
    if said.turn.locale.language != "en" or len(flat.split()) <= _FEW_WORDS or is_denied(text):
        return False
    return not (_CARRIED_OUT.search(flat) or clauses_done(plan, text))


def _hazard_told(said: Said, plan: HomePlan) -> Step | None:
    """What the plan says to do about it."""
    named = [task for each in _mentions(plan, [said.whole], finishing=False) for task in each.tasks]
    there = fixtures_in(said.reading.text).keys()
    of_it = [task for task in (*plan.tasks, *plan.ahead) if task.rule and there & {*task.rule.items}]
    if not (tasks := named or of_it):
        return None
    return Step(reply=Reply(spoken(said.turn.say("home.worth_fixing"), first_few(plan.locale, tasks, 2))))


def _done(said: Said) -> Step | None:
    """The model's spans or the turn's own clauses, whichever name more."""
    plan, marked = _plan(said), _tasks(said)
    if _only_describes(said, plan):
        return _hazard_told(said, plan)
    clauses = _clauses(said, plan)
    if not any(said.each(kind) for kind in ("what", "item", "pick")):
        # "Done" means the task last said, but words that name some other thing do not.
        unnamed = len(said.whole.split()) <= _FEW_WORDS or not products_in(said.reading)
        named = clauses or _mentions(plan, [said.whole], finishing=False)
        marked = marked if unnamed and not named else [said.whole]

    def worth(names: list[str]) -> tuple[int, int]:
        found = _mentions(plan, names)
        return sum(each.sure for each in found), len(found)

    better = worth(clauses) > worth(marked) and not is_denied(said.reading.text)
    return with_the_rest(said, calling("update_home", done=clauses if better else marked))


def task_meant(said: Said) -> Step | None:
    """The answer to "do you mean this task, or that one?"."""
    last, reading = said.last, said.reading
    argument = next((name for name in ("done", "reopen", "task") if name in last.arguments), None)
    if last.tool != "update_home" or last.wanted != "done" or not argument:
        return None
    plan, given = _plan(said), last.arguments[argument]
    asked = _mentions(plan, given if isinstance(given, list) else [given], finishing=argument == "done")
    offered = next((each.tasks for each in asked if not each.sure), [])
    short = len(said.whole.split()) <= _FEW_WORDS
    place = place_in_list(reading.first("pick") or said.whole) if short else None
    narrowed = replace(plan, tasks=offered, ahead=[], early=[])
    named = [each.tasks[0] for each in _mentions(narrowed, [said.whole]) if each.sure]
    if named and reading.act in (*_TALK, "choose", "task_done"):
        chosen = named
    elif place is not None and -len(offered) <= place < len(offered):
        chosen = [offered[place]]
    elif short and not is_denied(said.whole) and holds("everyone", words_of(said.whole)):
        chosen = offered
    else:
        chosen = offered if len(offered) == 1 and answer_in(reading) else []
    if not chosen:
        return None
    ids = [task.id for task in chosen]
    return Step(last.tool, {**last.arguments, argument: ids[0] if argument == "task" else ids})


def _having(said: Said, found: Mapping[str, bool | None], **more: object) -> Step:
    products = products_in(said.reading) if said.reading.act == "item_add" else []
    added = [item for item in products if found.get(fixture_named(item["name"]) or "") is not False]
    return calling(
        "update_home",
        has=[fixture for fixture, has in found.items() if has] or None,
        lacks=[fixture for fixture, has in found.items() if has is False] or None,
        add=[item for item in added if fixture_named(item["name"]) not in _NO_PRODUCTS] or None,
        **more,
    )


def _fact(said: Said) -> Step:
    text = said.reading.text
    spoken = words_of(text)
    # "The only bathroom is upstairs" has no word for having, and a task too many does no harm.
    implied = None if is_denied(text) else True
    found = {name: implied if has is None else has for name, has in fixtures_in(text).items()}
    step = _having(said, found, fall_prevention=holds("older_adult", spoken) or None)
    renting = saying(said, "renting") if holds("renting", spoken) else None
    if renting and renting.reply and step.arguments.keys() & {"has", "lacks"}:
        return replace(step, opening=renting.reply.speech)
    return renting or (step if step.arguments else saying(said, "plan_unchanged"))


def _age_in(text: str) -> re.Match[str] | None:
    found = _CHILDS_AGE.search(" ".join(words_of(text)))
    return found if found and stage_said(found[0]) else None


def _stage_is_a_guess(said: Said) -> bool:
    home = home_of(said.turn.unit)
    return "parent" in said.turn.person.kinds and not (home.children or home.grown)


def _age_told(said: Said) -> Step | None:
    """Until a parent gives an age the plan is a newborn's, so the first one that they give is taken up."""
    reading = said.reading
    if reading.act not in ("chat", "report") or asks(reading) or wants_privacy(reading) or reading.states:
        return None
    if not (age := _age_in(reading.text)) or not _stage_is_a_guess(said):
        return None
    # In "he's ten weeks old and he won't feed", the age is not the news.
    is_the_news = stage_said(age["then"]) if age["then"] else reading.act == "chat" or age[0] == age.string
    if not is_the_news:
        return None
    step = calling("update_home", milestone=age[0])
    # With only a name and an age, it may be a nephew or a puppy.
    sure = age["child"] or reading.chance("milestone") >= _POSSIBLE
    return step if sure else replace(step, reply=saying(said, "sure.milestone").reply, offered=True)


def _remembered(said: Said) -> list[str]:
    """Newest first. The plan is the whole household's, so nothing private may shape it."""
    turn = said.turn
    if len(turn.maybe) > 1 or not turn.grant.may("memories", turn.person.id):
        return []
    book = book_of(turn.unit, turn.person)
    lately = (each for each in reversed(book.at_hand()) if turn.unit.now - each.kept < _AGE_HOLDS)
    return [memory.text.rpartition(":")[2] for memory in lately if not is_private(book, memory)]


def _the_plan(said: Said) -> Step:
    """What is said beside the request, or was said before, is applied first."""
    turn, room = said.turn, said.span("room")
    told = [said.reading.text, *_remembered(said)] if _stage_is_a_guess(said) else []
    age = next(filter(None, map(_age_in, told)), None)
    found = {name: has for name, has in fixtures_in(said.reading.text).items() if has is not None}
    home = home_of(turn.unit).model_copy(deep=True)
    found = {name: has for name, has in found.items() if has is False or not home.has(name)}
    if not (age or found):
        return calling("get_safety_plan", room=room)
    step = _having(said, found, milestone=age[0] if age else None)
    if age and not room:
        # A new stage is told with its first tasks.
        return step
    for name, has in found.items():
        home.note(name, has)
    home.children = [stage] if age and (stage := stage_said(age[0])) else home.children
    plan = plan_for(turn.locale, turn.household, home)
    tasks = [task for task in plan.open if not room or task.room == room_of(room)]
    where = turn.say("home.plan.room", room=inventory.room_name(turn.locale, room_of(room))) if room else None
    return replace(step, opening=spoken(where, first_few(turn.locale, tasks, 2)) if tasks else None)


def _still_listed(said: Said, flat: str) -> Step | None:
    if _THE_THINGS.fullmatch(flat):
        return calling("get_safety_plan", view="items")
    if not (asked := _IS_IT_LISTED.fullmatch(flat)):
        return None
    plan, what = _plan(said), asked["what"][:MAX_SHORT]
    # In "is the dresser still on my list? Leo anchored it", the second part is news.
    news = clauses_done(plan, f"{asked['rest']} {what}") if asked["rest"] else {}
    if done := [each.tasks[0].id for found in news.values() for each in found if each.sure]:
        return calling("update_home", done=done)
    known = _listed(plan, what) or _mentions(plan, [what], finishing=False) or product(words(what)).kinds
    # Pills and milk are on other lists.
    other = said.reading.all("med") or said.reading.chance("remind_list", "med_list") >= _ANOTHER_LIST
    ours = asked["which"] or (known and (asked["plan"] or not other))
    return calling("get_safety_plan", view="status", item=what) if ours else None


def plain_request(said: Said) -> Step | None:
    """What the words say outright, whichever act the model took them for."""
    reading = said.reading
    if said.turn.grade.level != "green":
        return None
    in_the_plan, flat = reading.open == "plan", " ".join(words_of(reading.text))
    if step := _still_listed(said, flat) or _age_told(said):
        return step
    if left := _WHAT_IS_LEFT.fullmatch(flat):
        room = room_in(left["where"] or "")
        # In any other home, "what's left in the kitchen" is more likely about supper.
        a_room = room and (in_the_plan or reading.chance("plan") >= _POSSIBLE)
        of_a_parent = "left" in flat and reading.open != "reminder" and "parent" in said.turn.person.kinds
        bare = not left["where"] and (in_the_plan or of_a_parent)
        if _THE_PLAN.fullmatch(left["where"] or "") or a_room or bare:
            return calling("get_safety_plan", room=room)
    maybe = reading.act in (*_TALK, "item_check") and (
        in_the_plan or reading.chance("home_fact") >= _POSSIBLE
    )
    if (maybe or reading.act in _ABOUT_THINGS) and not ("?" in reading.text or "recall" in flat):
        found = fixtures_in(reading.text)
        # A product that they have is checked, and one that is gone is taken off their list.
        lacking = False in found.values() and reading.act != "item_remove"
        if lacking or any(found.get(name) is not None for name in _NO_PRODUCTS):
            return _having(said, found)
    return None


def in_passing(said: Said) -> Step | None:
    """A finished task that is told as news is offered for ticking off."""
    reading = said.reading
    if reading.act not in _TALK or "?" in reading.text or is_denied(reading.text):
        return None
    of_a_parent = "parent" in said.turn.person.kinds and product(words(reading.text)).kinds
    if not (of_a_parent or reading.open == "plan" or reading.chance("task_done") >= _POSSIBLE):
        return None
    plan = _plan(said)
    if _only_describes(said, plan) or not (tasks := _surely_done(said, plan)):
        return None
    ticking = calling("update_home", done=[task.id for task in tasks])
    if "remove" in (both := with_the_rest(said, ticking)).arguments:
        return both
    question = saying(
        said, "sure.these_tasks", tasks=plan.locale.listed([f'"{task.text}"' for task in tasks])
    )
    return replace(ticking, reply=question.reply, offered=True)


PLANNERS: Mapping[Act, Planner] = {
    "plan": _the_plan,
    "plan_next": with_spans("get_safety_plan", {"view": "next_stage"}),
    "plan_calendar": with_spans("get_safety_plan", {"view": "calendar"}),
    "task_done": _done,
    "task_reopen": lambda said: calling("update_home", reopen=_tasks(said)),
    "task_schedule": lambda said: calling("update_home", task=_tasks(said)[0], when=said.span("when")),
    "milestone": lambda said: calling("update_home", milestone=said.reading.text),
    "home_fact": _fact,
    "supplies": lambda said: calling("order_supplies", only=said.each("item") or None, send_to=said.named()),
}
