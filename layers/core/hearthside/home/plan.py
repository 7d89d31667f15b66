"""The plan: the rules, applied to this home's people and its own items."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from rapidfuzz.distance import Prefix

from hearthside.accounts.households import Household
from hearthside.base.replies import Refusal
from hearthside.home import inventory
from hearthside.home.language import WORDS, is_denied, is_pronoun, telling
from hearthside.home.records import STAGES, Belonging, Home, Stage
from hearthside.home.rules import RULES, Rule
from hearthside.home.verdicts import verdict_key
from hearthside.recalls.words import widened, words
from hearthside.wording import Locale
from hearthside.wording.countries import COUNTRIES

_DOING = frozenset(words(WORDS["doing"]))
_REMEDIED = frozenset(words(WORDS["remedied"]))
_RECALL = _REMEDIED | frozenset(words(WORDS["recall"]))
_MOST_OFFERED = 3


@dataclass(frozen=True)
class Task:
    """With no rule, it is an item's recall."""

    id: str
    text: str
    room: str
    rule: Rule | None
    item: Belonging | None


@dataclass(frozen=True)
class Plan:
    home: Home
    locale: Locale
    falls: bool
    stages: list[Stage]
    next_stage: Stage | None
    # Most urgent first, finished or not.
    tasks: list[Task]
    ahead: list[Task]

    @property
    def open(self) -> list[Task]:
        return [task for task in self.tasks if task.id not in self.home.done]

    @property
    def coming(self) -> list[Task]:
        return [task for task in self.ahead if task.id not in self.home.done]


def _tasks(locale: Locale, home: Home, rule: Rule, by_sort: dict[str, list[Belonging]]) -> Iterator[Task]:
    key, country = f"home_rules.task.{rule.id}", COUNTRIES[locale.country]
    own = [item for sort in rule.items for item in by_sort.get(sort, ())]
    for item in own:
        text = locale.say(key, item=inventory.in_full(locale, home, item))
        yield Task(f"{rule.id}:{item.id}", text, item.room or rule.room, rule, item)
    if not rule.items or (rule.always and not own):
        anything = locale.say(f"home_rules.any.{rule.items[0]}") if rule.items else ""
        text = locale.say(key, item=anything, poison=country.poison or country.emergency)
        yield Task(rule.id, text, rule.room, rule, None)


def _recalls(locale: Locale, home: Home) -> Iterator[Task]:
    for item in sorted(home.items, key=lambda item: item.finding.rank):
        if (verdict := item.finding.verdict) != "no recall found":
            key = "seat" if item.finding.match == "none" and not item.finding.ban else verdict_key(verdict)
            text = locale.say(f"home.recall_task.{key}", item=inventory.in_full(locale, home, item))
            yield Task(item.recall_task, text, item.room or "everywhere", None, item)


def _urgency(task: Task) -> tuple[float, ...]:
    if task.rule:
        # What the newest skill brings comes before what the parent has long known.
        start = STAGES.index(task.rule.stages[0]) if task.rule.stages else 0
        return task.rule.urgency, task.item is None, -start
    if task.item and task.item.finding.serious:
        return (-2,)
    return (-1,) if task.item and task.item.finding.match == "likely" else (1.5,)


def plan_for(locale: Locale, household: Household, home: Home) -> Plan:
    kinds = {kind for person in household.people for kind in person.kinds}
    falls = "elder" in kinds if home.fall_prevention is None else home.fall_prevention
    # Until a parent says otherwise, the plan starts at the beginning.
    stages: list[Stage] = home.children or (["newborn"] if "parent" in kinds and not home.grown else [])
    following = [STAGES[at + 1] for at in sorted(map(STAGES.index, stages)) if at + 1 < len(STAGES)]
    by_sort: dict[str, list[Belonging]] = {}
    for item in home.items:
        # Nobody should be told how to adjust a crib that they should stop using.
        if item.sort and not item.finding.ban:
            for sort in widened([item.sort]):
                by_sort.setdefault(sort, []).append(item)

    def applies(rule: Rule) -> bool:
        return (
            rule.start == "everyone"
            or (falls and rule.start == "falls")
            or any(s in rule.stages for s in stages)
        )

    def ordered(rules: list[Rule], *more: Task) -> list[Task]:
        return sorted(
            (*more, *(task for rule in rules for task in _tasks(locale, home, rule, by_sort))), key=_urgency
        )

    later = [rule for rule in RULES if rule.start in following and not applies(rule)]
    next_stage = next((stage for stage in following if any(rule.start == stage for rule in later)), None)
    tasks = ordered(list(filter(applies, RULES)), *_recalls(locale, home))
    ahead = ordered([rule for rule in later if rule.start == next_stage])
    return Plan(home, locale, falls, stages, next_stage, tasks, ahead)


def among(word: str, known: Collection[str]) -> bool:
    """Endings are let go: "anchored" is "anchor"."""
    if word in known or "_" in word:
        return word in known
    return any(
        Prefix.similarity(word, other) >= max(4 if word.isascii() else 2, min(len(word), len(other)) - 1)
        for other in known
        if "_" not in other
    )


def says_remedied(said: str) -> bool:
    return not _REMEDIED.isdisjoint(telling(said))


def _share_named(plan: Plan, task: Task, said: frozenset[str]) -> float:
    known = telling(task.text) | (inventory.words_for(plan.locale, task.item) if task.item else set())
    if task.rule:
        english = Locale().say(f"home_rules.task.{task.rule.id}", item="", poison="")
        known |= telling(english) | telling(task.rule.also) | set(words(task.rule.also))
        known |= (
            set() if task.item else {*task.rule.items, *telling(inventory.room_name(plan.locale, task.room))}
        )
    elif said.isdisjoint(_RECALL):
        # Naming a recalled item is not enough to close its recall.
        return 0
    else:
        known |= _RECALL
    return sum(among(word, known) for word in said) / len(said)


def find_task(
    plan: Plan, words_said: str, *, about: Belonging | None = None, finishing: bool = False
) -> Task:
    """The one task that accounts for every telling word. Anything less is asked about, never guessed."""
    every = [*plan.tasks, *plan.ahead]
    if by_id := next((task for task in every if task.id == words_said), None):
        return by_id
    if finishing and is_denied(words_said) and all(task.text != words_said for task in every):
        raise Refusal("home.not_done")
    said = telling(words_said) - _DOING
    every = [task for task in every if about is None or task.item is about]
    shares = [(_share_named(plan, task, said), task) for task in every if said and not is_pronoun(words_said)]
    whole = [task for share, task in shares if share == 1]
    whole = [task for task in whole if task in plan.tasks] or whole
    exact = [task for task in whole if telling(task.text) - _DOING == said]
    if len(whole) == 1 or (len(exact) == 1 and not exact[0].item):
        return (exact or whole)[0]
    best = max((share for share, _ in shares), default=0)
    near = whole or [task for share, task in shares if share == best >= 0.5]
    if not near:
        raise Refusal("home.no_such_task")
    options = [f'"{task.text}"' for task in near[:_MOST_OFFERED]]
    raise Refusal("home.which_task", options=plan.locale.listed(options, "or"))
