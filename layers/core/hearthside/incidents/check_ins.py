"""Noticing silence: a stored deadline that fires with every device switched off."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, time, timedelta
from itertools import count, takewhile
from typing import Literal

from pydantic import AliasChoices, AwareDatetime, Field

from hearthside.base.records import Scheduled
from hearthside.base.unit import Unit
from hearthside.base.waiting import Waiting, tell, waits, withdraw
from hearthside.base.work import when_due
from hearthside.delivery.calls import script, to_ring
from hearthside.delivery.messages import Consent, Draft, post, takes_texts, would_reach
from hearthside.incidents import bulletins, escalation
from hearthside.incidents.accusations import lately_accused
from hearthside.incidents.kinds import MISSED_CHECK_IN
from hearthside.incidents.records import Incident, open_incidents
from hearthside.people.contacts import Address
from hearthside.people.households import Person, person_of

MAX_TIMES = 4
# The topic of news about time away.
AWAY = "away"
# Being heard this long before a check-in counts for it. Last night's talk says nothing of this morning.
EARLY = timedelta(hours=6)
# Talk this soon after time away is set may be a goodbye, so it does not end the time away.
LEAVING = timedelta(hours=3)
# The person's own phone rings this long before anyone is alerted, or a quarter of the grace if that is less.
RING_AHEAD = timedelta(minutes=10)
DEVICE_SILENT_AFTER = timedelta(minutes=20)
# Finer records of when someone was heard, or a device seen, are not worth a write on every call.
_HEARD_PRECISION = timedelta(minutes=1)
_SEEN_PRECISION = timedelta(minutes=5)


class Watch(Scheduled):
    """One person's check-ins. Hearing them and missing them both change this record, so only one can win."""

    kind = "watch"
    by_the_clock = True

    # In the person's own time zone.
    times: list[time] = Field(default=[], max_length=MAX_TIMES)
    # From 0 for Monday. Empty for every day.
    weekdays: list[int] = []
    grace_minutes: int = Field(default=120, ge=15, le=360)
    last_heard: AwareDatetime | None = None
    # When they last spoke in an emergency that reached nobody, which answers no check-in.
    called_out: AwareDatetime | None = None
    device_seen: AwareDatetime | None = None
    away_until: AwareDatetime | Literal["heard"] | None = None
    # When the time away was set and, if that was ahead of it, the start of its first day.
    away_from: AwareDatetime | None = None
    away_starts: AwareDatetime | None = None
    # The check-in being waited for, and how many nudges it has had.
    expected: AwareDatetime | None = None
    nudges: int = 0
    nudges_said: int = 0
    phoned: bool = Field(False, validation_alias=AliasChoices("phoned", "rung"))
    # The person's own phone, for hosts that cannot speak first.
    own_phone: Address | None = None
    own_phone_consent: Consent | None = None
    false_alarms: list[AwareDatetime] = []
    # When a check-in last counted as missed, whether or not anyone could be told.
    last_missed: AwareDatetime | None = None
    # The last check-in that was not asked for, because the person had already been heard.
    last_unasked: AwareDatetime | None = None

    @property
    def grace(self) -> timedelta:
        return timedelta(minutes=self.grace_minutes)

    @property
    def last_spoke(self) -> datetime | None:
        """What family are shown as "last heard", whether or not it answered a check-in."""
        return max(filter(None, (self.last_heard, self.called_out)), default=None)

    def has_time_away(self, now: datetime) -> bool:
        """Whether they are away, or will be."""
        return self.away_until == "heard" or (isinstance(self.away_until, datetime) and self.away_until > now)

    def is_away(self, now: datetime) -> bool:
        return self.has_time_away(now) and not (self.away_starts and now < self.away_starts)

    @property
    def left_by(self) -> datetime | None:
        """Until then they may not have left yet, so talk does not end their time away.

        If the trip was planned ahead, they may leave at any hour of its first day.
        """
        if self.away_starts:
            return self.away_starts + timedelta(days=1)
        return self.away_from and self.away_from + LEAVING


def watch_of(unit: Unit, person: Person) -> Watch:
    return unit.get(Watch, person.id) or Watch(id=person.id)


def _check_ins_after(watch: Watch, person: Person, moment: datetime) -> Iterator[datetime]:
    """In UTC, so that grace is real hours. A time that daylight saving skips comes an hour later."""
    first = person.local(moment).date()
    for days in count():
        day = first + timedelta(days=days)
        if watch.weekdays and day.weekday() not in watch.weekdays:
            continue
        instants = sorted(datetime.combine(day, at, person.zone).astimezone(UTC) for at in watch.times)
        yield from (instant for instant in instants if instant > moment)


def _expect(watch: Watch, check_in: datetime | None) -> None:
    watch.expected = watch.due = check_in
    watch.nudges = watch.nudges_said = 0
    watch.phoned = False


def _next_at_home(watch: Watch, person: Person, moment: datetime) -> datetime | None:
    """The first check-in after a moment that time away does not excuse."""
    check_in = next(_check_ins_after(watch, person, moment))
    if not watch.is_away(check_in):
        return check_in
    back = watch.away_until
    return next(_check_ins_after(watch, person, back)) if isinstance(back, datetime) else None


def next_check_in(unit: Unit, person: Person, watch: Watch) -> datetime | None:
    return _next_at_home(watch, person, unit.now) if watch.times else None


def reschedule(unit: Unit, person: Person, watch: Watch) -> None:
    """Wait for the next check-in. Call it after any change of times, time away or time zone."""
    _expect(watch, next_check_in(unit, person, watch))
    unit.put(watch)


def _counts(watch: Watch, person: Person, heard: datetime | None, check_in: datetime) -> bool:
    """Whether being heard at one time answers a check-in. It never answers two."""
    if heard is None or heard < check_in - EARLY:
        return False
    earlier = list(takewhile(lambda at: at < check_in, _check_ins_after(watch, person, check_in - 2 * EARLY)))
    return not earlier or heard >= earlier[-1] + (check_in - earlier[-1]) / 2


def missed_check_ins(unit: Unit, person: Person) -> list[Incident]:
    return [incident for incident in open_incidents(unit, person.id) if incident.rules is MISSED_CHECK_IN]


def hear(unit: Unit, person: Person, *, well: bool) -> None:
    """Record that the person spoke. A missed check-in's alert is called off only if they seem `well`."""
    watch = watch_of(unit, person)
    if watch.last_heard is None or unit.now - watch.last_heard >= _HEARD_PRECISION:
        watch.last_heard = unit.now
        unit.put(watch, vital=False)
    overdue = watch.expected is not None and watch.expected <= unit.now
    back = watch.away_until == "heard" and unit.now >= (watch.left_by or unit.now)
    if back:
        withdraw(unit, person.id, AWAY)
    if overdue or back:
        watch.last_heard, watch.away_until = unit.now, None if back else watch.away_until
        reschedule(unit, person, watch)
    for incident in missed_check_ins(unit, person) if well else []:
        _false_alarm(unit, person, watch, incident)


def hear_call_out(unit: Unit, person: Person) -> None:
    """Record that the person spoke, and leave their check-in to be missed."""
    watch = watch_of(unit, person)
    watch.called_out = unit.now
    unit.put(watch, vital=False)


def end_by_checking_in(unit: Unit, person: Person, incident: Incident) -> str | None:
    """Close the alert, and return what the person must hear about it, if any of it went out."""
    escalation.close(unit, incident, "heard")
    if not incident.told:
        return None
    return person.locale.say(f"check_ins.{'late' if bulletins.any_left(unit, incident) else 'late_unsent'}")


def _false_alarm(unit: Unit, person: Person, watch: Watch, incident: Incident) -> None:
    if speech := end_by_checking_in(unit, person, incident):
        tell(unit, person.id, speech, "alert", "late_check_in")
    watch.false_alarms = [*(at for at in watch.false_alarms if unit.now - at < timedelta(days=7)), unit.now]
    if len(watch.false_alarms) >= 2:
        watch.false_alarms = []
        tell(unit, person.id, person.locale.say("check_ins.suggest"), "follow_up", "check_in_time")
    unit.put(watch)


def device_seen(unit: Unit, person: Person) -> None:
    """A device asked what is waiting. That shows it is on, and nothing about the person."""
    watch = watch_of(unit, person)
    if watch.times and (watch.device_seen is None or unit.now - watch.device_seen >= _SEEN_PRECISION):
        watch.device_seen = unit.now
        unit.put(watch, vital=False)


@when_due(Watch)
def _deadline(unit: Unit, watch: Watch) -> None:
    person = person_of(unit, watch.id)
    if watch.expected is None or not watch.times:
        return
    if _counts(watch, person, watch.last_heard, watch.expected):
        watch.last_unasked = watch.expected
        # From the check-in and not from now, so that a late timer cannot skip the next one.
        _expect(watch, _next_at_home(watch, person, watch.expected))
    elif not watch.phoned and watch.own_phone and (phones := to_ring(unit, [watch.own_phone])):
        _nudge_then_ring(unit, person, watch, watch.expected, phones[0])
    elif unit.now < watch.expected + watch.grace or watch.nudges == 0:
        _nudge(unit, person, watch, watch.expected)
    else:
        _missed(unit, person, watch)
        reschedule(unit, person, watch)


def _nudge(unit: Unit, person: Person, watch: Watch, expected: datetime) -> None:
    watch.nudges += 1
    step = expected + watch.grace * min(watch.nudges, 2) / 2
    # After an outage the person still gets a nudge, and a little time to answer it.
    watch.due = step if step > unit.now else unit.now + timedelta(minutes=10)
    text_own_phone(unit, person, watch, person.locale.say("check_ins.text"))


def text_own_phone(unit: Unit, person: Person, watch: Watch, text: str) -> None:
    if watch.own_phone and takes_texts(unit, watch.own_phone):
        to_own_phone(unit, person, watch, watch.own_phone, text)


def _nudge_then_ring(unit: Unit, person: Person, watch: Watch, expected: datetime, phone: Address) -> None:
    """Nudge, and then ring shortly before the alert. Picking up is no check-in, as voicemail does it too."""
    ahead = min(RING_AHEAD, watch.grace / 4)
    ring_at = expected + watch.grace - ahead
    if unit.now < ring_at or not watch.nudges:
        _nudge(unit, person, watch, expected)
    if unit.now < ring_at:
        watch.due = min(watch.due or ring_at, ring_at)
        return
    watch.phoned, watch.due = True, max(watch.due or unit.now, unit.now + ahead)
    planned = would_reach(unit, person, "missed_check_in")
    key = "calls.own_then_alert" if planned else "calls.own"
    to_own_phone(unit, person, watch, phone, script(person.locale, lambda locale: locale.say(key)))


def to_own_phone(unit: Unit, person: Person, watch: Watch, phone: Address, text: str) -> None:
    if consent := watch.own_phone_consent:
        draft = Draft(person=person.id, purpose="nudge", subject=text, text=text, consent=consent)
        post(unit, draft, None, [phone], name=person.name)


def _missed(unit: Unit, person: Person, watch: Watch) -> None:
    watch.last_missed = unit.now
    incident = Incident(
        person=person.id,
        about=person.name,
        trigger="missed_check_in",
        category="missed_check_in",
        opened=unit.now,
        stage="alerting",
        accused=sorted(lately_accused(unit, [person], "missed_check_in")),
        last_heard=watch.last_spoke,
        device_silent=bool(watch.device_seen and unit.now - watch.device_seen > DEVICE_SILENT_AFTER),
    )
    if escalation.candidates(unit, incident):
        escalation.begin(unit, incident)


@waits
def _nudges(unit: Unit, person_id: str) -> Iterable[Waiting]:
    watch = unit.get(Watch, person_id)
    if not watch or not watch.expected or watch.nudges <= watch.nudges_said:
        return []
    person = person_of(unit, person_id)
    names = [contact.name for contact in would_reach(unit, person, "missed_check_in")]
    speech = person.locale.say("check_ins.nudge", name=person.name)
    if watch.nudges > 1 and names:
        when = person.locale.clock(person.local(watch.expected + watch.grace))
        speech = person.locale.say("check_ins.last_nudge", name=person.name, contact=names[0], when=when)

    def said() -> None:
        watch.nudges_said = watch.nudges
        unit.put(watch)

    return [Waiting(f"nudge{watch.expected.timestamp():.0f}{watch.nudges}", "nudge", speech, said)]
