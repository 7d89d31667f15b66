"""Words that change a message which was just read back, or send it to someone else too."""

from hearthside.conversation.planning.steps import Said, Step, calling
from hearthside.language import drafts
from hearthside.language.assent import consent_in
from hearthside.language.own_words import as_written, joined
from hearthside.language.tokens import words_of
from hearthside.language.word_lists import holds, without
from hearthside.people.contacts import Circle
from hearthside.people.naming import is_a_contact

_TOOL = "notify_trusted_contact"
_MAY_AMEND = 0.2


def plainly_reworded(said: Said) -> str | None:
    """The draft after words that can be nothing but a change to it, whatever the model takes them for."""
    text, last = said.reading.text, said.last
    if last.tool != _TOOL or not last.proposal:
        return None
    if piece := drafts.replacement(text):
        return as_written(*piece, said.reader)
    draft = last.arguments["message"]
    # "David, not Anna" is about who gets it, unless the message itself speaks of her.
    return drafts.shortened(draft, text) or (None if said.contacts_wanted() else drafts.swapped(draft, text))


def redrafted(said: Said) -> Step | None:
    """A message with a part changed or added. The rest of it stays, and all of it is read back again."""
    reading, last = said.reading, said.last
    if last.tool != _TOOL or not last.proposal:
        return None
    if message := plainly_reworded(said):
        return Step(_TOOL, {**last.arguments, "message": message})
    draft, more = last.arguments["message"], drafts.addition(reading.text)
    adds_words = more and holds("adding", words_of(more.request))
    if said.contacts_wanted() and not (
        adds_words and holds("someone", words_of(more.request if more else ""))
    ):
        return None
    unlikely = reading.chance("amend", "no", "answer", "message") < _MAY_AMEND
    if not adds_words and (unlikely or consent_in(reading)):
        return None
    message = (
        (None if more else drafts.like_for_like(draft, reading.text))
        or drafts.restated(draft, reading.text)
        or (_with_more(said, draft, more) if more else drafts.from_a_word_of_it(draft, reading.text))
    )
    if message:
        return Step(_TOOL, {**last.arguments, "message": message})
    given = said.argument("message") or ""
    # A name that is no contact's belongs in the message, unless they ask for it to be sent there.
    contacts, name = said.turn.unit.need(Circle).contacts, said.named()
    redirects = name and (is_a_contact(contacts, name) or not holds("objecting", words_of(reading.text)[:4]))
    only_a_piece = reading.act == "amend" and not redirects and not drafts.stands_alone(given)
    # With no message, the call asks what it should say.
    return calling(_TOOL, contact=last.arguments["contact"]) if only_a_piece else None


def _with_more(said: Said, draft: str, more: drafts.Piece) -> str:
    """What is told or asked is a sentence of its own. Anything else goes on from the last."""
    written, request = as_written(*more, said.reader), words_of(more.request)
    if holds("bidding_them", request) or holds("that", request[-1:]) or written != more.said:
        return joined(draft, written)
    ending = "?" if draft.endswith("?") else ""
    return said.turn.locale.listed([draft.rstrip(" .!?।"), written]) + ending


def sent_on(said: Said) -> Step | None:
    """For "send that to Maya too", before the yes or after it."""
    words = words_of(said.reading.text)
    if not holds("sending_on", words) or not (names := said.contacts_wanted()):
        return None
    if (last := said.last).tool != _TOOL or "message" not in last.arguments:
        return None
    rest = without("polite_opening", without("padding", without("sending_on", words)))
    if set(without("no_message", without("as_well", without("small", rest)))) - set(
        words_of(" ".join(names))
    ):
        return None
    first = [last.arguments["contact"]] if last.proposal and holds("as_well", words[-2:]) else []
    return Step(_TOOL, {**last.arguments, "contact": ", ".join([*first, *names])})
