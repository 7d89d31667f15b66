"""Changing when check-ins are expected."""

from datetime import date, datetime, time, timedelta
from typing import Literal

from pydantic import AwareDatetime, Field

from hearthside.base.replies import Refusal, Reply, spoken
from hearthside.base.unit import Unit
from hearthside.base.waiting import withdraw
from hearthside.consent.proposals import ProposedAction, Yes
from hearthside.delivery import opt_in
from hearthside.delivery.calls import can_call
from hearthside.delivery.messages import Consent, can_text, on_screen, would_reach
from hearthside.delivery.numbers import is_landline, out_of_range
from hearthside.delivery.reach import only_on_page
from hearthside.incidents import escalation
from hearthside.incidents.check_ins import AWAY, LEAVING, Watch, missed_check_ins, reschedule, watch_of
from hearthside.people.contacts import Address, Contact
from hearthside.people.households import Person
from hearthside.wording import Locale

MAX_AWAY = timedelta(days=90)


def _is_landline(unit: Unit, phone: Address) -> bool:
    return not on_screen(unit) and is_landline(phone.value)


class ChangeCheckIns(ProposedAction):
    """Fields left as None stay as they are."""

    name = "change_check_ins"
    announced = True

    times: list[time] | None = None
    # The days that `times` are for, from 0 for Monday. With none, they are for every day.
    weekdays: list[int] | None = None
    grace_minutes: int | None = None
    # The last day away, "until_heard" for until the person next speaks, or "back".
    away: date | Literal["until_heard", "back"] | None = None
    # The first day away. With none, it starts at once.
    away_from: date | None = None
    own_phone: Address | Literal["none"] | None = None
    # Only for describing time away that is already set: see `Watch.left_by`.
    left_by: AwareDatetime | None = Field(default=None, exclude=True)

    def topic(self, unit: Unit) -> str:
        changed = self.model_dump(exclude_none=True, exclude={"weekdays", "away_from"})
        return AWAY if changed.keys() == {"away"} else " ".join(("check_ins", *changed))

    @classmethod
    def as_it_stands(cls, watch: Watch, person: Person, now: datetime) -> "ChangeCheckIns":
        standing = cls(times=watch.times, grace_minutes=watch.grace_minutes if watch.times else None)
        standing.weekdays = watch.weekdays or None
        if isinstance(watch.away_until, datetime) and watch.has_time_away(now):
            standing.away = person.local(watch.away_until).date() - timedelta(days=1)
        elif watch.has_time_away(now):
            standing.away, standing.left_by = "until_heard", watch.left_by or now
        if standing.away and watch.away_starts and not watch.is_away(now):
            standing.away_from = person.local(watch.away_starts).date()
        return standing

    def describe(self, unit: Unit, person: Person, locale: Locale) -> str:
        parts = []
        if self.times is not None:
            times = locale.listed([locale.clock(at) for at in sorted(set(self.times))])
            days = locale.listed(
                [locale.say(f"common.weekday.{day}") for day in sorted(set(self.weekdays or ()))]
            )
            key = "off" if not times else "times_on" if days else "times"
            parts.append(locale.say(f"check_ins.{key}", times=times, days=days))
        if self.grace_minutes:
            unsent = "grace_for_page" if only_on_page(unit, person, "missed_check_in") else "grace_for_nobody"
            grace = "grace" if would_reach(unit, person, "missed_check_in") else unsent
            parts.append(locale.say(f"check_ins.{grace}", minutes=self.grace_minutes))
        if self.away:
            parts.append(self.describe_away(person, locale, unit.now))
        if self.away and self.away != "back":
            parts.append(locale.say("check_ins.no_reminders_aloud"))
        if self.own_phone == "none":
            parts.append(locale.say("check_ins.no_texts"))
        elif self.own_phone and _is_landline(unit, self.own_phone):
            parts += [locale.say("texts.landline"), locale.say("calls.own_only", number=self.own_phone.value)]
        elif self.own_phone:
            parts.append(locale.say("check_ins.own_phone", number=self.own_phone.value))
        return spoken(*parts)

    def describe_away(self, person: Person, locale: Locale, now: datetime) -> str:
        key, last = ("away_until", locale.day(self.away)) if isinstance(self.away, date) else (self.away, "")
        if self.away_from and self.away_from == self.away:
            return locale.say("check_ins.away_on", day=last)
        if self.away_from:
            first = locale.day(self.away_from)
            return locale.say(f"check_ins.later.{key}", first=first, day=last, name=person.name)
        if key == "until_heard" and (left_by := self.left_by or now + LEAVING) > now:
            when = locale.moment(person.local(left_by))
            return locale.say("check_ins.until_heard_after", name=person.name, when=when)
        return locale.say(f"check_ins.{key}", day=last, name=person.name)

    def check(self, unit: Unit, person: Person) -> None:
        today = person.local(unit.now).date()
        if isinstance(self.away, date) and not today <= self.away <= today + MAX_AWAY:
            raise Refusal("check_ins.bad_away", days=MAX_AWAY.days)
        if self.away_from and self.away in (None, "back"):
            raise Refusal("check_ins.until_when")
        last = self.away if isinstance(self.away, date) else today + MAX_AWAY
        if self.away_from and not today <= self.away_from <= last:
            raise Refusal("check_ins.bad_start", days=MAX_AWAY.days)
        if isinstance(self.own_phone, Address):
            if not can_text(unit):
                raise Refusal("check_ins.cannot_text")
            if not on_screen(unit) and out_of_range(unit.services, self.own_phone.value):
                raise Refusal("texts.abroad")
            if _is_landline(unit, self.own_phone) and not can_call(unit):
                raise Refusal("texts.landline")

    def _set_away(self, watch: Watch, person: Person, now: datetime) -> None:
        if isinstance(self.away, date):
            watch.away_until = datetime.combine(self.away + timedelta(days=1), time(), person.zone)
        else:
            watch.away_until = "heard" if self.away == "until_heard" else None
        starts = datetime.combine(self.away_from, time(), person.zone) if self.away_from else now
        watch.away_from, watch.away_starts = now, starts if starts > now else None

    def apply(self, unit: Unit, person: Person, by: Contact | None = None) -> None:
        self.check(unit, person)
        watch = watch_of(unit, person)
        times, away = (watch.times, watch.weekdays), (watch.away_starts, watch.away_until)
        if self.times is not None:
            watch.times, watch.weekdays = sorted(set(self.times)), sorted(set(self.weekdays or ()))
        watch.grace_minutes = self.grace_minutes or watch.grace_minutes
        if self.away:
            self._set_away(watch, person, unit.now)
            withdraw(unit, person.id, AWAY)
        unit.put(watch)
        # A check-in that is already overdue stays overdue unless it is excused.
        owed = watch.expected and watch.expected <= unit.now and not watch.is_away(unit.now)
        if times != (watch.times, watch.weekdays) or (
            away != (watch.away_starts, watch.away_until) and not owed
        ):
            reschedule(unit, person, watch)
        elif watch.expected and watch.due:
            watch.due = min(watch.due, watch.expected + watch.grace)
        for incident in missed_check_ins(unit, person) if by and watch.is_away(unit.now) else []:
            escalation.close(unit, incident, "resolved", by)

    def carry_out(self, unit: Unit, person: Person, yes: Yes) -> Reply:
        self.apply(unit, person)
        watch = watch_of(unit, person)
        if self.own_phone:
            watch.own_phone = None if self.own_phone == "none" else self.own_phone
            watch.own_phone_consent = Consent.now(yes)
            if watch.own_phone:
                opt_in.confirm(unit, person, watch.own_phone, watch.own_phone_consent, None)
        unplanned = (
            watch.times and not self.grace_minutes and not would_reach(unit, person, "missed_check_in")
        )
        warning = person.locale.say("check_ins.no_plan") if unplanned else None
        return Reply(
            spoken(person.locale.say("check_ins.saved"), self.describe(unit, person, person.locale), warning)
        )
