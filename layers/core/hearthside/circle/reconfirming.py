"""Now and then the person is asked whether they still want their plans. Silence changes nothing."""

from collections.abc import Iterable
from datetime import timedelta

from hearthside.accounts.households import Person, person_of
from hearthside.base.records import Record
from hearthside.base.replies import Reply
from hearthside.base.unit import Unit
from hearthside.base.waiting import Waiting, waits
from hearthside.circle.contacts import Circle
from hearthside.circle.proposals import Deed, Yes, propose

EVERY = timedelta(days=180)
ASK_AGAIN_AFTER = timedelta(days=7)


class Asked(Record):
    """Its id is the person's and the contact's."""

    kind = "reconfirmation"


class KeepPlans(Deed):
    name = "keep_plans"
    declined = "plans.how_to_stop"

    plans: list[str]

    def carry_out(self, unit: Unit, person: Person, yes: Yes) -> Reply:
        circle = unit.need(Circle)
        for plan in circle.plans:
            if plan.id in self.plans:
                plan.approved = unit.now
        unit.put(circle)
        return Reply(person.locale.say("plans.kept"))


@waits
def _old_plans(unit: Unit, person_id: str) -> Iterable[Waiting]:
    circle = unit.need(Circle)
    own = [plan for plan in circle.plans if plan.person == person_id]
    old = [
        plan
        for plan in own
        if unit.now - plan.approved > EVERY and not unit.get(Asked, person_id + plan.contact)
    ]
    if not old or not (contact := circle.contact(old[0].contact)):
        return []
    person, plans = person_of(unit, person_id), [plan for plan in own if plan.contact == contact.id]
    topics = person.locale.listed([person.locale.say(f"plans.topic.{plan.trigger}") for plan in plans])
    question = person.locale.say("plans.still_wanted", contact=contact.name, topics=topics)

    def ask() -> Reply:
        unit.put(Asked(id=person_id + contact.id, expires=unit.now + ASK_AGAIN_AFTER))
        return propose(unit, person, KeepPlans(plans=[plan.id for plan in plans]), question, title=question)

    # As a follow-up, a device never raises it unprompted: who is told of abuse is not for the room to hear.
    return [Waiting(old[0].id, "follow_up", person.locale.say("plans.review_waiting"), lambda: None, ask=ask)]
