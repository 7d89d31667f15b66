"""The plan: the rules, applied to this home's people and its own items."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import chain
from operator import attrgetter
from typing import NamedTuple

from hearthside.home import inventory
from hearthside.home.records import STAGES, Belonging, Home, Stage
from hearthside.home.rules import RULES, HomeRule
from hearthside.home.verdicts import verdict_key
from hearthside.people.households import Household
from hearthside.recalls.words import narrower
from hearthside.wording import Locale
from hearthside.wording.countries import poison_to_save

# A rule for cribs is for drop-side cribs too.
_RULED_AS = {sort: {sort, *narrower(sort)} for rule in RULES for sort in rule.items}
_RULED = frozenset(chain.from_iterable(_RULED_AS.values()))
_ANCHORING = [rule for rule in RULES if rule.id.startswith("anchor")]


def is_anchored(home: Home, item: Belonging) -> bool:
    return any(f"{rule.id}:{item.id}" in home.done for rule in _ANCHORING)


class Task(NamedTuple):
    """One thing to do in the home. A task with no rule stands for an item's recall."""

    id: str
    text: str
    room: str
    rule: HomeRule | None
    item: Belonging | None
    # Lower comes first.
    urgency: tuple[float, ...]


@dataclass(frozen=True)
class HomePlan:
    home: Home
    locale: Locale
    falls: bool
    stages: list[Stage]
    next_stage: Stage | None
    # Most urgent first, finished or not.
    tasks: list[Task]
    ahead: list[Task]
    # Never shown: a child's other stages, and anchoring furniture. They can be done before they are due.
    early: list[Task]

    @property
    def open(self) -> list[Task]:
        return [task for task in self.tasks if task.id not in self.home.done]

    @property
    def coming(self) -> list[Task]:
        return [task for task in self.ahead if task.id not in self.home.done]


class Rules(NamedTuple):
    falls: bool
    now: list[HomeRule]
    next_stage: Stage | None
    ahead: list[HomeRule]


@cache
def _rules_at(stages: frozenset[Stage], falls: bool) -> Rules:
    now, later = [], []
    following = [STAGES[at + 1] for at in sorted(map(STAGES.index, stages)) if at + 1 < len(STAGES)]
    for rule in RULES:
        if rule.start == "everyone" or (falls and rule.start == "falls") or stages.intersection(rule.stages):
            now.append(rule)
        elif rule.start in following:
            later.append(rule)
    next_stage = next((stage for stage in following if any(rule.start == stage for rule in later)), None)
    return Rules(falls, now, next_stage, [rule for rule in later if rule.start == next_stage])


def _stages(household: Household, home: Home) -> list[Stage]:
    # Until a parent says otherwise, the plan starts at the beginning.
    parent = any("parent" in person.kinds for person in household.people)
    return home.children or (["newborn"] if parent and not home.grown else [])


def rules_for(household: Household, home: Home) -> Rules:
    elder = any("elder" in person.kinds for person in household.people)
    falls = elder if home.fall_prevention is None else home.fall_prevention
    return _rules_at(frozenset(_stages(household, home)), falls)


def _urgency(rule: HomeRule, *, general: bool) -> tuple[float, ...]:
    # What the newest skill brings comes before what the parent has long known.
    return rule.urgency, general, -STAGES.index(rule.stages[0]) if rule.stages else 0


@cache
def _general_tasks(locale: Locale) -> dict[str, Task]:
    """By rule, the task that names none of a home's own items."""
    poison, tasks = poison_to_save(locale), {}
    for rule in RULES:
        if rule.always or not rule.items:
            anything = locale.say(f"home_rules.any.{rule.items[0]}") if rule.items else ""
            key = f"home_rules.task.{rule.id}"
            text = locale.say(key, item=anything, poison=poison)
            tasks[rule.id] = Task(rule.id, text, rule.room, rule, None, _urgency(rule, general=True))
    return tasks


def recall_tasks(
    locale: Locale, home: Home, items: list[Belonging], titles: dict[str, str]
) -> Iterator[Task]:
    """A task for each open recall, with the worst first."""
    troubled = [item for item in items if item.finding.verdict != "no recall found"]
    for item in sorted(troubled, key=attrgetter("finding.rank")):
        found = item.finding
        key = "seat" if found.match == "none" and not found.ban else verdict_key(found.verdict)
        key = "anchored" if key == "fix" and is_anchored(home, item) else key
        text = locale.say(f"home.recall_task.{key}", item=titles[item.id])
        urgency = -2 if found.serious else -1 if found.match == "likely" else 1.5
        yield Task(item.recall_task, text, item.room or "everywhere", None, item, (urgency,))


def plan_for(locale: Locale, household: Household, home: Home) -> HomePlan:
    rules, general = rules_for(household, home), _general_tasks(locale)
    # Nobody should be told how to adjust a crib that they should stop using.
    usable = [item for item in home.items if item.sort in _RULED and not item.finding.ban]
    titles = inventory.full_titles(locale, home.items)

    def tasks(rule: HomeRule) -> list[Task]:
        own = [
            Task(
                f"{rule.id}:{item.id}",
                locale.say(f"home_rules.task.{rule.id}", item=titles[item.id]),
                item.room or rule.room,
                rule,
                item,
                _urgency(rule, general=False),
            )
            for sort in rule.items
            for item in usable
            if item.sort in _RULED_AS[sort]
        ]
        applies = rule.id in general and (not rule.fixture or home.has(rule.fixture))
        return own or ([general[rule.id]] if applies else [])

    def ordered(rules: list[HomeRule], *more: Task) -> list[Task]:
        return sorted((*more, *chain.from_iterable(map(tasks, rules))), key=attrgetter("urgency"))

    now = ordered(rules.now, *recall_tasks(locale, home, home.items, titles))
    stages, shown = _stages(household, home), {rule.id for rule in (*rules.now, *rules.ahead)}
    not_due = [
        rule for rule in RULES if rule.id not in shown and (rule.stages if stages else rule in _ANCHORING)
    ]
    early = [task for task in ordered(not_due) if task.item or stages]
    return HomePlan(home, locale, rules.falls, stages, rules.next_stage, now, ordered(rules.ahead), early)


def later_tasks(plan: HomePlan, fixtures: set[str]) -> list[Task]:
    """What these will call for once the youngest child is further on."""
    youngest = min(map(STAGES.index, plan.stages), default=len(STAGES))
    return [
        task
        for task in _general_tasks(plan.locale).values()
        if task.rule and task.rule.fixture in fixtures and task.id not in plan.home.done
        if task.rule.stages and STAGES.index(task.rule.stages[0]) > youngest
    ]


def hand_over_ticks(home: Home, item: Belonging) -> bool:
    """What was ticked off for "the crib" holds for the first crib that is listed, unless it has just come."""
    if item.came_from or not home.belonging(item.id):
        return False
    ticked = [
        rule.id
        for rule in RULES
        if rule.id in home.done
        and [each.id for each in home.items if any(each.sort in _RULED_AS[sort] for sort in rule.items)]
        == [item.id]
    ]
    home.done = home.done.difference(ticked) | {f"{rule}:{item.id}" for rule in ticked}
    return bool(ticked)
