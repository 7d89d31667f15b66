"""Checking one item, which may answer a question about one that is already kept."""

from dataclasses import replace

from hearthside.base.replies import Refusal, Reply, spoken
from hearthside.home import alerts, inventory
from hearthside.home.brands import settle_brand
from hearthside.home.denials import apply_denials
from hearthside.home.plan import hand_over_ticks
from hearthside.home.records import MAX_ITEMS, Belonging, Home
from hearthside.home.telling import known_recalls, tell_of_new
from hearthside.home.verdicts import headline, only_links, question, verdict_reply, without_a_label
from hearthside.home.vocabulary import is_pronoun, telling
from hearthside.recalls import Result, check
from hearthside.recalls.item import Topic
from hearthside.recalls.library import holdings
from hearthside.recalls.owning import owned_since
from hearthside.recalls.photo import with_photo
from hearthside.recalls.words import product, words
from hearthside.turns import Turn


def _meant(home: Home, said: Belonging, item_id: str | None, owned: bool) -> list[Belonging]:
    pointed = home.belonging(item_id or (home.focus if is_pronoun(said.name) else None))
    if pointed:
        said.name, said.sort = pointed.name, pointed.sort
        return [pointed]
    if is_pronoun(said.name):
        raise Refusal("home.no_name")
    # The stroller in the shop is not the one at home, however alike.
    return inventory.lookalikes(home, said) if owned else []


def _may_be_another(home: Home, said: Belonging, kept: Belonging, only: bool) -> bool:
    """ "A Graco stroller" need not be the one whose model we know, so that model must not answer for it."""
    if not kept.model or said.model or said.label or (kept.id == home.focus and kept.finding.ask == "brand"):
        return False
    return not (only and not said.brand and telling(said.name) <= telling(kept.title))


def _answers(said: Belonging, topic: Topic, item_id: str | None) -> bool:
    if topic == "model_again":
        return bool(said.model)
    on_the_label = topic in ("brand", "model", "date", "lot", "serial")
    return on_the_label and item_id is not None


def _is_no_news(kept: Belonging, item: Belonging) -> bool:
    """When they bought it is news only if it changes the finding."""
    redated = kept.finding == item.finding and replace(kept.item, owned=item.owned) == item.item
    return redated or kept.item == item.item


def _asked_about(result: Result) -> list[str]:
    """A recall that was announced twice would put the same question twice."""
    if not (result.ask and result.ask.number):
        return []
    first, *others = result.recalls
    again = [each.number for each in others if each.notice.products == first.notice.products]
    named = first.match == "likely" and result.ask.about == "looks" and not first.model
    return [first.number, *(again if named else ())]


def check_one(
    turn: Turn,
    home: Home,
    said: Belonging,
    item_id: str | None,
    photo: str | None,
    is_the_one: bool | None,
    *,
    owned: bool,
) -> Reply:
    unit = turn.unit
    index = holdings(unit).index
    asked = home.belonging(item_id or home.focus)
    if photo and is_pronoun(said.name) and not item_id and not (asked and asked.finding.ask):
        # A label that answers no question is some other item's, and may say what kind it is.
        if not (kinds := product(words(photo)).kinds):
            raise Refusal("home.no_name")
        said.name, said.sort = kinds[0].replace("_", " "), kinds[0]
    said.owned = owned_since(turn.words, unit.now.date())
    meant = _meant(home, said, item_id, owned)
    if photo:
        known = inventory.combined(meant[0], said) if meant and not meant[0].model else said
        read = with_photo(index, known.item, photo)
        said.brand, said.model, said.label = read.brand, read.model, read.label
        meant = _meant(home, said, item_id, owned)
    kept = meant[0] if meant else None
    if kept and not item_id and is_the_one is None and _may_be_another(home, said, kept, len(meant) == 1):
        return _beside(turn, said, min(meant, key=lambda each: each.finding.rank))
    item = inventory.combined(kept, said) if kept else said
    if said.brand or not item.brand:
        settle_brand(index, item, turn.words, asked=bool(item_id and said.brand))
    if kept and (topic := kept.finding.ask) and not photo and _answers(said, topic, item_id):
        item.replies = [*item.replies, topic]
    if is_the_one is not None:
        item.answers = {**item.answers, **dict.fromkeys(_asked_about(check(index, item.item)), is_the_one)}
    if item_id:
        apply_denials(index, item, turn.words)
    recalled = known_recalls(home)
    result = inventory.keep(unit, home, item, owned=owned)
    reply = verdict_reply(unit, turn.locale, item, result)
    answered = item_id and not photo and (said.brand or said.model) and item.finding.ask in ("brand", "model")
    if answered and kept and kept.finding == item.finding:
        reply.speech = spoken(turn.say("recalls.not_settled"), question(turn.locale, item, result))
    found_nothing = item_id and kept and _is_no_news(kept, item) and not (photo or item.finding.serious)
    if found_nothing and not answered and item.finding.ask:
        reply.speech = without_a_label(turn.locale, item, result)
    if len(turn.maybe) == 1:
        alerts.mark_heard(unit, turn.person.id, [item.id])
    reply.facts["remembered"] = remembered = any(each.id == item.id for each in home.items)
    no_room = not (remembered or result.out_of_scope or item is home.considered)
    reply.speech = spoken(
        turn.say("recalls.no_model_in_photo") if photo and not item.model else None,
        turn.say("recalls.dealt_with") if item.recall_task in home.done else None,
        reply.speech,
        turn.say("home.ticks_kept", item=item.title) if hand_over_ticks(home, item) else None,
        tell_of_new(unit, home, recalled, turn.locale),
        turn.say("home.full", limit=MAX_ITEMS) if no_room else None,
    )
    return reply


def _beside(turn: Turn, said: Belonging, kept: Belonging) -> Reply:
    """Answer for the words as they stand, after what is known of the kept item. Nothing new is stored."""
    reply = verdict_reply(turn.unit, turn.locale, said, check(holdings(turn.unit).index, said.item))
    reply.facts["item"]["id"] = None
    reply.facts |= {"remembered": True, "known": {"id": kept.id, "verdict": kept.finding.verdict}}
    if kept.finding.verdict != reply.facts["verdict"]:
        title = turn.say("home.with_model", item=kept.title, model=kept.model)
        known = headline(turn.locale, title, kept.finding)
        reply.speech = spoken(known, turn.say("recalls.if_another"), reply.speech)
    return only_links(reply)
