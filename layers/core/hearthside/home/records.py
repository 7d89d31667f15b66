"""What a household has told us about its home. It belongs to the household, and to no one person."""

from typing import Literal, get_args

from pydantic import AwareDatetime, BaseModel, Field

from hearthside.base.records import Record, new_id
from hearthside.base.store import Key
from hearthside.base.unit import Unit
from hearthside.home.vocabulary import names_a_medicine
from hearthside.recalls import MATCHES, VERDICTS, Item, RecallIndex, Result
from hearthside.recalls.item import Match, Topic, Verdict
from hearthside.recalls.library import LIBRARY_KEY
from hearthside.recalls.owning import Owned

MAX_ITEMS = 200
MAX_CHILDREN = 6
_MAX_BYTES = 250_000
# Any other fixture is planned for until the household says that it has none.
UNASSUMED = frozenset({"fireplace"})

Stage = Literal["newborn", "rolling", "sitting", "crawling", "standing", "walking", "climbing"]
STAGES: tuple[Stage, ...] = get_args(Stage)


class Finding(BaseModel, frozen=True):
    """What the household was last told about an item."""

    verdict: Verdict = "no recall found"
    match: Match = "none"
    number: str | None = None
    ban: str | None = None
    ask: Topic | None = None
    # Part of the history that matters for this item was not held.
    partial: bool = False

    @classmethod
    def of(cls, result: Result) -> "Finding":
        if result.out_of_scope:
            # There is no label to chase, so it makes no task and no alert.
            return cls()
        first = result.recalls[0] if result.recalls else None
        return cls(
            verdict=result.verdict,
            match=result.match,
            number=first.number if first and first.reason != "kind" else None,
            ban=result.ban.kind if result.ban and result.ban.certain else None,
            ask=result.ask.about if result.ask else None,
            partial=any(source != "fda" for source in result.unchecked),
        )

    @property
    def rank(self) -> tuple[int, int]:
        """A number for sorting by seriousness, where lower is worse."""
        return VERDICTS.index(self.verdict), MATCHES.index(self.match)

    def outlasts(self, now: "Finding", index: RecallIndex) -> bool:
        """Whether `now` is milder only because a damaged or half-built index lacks the notice."""
        return self.number is not None and now.rank > self.rank and self.number not in index

    @property
    def serious(self) -> bool:
        return self.verdict in ("stop using it", "fix it first")


class Belonging(BaseModel):
    id: str = Field(default_factory=lambda: new_id()[:8])
    name: str
    # The matcher's word for what it is, such as `high_chair`.
    sort: str | None = None
    brand: str | None = None
    model: str | None = None
    label: str | None = None
    # The date from the label, kept when its lot or serial is read afterwards.
    made: str | None = None
    owned: Owned | None = None
    # The question that each of their answers was to, so that none is asked over and over.
    replies: list[Topic] = []
    # It seems to be a food, a medicine or a cosmetic.
    consumed: bool = False
    answers: dict[str, bool] = Field(default_factory=dict)
    room: str | None = None
    came_from: str | None = None
    finding: Finding = Finding()
    remedy_requested: AwareDatetime | None = None

    @property
    def item(self) -> Item:
        return Item(
            self.name,
            self.brand,
            self.model,
            self.label,
            self.answers,
            is_medicine=names_a_medicine(self.name),
            seems_consumed=self.consumed,
            made=self.made,
            owned=self.owned,
            # "Once more" is itself the second asking.
            spent=frozenset(
                topic for topic in self.replies if topic == "model_again" or self.replies.count(topic) > 1
            ),
        )

    @property
    def title(self) -> str:
        """As it is said: "Graco stroller"."""
        branded = self.brand and self.brand.casefold() not in self.name.casefold()
        return f"{self.brand} {self.name}" if branded else self.name

    def now_finds(self, finding: Finding) -> None:
        if finding.number != self.finding.number:
            # A remedy was asked for under one recall, and another has its own.
            self.remedy_requested = None
        self.finding = finding

    @property
    def recall_task(self) -> str:
        return f"recall:{self.id}"


class Home(Record):
    kind = "home"
    shelf = "kept"

    id: str = ""
    items: list[Belonging] = []
    # The last product that they asked about without owning it. It is kept only for the questions that follow.
    considered: Belonging | None = None
    # Oldest first. A stage is all that is kept of a child.
    children: list[Stage] = []
    # A child has outgrown the plan, so having none listed no longer means a newborn.
    grown: bool = False
    # None leaves it to the kind of household.
    fall_prevention: bool | None = None
    stairs: bool = True
    # Whether it has each other fixture that the household has spoken of.
    fixtures: dict[str, bool] = {}
    # By task.
    done: set[str] = set()
    times: dict[str, AwareDatetime] = {}
    ordered: set[str] = set()
    # The item that "it" means.
    focus: str | None = None
    # When that was set, as a timed id.
    focused: str = ""

    def has(self, fixture: str) -> bool:
        return self.stairs if fixture == "stairs" else self.fixtures.get(fixture, fixture not in UNASSUMED)

    def note(self, fixture: str, has: bool) -> None:
        if fixture == "stairs":
            self.stairs = has
        else:
            self.fixtures[fixture] = has

    def belonging(self, item_id: str | None) -> Belonging | None:
        return next((each for each in (*self.items, self.considered) if each and each.id == item_id), None)

    @property
    def recalled(self) -> list[Belonging]:
        """What must be put away or repaired and has not been, worst first."""
        waiting = [item for item in self.items if item.finding.serious and item.recall_task not in self.done]
        return sorted(waiting, key=lambda item: item.finding.rank)

    @property
    def full(self) -> bool:
        return len(self.items) >= MAX_ITEMS or len(self.model_dump_json().encode()) > _MAX_BYTES


def home_keys(unit: Unit) -> list[Key]:
    """The home and the state of the recall index, which one round trip brings."""
    return [Key(unit.partition, Home.sort_key("")), LIBRARY_KEY]


def home_of(unit: Unit) -> Home:
    unit.prefetch(home_keys(unit))
    return unit.get(Home) or Home()
