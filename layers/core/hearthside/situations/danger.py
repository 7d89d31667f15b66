"""The answer to a grade: advice first, then who is being told, or an offer to tell someone."""

from collections.abc import Sequence
from functools import partial

from hearthside.base.cards import Action, Card, Section, lines
from hearthside.base.replies import Reply, spoken
from hearthside.incidents import alarm, deadlines, worries
from hearthside.incidents.accusations import lately_accused
from hearthside.incidents.answers import emergencies
from hearthside.incidents.asking import okay_buttons
from hearthside.incidents.kinds import PRIVATE
from hearthside.incidents.records import trigger_of
from hearthside.incidents.status import alerted
from hearthside.language.grades import SOMEONE_ELSE, Grade
from hearthside.language.tokens import words_of
from hearthside.language.word_lists import holds
from hearthside.people.announcements import announce
from hearthside.people.contacts import Circle, Contact
from hearthside.situations import doubts, guides, own_messages
from hearthside.situations.advice import Helpline, advise
from hearthside.situations.casualty import with_who_is_hurt
from hearthside.situations.keeping_out import keep_out, untrusted_device
from hearthside.turns import Turn
from hearthside.wording import Locale


def advice_reply(
    grade: Grade,
    locale: Locale,
    also_noticed: list[str] | None = None,
    guide: str | None = None,
    gave: Sequence[str] = (),
) -> Reply:
    """What anyone would be told, from no household data."""
    advice, extra = advise(grade, locale, guide, gave), also_noticed or []
    noticed = [*extra, *advice.noticed]
    sections: list[Section] = [{"style": "steps", "lines": lines(*advice.steps)}]
    if noticed and not grade.urgent:
        sections[0]["heading"] = locale.say("risk.steps")
        sections.insert(
            0, {"style": "bullets", "heading": locale.say("risk.noticed"), "lines": lines(*noticed)}
        )
    card: Card = {
        "kind": "risk",
        "tone": grade.level,
        "label": locale.say(f"risk.label.{'urgent' if grade.urgent else grade.level}"),
        "title": advice.headline,
        "sections": sections,
        "actions": call_buttons(locale, advice.call, urgent=grade.urgent),
    }
    facts = {
        "category": grade.category,
        "noticed": noticed,
        "steps": list(advice.steps),
    }
    speech = advice.speech if grade.urgent else spoken(*extra, advice.speech)
    return Reply(speech, facts, card, level=grade.level, urgent=grade.urgent)


def call_buttons(locale: Locale, calls: Sequence[Helpline], *, urgent: bool) -> list[Action]:
    return [
        {
            "label": locale.say("risk.call", label=line.label, number=line.number),
            "href": "tel:" + "".join(filter(str.isdigit, line.number)),
            "primary": urgent and line is calls[0],
        }
        for line in calls
    ]


def accused_in(turn: Turn) -> list[str]:
    """The contacts whom this turn's words may be about."""
    return sorted({*keep_out(turn, turn.grade), *turn.accused})


def guide_in(turn: Turn) -> str:
    guide = turn.guide or guides.guide_for(turn.grade, turn.reading, turn.words)
    if guide == "seizure" and SOMEONE_ELSE not in turn.grade.signs and holds("myself", words_of(turn.words)):
        return "own_seizure"
    if guide not in ("fall", "child_fall", "choking") or SOMEONE_ELSE not in turn.grade.signs:
        return guide
    words = words_of(turn.words)
    if guide != "choking" and holds("about_not_breathing", words):
        return "not_breathing"
    of_a_child = turn.person.kinds == ["parent"] and not holds("a_grown_up", words)
    return ("choking_child" if guide == "choking" else "child_fall") if of_a_child else guide


def given_in(turn: Turn, guide: str) -> list[str]:
    """What the person says that they have already handed over."""
    reading, warned = turn.reading, turn.grade.category in ("scam", "pressure")
    if not (reading and warned and turn.source == "said" and reading.all("gave")):
        return []
    return guides.given(guide, turn.grade.signs, reading)


def names_told(turn: Turn) -> list[str]:
    return [contact.name for contact in alerted(turn.unit, emergencies(turn.unit, turn.maybe, turn.grant))]


def respond(turn: Turn, *, offer: bool = True) -> Reply:
    """Advise on the turn's grade, and act on the person's plans. With no `offer`, nothing is asked."""
    turn.grade = with_who_is_hurt(turn)
    grade, said = turn.grade, turn.source == "said"
    if grade.level == "green":
        return advice_reply(grade, turn.locale, turn.noticed)
    guide = guide_in(turn)
    if grade.doubt and grade.category == "unease" and said and offer:
        return doubts.ask(turn, grade.doubt, guide)
    reply = advice_reply(grade, turn.locale, turn.noticed, guide, given_in(turn, guide))
    accused = accused_in(turn)
    if must_name_nobody(turn, grade):
        return _naming_nobody(turn, reply, accused)
    if grade.urgent and said and (sounded := _sound(turn, accused)):
        if sounded.countdown_seconds is not None:
            return ask_if_okay(reply, sounded, turn.locale)
        extend(reply, sounded.speech, okay_buttons(turn.locale, asking=False))
        return reply.add_facts(sounded.all_facts())
    reply.told = []
    if grade.urgent:
        nobody = alarm.nobody_new(turn.unit, emergencies(turn.unit, turn.maybe, turn.grant), turn.locale)
        extend(reply, (not nobody.told and own_messages.how_they_stand(turn)) or nobody.speech)
        reply.told = nobody.told
    if len(turn.maybe) > 1:
        asked = ask_who(turn)
        extend(reply, asked.speech)
        return reply.add_facts(asked.all_facts())
    if turn.grade.level == "red" and not turn.grade.urgent:
        share_worry(turn, reply, accused)
    if offer and not reply.told:
        offer_someone(turn, reply, grade, guide, accused)
    if reply.card and not turn.grade.urgent:
        reply.card["actions"].append(
            {"label": turn.say("risk.understand"), "tool": "acknowledge_safety", "arguments": {}}
        )
    return reply


def _sound(turn: Turn, accused: list[str]) -> Reply | None:
    return alarm.sound(turn.unit, turn.maybe, turn.grade, accused, turn.locale, untrusted_device(turn))


def must_name_nobody(turn: Turn, grade: Grade) -> bool:
    return trigger_of(grade) in PRIVATE and not any(turn.grant.may("sharing", one.id) for one in turn.maybe)


def _naming_nobody(turn: Turn, reply: Reply, accused: list[str]) -> Reply:
    """An untrusted device may be the abuser's, so its reply is the same whether or not a plan ran."""
    if len(turn.maybe) > 1:
        asked = ask_who(turn)
        extend(reply, asked.speech)
        return reply.add_facts(asked.all_facts())
    if turn.grade.urgent and turn.source == "said":
        _sound(turn, accused)
        extend(reply, turn.say("access.told_if_chosen"))
    elif turn.grade.level == "red" and not turn.grade.urgent:
        worries.share_worry(turn.unit, turn.person, turn.grade, accused)
        extend(reply, turn.say("access.told_if_chosen"))
    news = turn.person.locale.say("access.reported_elsewhere", device=turn.grant.name)
    announce(turn.unit, turn.person, news, private=True, topic="reported_elsewhere")
    return reply


def ask_if_okay(reply: Reply, question: Reply, locale: Locale) -> Reply:
    extend(reply, question.speech, okay_buttons(locale, asking=True))
    if reply.card and question.countdown_seconds is not None:
        reply.card["countdown_seconds"] = question.countdown_seconds
    return reply.add_facts(question.all_facts())


def ask_who(turn: Turn) -> Reply:
    names = [person.name for person in turn.maybe]
    speech = turn.say(
        "errors.about_whom" if turn.contact else "errors.who", names=turn.locale.listed(names, "or")
    )
    return Reply(speech, {"people": names}, needs="who")


def extend(reply: Reply, speech: str, actions: list[Action] | None = None) -> None:
    reply.speech = spoken(reply.speech, speech)
    if reply.card:
        reply.card["sections"].append({"style": "text", "lines": lines(speech)})
        reply.card["actions"] += actions or []


def share_worry(turn: Turn, reply: Reply, accused: list[str]) -> None:
    """Someone in their quiet hours hears only later, so the offer to reach someone now still stands."""
    now, told = turn.unit.now, worries.share_worry(turn.unit, turn.person, turn.grade, accused)
    reply.told = [contact.name for contact in told if contact.awake_at(now) == now]
    asleep = [contact.name for contact in told if contact.name not in reply.told]
    for key, names in (("risk.worry_shared", reply.told), ("risk.worry_held", asleep)):
        if names:
            extend(reply, turn.say(key, names=turn.locale.listed(names)))


def _expecting_them(turn: Turn, grade: Grade) -> list[Contact]:
    """Whoever was chosen for the open deadline is the one that they want on this outing."""
    deadline = deadlines.standing(turn.unit, turn.person) if trigger_of(grade) == "emergency" else None
    on_the_outing = grade.urgent or grade.category == "unease"
    ids = deadline.everyone if deadline and on_the_outing else []
    return [contact for each in ids if (contact := turn.unit.need(Circle).active(each, turn.person.id))]


def whom_to_offer(turn: Turn, grade: Grade, accused: list[str]) -> Contact | None:
    # Only in an emergency of another kind is someone who was accused of abuse this month worth asking.
    kind = trigger_of(grade) if grade.urgent and trigger_of(grade) == "emergency" else "abuse"
    earlier = lately_accused(turn.unit, [turn.person], kind, untrusted_device(turn))
    # Someone who has not come may not have seen their message, so another is tried first.
    messaged = [str(message.contact) for message in own_messages.sent(turn)] if grade.urgent else []
    offer = partial(
        worries.someone_to_offer, turn.unit, turn.person, grade, first=_expecting_them(turn, grade)
    )
    return offer([*accused, *earlier, *messaged]) or offer([*accused, *earlier])


def offer_someone(turn: Turn, reply: Reply, grade: Grade, guide: str, accused: list[str]) -> None:
    """Only an offer: under a host that elicits, asking for the yes would hold the advice back."""
    if not (contact := whom_to_offer(turn, grade, accused)):
        return
    pressing = grade.urgent or grade.category == "today" or guide == "lost"
    about = "urgent" if pressing else "scam" if grade.category == "scam" else "other"
    arguments = {"contact": contact.name, "message": turn.say(f"risk.message.{about}")}
    reply.facts["offer"] = arguments
    reply.closing = turn.say("risk.offer", contact=contact.name)
    if reply.card:
        label = turn.say("risk.tell", contact=contact.name)
        button: Action = {"label": label, "tool": "notify_trusted_contact", "arguments": arguments}
        reply.card["actions"].append({**button, "primary": not grade.urgent})
