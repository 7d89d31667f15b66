"""Asked for a yes in an emergency, people often give the order itself: "stop the alert", "get Maya"."""

from itertools import pairwise

from hearthside.consent.proposals import Proposal
from hearthside.conversation.planning.steps import Said
from hearthside.delivery.personal import SendMessage
from hearthside.incidents.answers import GoToHospital, StandDown
from hearthside.language.commands import command_in
from hearthside.language.tokens import words_of
from hearthside.language.word_lists import holds
from hearthside.situations.records import open_situation

_AGREES = 0.7


def orders_it(said: Said) -> bool:
    """Whether the words order exactly what was read back."""
    asked = said.turn.unit.get(Proposal, said.last.proposal) if said.last.proposal else None
    if asked and asked.deed in (StandDown.name, GoToHospital.name):
        order = command_in(said.reading.text, "yesno")
        return bool(order and order.act == "im_okay")
    return bool(asked and asked.deed == SendMessage.name and _sends_for_them(said))


def _sends_for_them(said: Said) -> bool:
    """As with any yes, it takes both plain words and the model's agreement."""
    situation, reading = open_situation(said.turn), said.reading
    if not situation or not situation.grade.urgent or reading.all("message"):
        return False
    words, to = words_of(reading.text), words_of(said.last.facts.get("to", ""))
    if holds("refusal", words) or holds("hedge", words) or holds("whether", words):
        return False
    only_them = all(words_of(name)[0] in to for name in said.contacts_wanted())
    fetches = any(
        holds("fetching", [verb]) and (whom in to or holds("that_person", [whom]))
        for verb, whom in pairwise(words)
    )
    return only_them and fetches and reading.chance("yes", "get_help", "message", "call") >= _AGREES
