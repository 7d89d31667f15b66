"""Recording a death, which stops everything scheduled for that person and can be undone."""

from datetime import timedelta
from functools import partial

from hearthside.accounts.announcements import announce
from hearthside.accounts.households import Household, Person
from hearthside.base.records import Pause, Scheduled
from hearthside.base.services import Services
from hearthside.base.store import Key
from hearthside.base.unit import Unit, transact
from hearthside.circle import escalation
from hearthside.circle.check_ins import reschedule, watch_of
from hearthside.circle.contacts import Contact
from hearthside.circle.incidents import open_incidents
from hearthside.circle.messages import recent

# Time for a living person to hear of it and undo it, before family can export or delete anything.
COOLING_OFF = timedelta(days=3)


def record_death(unit: Unit, person: Person, by: Contact) -> None:
    if unit.get(Pause, person.id):
        return
    unit.put(Pause(id=person.id, since=unit.now))
    if all(unit.get(Pause, each.id) for each in unit.need(Household).people):
        unit.put(Pause(since=unit.now))
    for incident in open_incidents(unit, person.id):
        # An emergency is never ended this way: it would be a way to call off help.
        if not incident.is_emergency:
            escalation.close(unit, incident, "lapsed")
    for message in recent(unit, 40):
        if message.person == person.id and not message.urgent and message.advance("cancelled"):
            unit.put(message)
    announce(unit, person, person.locale.say("devices.stopped", contact=by.name, name=person.name))


def may_settle(unit: Unit, person: Person) -> bool:
    """Never for someone who has been heard since."""
    pause, heard = unit.get(Pause, person.id), watch_of(unit, person).last_heard
    return pause is not None and not (heard and heard > pause.since) and unit.now - pause.since >= COOLING_OFF


def undo(services: Services, household: str, person_id: str) -> None:
    def lift(unit: Unit) -> None:
        for pause in unit.get_many(Pause, [person_id, ""]):
            unit.delete(pause)
        person = unit.need(Household).person(person_id)
        reschedule(unit, person, watch_of(unit, person))

    transact(services, household, lift)
    wake_parked(services, household)


def wake_parked(services: Services, household: str) -> None:
    def wake(key: Key, unit: Unit) -> None:
        if isinstance(record := unit.load(key), Scheduled):
            record.parked = False
            unit.put(record)

    # Anyone else's work that this wakes is parked again by the runner.
    for row in services.store.query(household, ""):
        if '"parked":true' in row.body:
            transact(services, household, partial(wake, row.key))
