"""Telling which of a home's items is meant, and keeping what is said about each."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import timedelta

from hearthside.base.records import timed_id
from hearthside.base.replies import Refusal
from hearthside.base.unit import Unit
from hearthside.home import alerts
from hearthside.home.consumed import seems_consumed
from hearthside.home.records import Belonging, Finding, Home, home_of
from hearthside.home.vocabulary import ROOMS, is_pronoun, room_of, telling, without_article
from hearthside.home.watching import watch
from hearthside.recalls import ItemError, Result, check
from hearthside.recalls.item import MAX_FIELD
from hearthside.recalls.label import made_on, with_earlier_codes
from hearthside.recalls.library import holdings
from hearthside.recalls.query import read_query
from hearthside.recalls.spoken import readings
from hearthside.recalls.words import COLOURS, FILLER, is_unknown, joined, narrower, widened, words
from hearthside.reminders.keeping import remove_reminder
from hearthside.wording import MOST_ALOUD, Locale
from hearthside.wording.words import plain

_LABEL_AWAITED = timedelta(minutes=30)


def in_conversation(unit: Unit) -> Home:
    """The home, where "it" is the item last checked or the alert last heard, whichever was later."""
    home = home_of(unit)
    latest = max(alerts.open_alerts(unit), key=lambda alert: alert.heard, default=None)
    if latest and latest.heard > home.focused:
        home.focus, home.focused = latest.id, latest.heard
    return home


def awaiting_a_label(unit: Unit, model: str | None) -> Belonging | None:
    """The item lately spoken of, unless the model is on the recall of another that lacks one."""
    home = in_conversation(unit)
    if home.focused < timed_id(unit.now - _LABEL_AWAITED):
        return None
    for item in home.items if model else ():
        if item.finding.ask and not item.model:
            recalls = check(holdings(unit).index, replace(item.item, model=model)).recalls
            if any(recall.reason == "model" and recall.match != "possible" for recall in recalls):
                return item
    last = home.belonging(home.focus)
    return last if last and last.finding.ask else None


def speak_of(unit: Unit, home: Home, item: Belonging) -> None:
    home.focus, home.focused = item.id, timed_id(unit.now)


@contextmanager
def editing(unit: Unit) -> Iterator[Home]:
    """Saves the home afterwards, and has any new description watched."""
    home = in_conversation(unit)
    before = {each.id: each for each in home.items}
    yield home
    unit.put(home)
    # A changed item is a new object, so the rest need no comparing.
    stored = [each for each in home.items if each is not before.get(each.id)]
    if any(each.id not in before or each.item != before[each.id].item for each in stored):
        watch(unit)


def _given(text: str | None) -> str | None:
    return " ".join(text.split()) if text and not is_unknown(text) else None


def _only_describes(brand: str) -> bool:
    """No notice names the brand "brown", so it would clear any product."""
    return brand.islower() and len(each := words(brand)) == 1 and each[0] in FILLER | COLOURS


def described(
    name: str,
    brand: str | None = None,
    model: str | None = None,
    room: str | None = None,
    came_from: str | None = None,
    label: str | None = None,
    text: str = "",
) -> Belonging:
    """An item as it was just described in `text`, not yet matched with any that is kept."""
    said = Belonging(
        name=without_article(name),
        brand=None if _only_describes(brand or "") else _given(brand),
        model=_given(model),
        label=_given(label),
        room=room_of(room) if room and plain(room) else None,
        came_from=came_from or None,
    )
    try:
        said.sort = read_query(said.item).kind
    except ItemError:
        raise Refusal("home.no_name") from None
    said.consumed = seems_consumed(said.name, text)
    return said


def room_name(locale: Locale, room: str) -> str:
    return locale.say(f"home.room.{room}") if room in ROOMS else room


def full_titles(locale: Locale, items: list[Belonging]) -> dict[str, str]:
    """By id. With the room or model, where another item goes by the same name."""
    titles = {item.id: item.title for item in items}
    if len(set(titles.values())) == len(items):
        return titles
    named = Counter(titles.values())
    twins = [item for item in items if named[item.title] > 1]
    placed = Counter((item.title, item.room) for item in twins)
    for item in twins:
        if item.room and placed[item.title, item.room] == 1:
            titles[item.id] = locale.say("home.in_room", item=item.title, room=room_name(locale, item.room))
        elif item.model:
            titles[item.id] = locale.say("home.with_model", item=item.title, model=item.model)
    return titles


def _same_model(one: str | None, other: str | None) -> bool:
    return bool(one and other and (plain(one) == plain(other) or set(readings(one)) & set(readings(other))))


def _may_be(said: Belonging, kept: Belonging) -> bool:
    """Nothing but the model tells them apart."""
    if said.room and kept.room and said.room != kept.room and not _same_model(said.model, kept.model):
        return False
    new, old = (telling(each.title) - {each.sort} for each in (said, kept))
    if not said.sort and not (new and old):
        return plain(said.title) == plain(kept.title)
    return new <= old or old <= new or joined(said.title) == joined(kept.title)


def lookalikes(home: Home, said: Belonging) -> list[Belonging]:
    """The kept items that this may be. The one last spoken of comes first, unless another is an exact fit."""

    def fits(kept: Belonging) -> bool:
        asked = kept.finding.ask if kept.id == home.focus else None
        if said.model and kept.model:
            return _same_model(said.model, kept.model) or asked == "model_again"
        # Out of the blue, a bare model may be another brand's.
        unbranded = kept.brand and not said.brand and not telling(kept.brand) <= telling(said.name)
        return bool(asked) or not (said.model and unbranded)

    sorts = {said.sort, *narrower(said.sort)}
    found = [kept for kept in home.items if kept.sort in sorts and _may_be(said, kept) and fits(kept)]
    found = [kept for kept in found if _same_model(said.model, kept.model)] or found
    same = (plain(said.title), said.model is None, said.room)
    return sorted(
        found,
        key=lambda kept: (
            not (kept.id == home.focus and kept.finding.ask),
            (plain(kept.title), kept.model is None, said.room and kept.room) != same,
            kept.id != home.focus,
        ),
    )


def combined(kept: Belonging, said: Belonging) -> Belonging:
    """What was said, filled out with what was known."""
    fresh = said.model_dump(include={"brand", "model", "label", "room", "came_from"}, exclude_none=True)
    fresh["owned"] = said.owned or kept.owned
    both = kept.model_copy(update=fresh)
    if not telling(said.name) - {said.sort} <= telling(kept.title):
        both.name = said.name
    if kept.model and not _same_model(both.model, kept.model):
        both.answers, both.made, both.replies = {}, None, []
    elif kept.label and said.label and made_on(kept.label):
        both.made = kept.label
    if kept.label and said.label and kept.finding.ask in ("lot", "serial"):
        both.label = with_earlier_codes(said.label, kept.label)[:MAX_FIELD]
    return both


def named(locale: Locale, home: Home, said: str) -> Belonging:
    """The one item that some words mean: its id, "it", "the dresser" or "the nursery dresser"."""
    if item := home.belonging(home.focus if is_pronoun(said) else said.removeprefix("recall:")):
        return item
    wanted = telling(said)
    found = [item for item in home.items if wanted and wanted <= words_for(locale, item)]
    if len(found) > 1 and len(exact := [item for item in found if telling(item.title) == wanted]) == 1:
        # "The dresser" does not choose between a dresser and a Malm dresser.
        found = exact if len(wanted) > 1 else found
    if not found:
        raise Refusal("home.no_such_item")
    if len(found) > 1:
        titles = full_titles(locale, home.items)
        options = [titles[item.id] for item in found[:MOST_ALOUD]]
        raise Refusal("home.which", options=locale.listed(options, "or"))
    return found[0]


def is_unlisted(locale: Locale, home: Home, said: str) -> bool:
    try:
        named(locale, home, said)
    except Refusal as refusal:
        return refusal.key == "home.no_such_item"
    return False


def words_for(locale: Locale, item: Belonging) -> set[str]:
    room = f"{item.room.replace('_', ' ')} {room_name(locale, item.room)}" if item.room else ""
    known = (item.title, item.name, item.model and f"model {item.model}", room, item.came_from)
    return {word for text in known if text for word in telling(text)} | widened([item.sort or ""])


def keep(unit: Unit, home: Home, item: Belonging, *, owned: bool = True) -> Result:
    """Check an item and store it, in place of any with its id. A full home only gets the answer.

    Nor is a food or a medicine stored: we cannot watch for its recalls, and the list is not private.
    """
    index, before = holdings(unit).index, home.belonging(item.id)
    result = check(index, item.item)
    finding = Finding.of(result)
    only_asked_about = before is home.considered if before else not owned
    if only_asked_about and not result.out_of_scope:
        item.finding, item.sort, home.considered = finding, result.kind, item
        speak_of(unit, home, item)
        return result
    if before is None:
        item.finding = finding
        if home.full or result.out_of_scope:
            return result
    # Of an item that has not changed, only a recheck changes the finding, so that it raises its alert.
    elif before.item != item.item:
        another = before.model and not _same_model(before.model, item.model)
        if another or not before.finding.outlasts(finding, index):
            item.now_finds(finding)
        if (before.finding.rank, before.finding.number) != (item.finding.rank, item.finding.number):
            alerts.withdraw(unit, item.id)
            home.done.discard(item.recall_task)
    item.sort = result.kind
    home.items = [item if each.id == item.id else each for each in home.items] + ([] if before else [item])
    speak_of(unit, home, item)
    return result


def forget(unit: Unit, home: Home, item: Belonging) -> None:
    home.items = [each for each in home.items if each is not item]
    home.considered = None if home.considered is item else home.considered
    for task in {item.recall_task, *home.done, *home.times, *home.ordered}:
        if task.endswith(f":{item.id}"):
            home.done.discard(task)
            home.ordered.discard(task)
            home.times.pop(task, None)
            remove_reminder(unit, task)
    remove_reminder(unit, f"remedy:{item.id}")
    alerts.withdraw(unit, item.id)
