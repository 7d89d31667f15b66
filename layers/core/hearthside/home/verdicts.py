"""Saying and showing what a recall check found."""

from datetime import date, timedelta
from typing import Any, Literal

from hearthside.base.cards import Action, Card, lines
from hearthside.base.replies import Reply, spoken
from hearthside.base.unit import Unit
from hearthside.home import quotes
from hearthside.home.records import Belonging, Finding
from hearthside.recalls import Notice, Recall, Result
from hearthside.recalls.item import Verdict
from hearthside.recalls.library import holdings, library_of
from hearthside.recalls.naming import recalled_name, with_its_firm
from hearthside.recalls.prose import part_clause
from hearthside.recalls.words import words
from hearthside.wording import Locale

STALE_AFTER = timedelta(days=3)
FDA_RECALLS = "https://www.fda.gov/safety/recalls-market-withdrawals-safety-alerts"

# Finding no recall clears nothing, so it is never green.
TONES: dict[Verdict, Literal["neutral", "yellow", "red"]] = {
    "stop using it": "red",
    "fix it first": "red",
    "check the label": "yellow",
    "no recall found": "neutral",
}


def verdict_key(verdict: Verdict) -> str:
    return verdict.split()[0]


def verdict_label(locale: Locale, verdict: Verdict) -> str:
    return locale.say(f"recalls.verdict.{verdict_key(verdict)}")


def with_year(locale: Locale, day: date) -> str:
    return locale.say(
        "recalls.date", month=locale.say(f"common.month.{day.month}"), day=day.day, year=day.year
    )


def what_was_checked(unit: Unit, locale: Locale) -> str:
    """Which recalls, how fresh they are, and what is missing."""
    say, held = locale.say, holdings(unit)
    cpsc = next((each for each in held.index.coverage if each.source == "cpsc"), None)
    count = f"{len(held.index):,}"
    newest = with_year(locale, max(each.newest or date.min for each in held.index.coverage))
    if cpsc and cpsc.complete and cpsc.checked_at:
        stale = unit.services.clock() - cpsc.checked_at > STALE_AFTER
        scope = spoken(
            say("recalls.checked.all", count=count, newest=newest),
            say("recalls.checked.stale", since=with_year(locale, cpsc.checked_at.date())) if stale else None,
        )
    else:
        progress = library_of(unit).progress
        scope = spoken(
            say("recalls.checked.damaged") if held.damaged else None,
            say("recalls.checked.part" if cpsc else "recalls.checked.short", count=count, newest=newest),
            None if progress is None else say("recalls.checked.loading", percent=int(progress * 100)),
        )
    return spoken(scope, _abroad(locale))


def _abroad(locale: Locale) -> str | None:
    return None if locale.country == "US" else locale.say("recalls.checked.american")


def _product(notice: Notice) -> str:
    return next((name for name in notice.products[:1] if quotes.sayable(name, 25)), notice.title)


def without_a_label(locale: Locale, item: Belonging, result: Result) -> str:
    """For someone who cannot find what was asked for. They may find it yet, so the question stays open."""
    if not (result.ask and result.ask.number):
        return locale.say("conversation.no_label")
    notice = result.recalls[0].notice
    return spoken(
        locale.say("recalls.ask.no_label", product=_product(notice)),
        quotes.how_to_reach(locale, notice),
        locale.say("recalls.found.likely", item=item.title) if result.match == "likely" else None,
    )


def question(locale: Locale, item: Belonging, result: Result) -> str | None:
    if not (ask := result.ask):
        return locale.say("recalls.ask.maker") if result.match == "possible" else None
    if not ask.number and ask.about == "brand" and item.model:
        return locale.say("recalls.ask.brand")
    if not ask.number:
        return locale.say("recalls.ask.crib_date" if ask.about == "date" else "recalls.ask.brand_and_model")
    first = result.recalls[0]
    notice = first.notice
    if ask.about == "company":
        return spoken(locale.say("recalls.ask.company"), quotes.how_to_reach(locale, notice))
    if ask.about == "feature":
        return spoken(quotes.said(locale, notice, ask.limits, 60), locale.say("recalls.ask.feature"))
    if ask.about == "looks":
        product = _product(notice)
        if first.reason in ("other_brand", "resembles"):
            # A yes to "is yours a dehumidifier?" would confirm another firm's recall.
            product = with_its_firm(notice, product)
        return locale.say("recalls.ask.looks", product=product)
    where = quotes.said(locale, notice, ask.where, 30) or locale.say("recalls.ask.where")
    near = ask.about == "model_again" and first.model
    return spoken(
        locale.say("recalls.ask.listed", model=first.model) if near else None,
        None if ask.about == "brand" else where,
        locale.say(f"recalls.ask.{ask.about}"),
    )


def headline(locale: Locale, title: str, finding: Finding) -> str:
    """One or two sentences that stand without the notice."""
    if finding.ban:
        return locale.say(f"recalls.ban.{finding.ban}", item=title)
    return locale.say(f"recalls.found.{verdict_key(finding.verdict)}", item=title)


def called(locale: Locale, item: Belonging, result: Result) -> str:
    """The notice's name for the item once it is known to be that product. Notices are in English."""
    first = result.recalls[0] if result.recalls else None
    known = first and (first.match == "confirmed" or (first.match, first.reason) == ("likely", "model"))
    if not (first and known and first.notice.source == "cpsc" and locale.language == "en"):
        return item.title
    name = recalled_name(first.notice, item.item)
    if not name:
        return item.title
    # Their own name is kept where it has only words of the notice's, and ends as that does.
    ends_alike = item.title.lower().split()[-1:] == name.lower().split()[-1:]
    printed = words(" ".join((name, *first.notice.products)))
    return item.title if ends_alike and {*words(item.title)} <= {*printed} else name


def warning(locale: Locale, item: Belonging, result: Result, finding: Finding) -> str:
    """What is recalled or banned, which part of it, and why."""
    lead = headline(locale, called(locale, item, result), finding)
    if result.match != "confirmed":
        return lead
    notice = result.recalls[0].notice
    return spoken(
        lead,
        locale.say("recalls.also_recalled") if finding.ban else quotes.hazard(locale, notice),
        quotes.said(locale, notice, part_clause(notice), 30),
    )


def if_consumed(locale: Locale) -> str:
    """No list holds every food, so this is said of whatever is not plainly something else."""
    return locale.say("recalls.checked.if_consumed")


def not_ours(locale: Locale, title: str) -> str:
    """Say that a food, a medicine or a cosmetic was not checked, since the FDA recalls those."""
    say = locale.say
    abroad = None if locale.country == "US" else say("recalls.checked.own_country")
    return spoken(say("recalls.found.unknown", item=title), say("recalls.checked.no_fda"), abroad)


def _speech(locale: Locale, item: Belonging, result: Result, finding: Finding, checked: str) -> str:
    say, title = locale.say, called(locale, item, result)
    if result.out_of_scope:
        return not_ours(locale, title)
    fda = say("recalls.checked.no_fda") if "fda" in result.unchecked else None
    limits = spoken(fda, checked if "cpsc" in result.unchecked else _abroad(locale))
    if finding.serious:
        next_step = say("recalls.ask_what_to_do") if result.match == "confirmed" else None
        return spoken(warning(locale, item, result, finding), limits, next_step)
    doubt = say(f"recalls.maybe.{result.ban.kind}") if result.ban else None
    unsure = if_consumed(locale) if result.may_be_consumed and not fda else None
    seat = (
        say("recalls.checked.no_seats", number=quotes.NHTSA_HOTLINE) if "nhtsa" in result.unchecked else None
    )
    if result.recalls and (result.match == "likely" or not seat):
        reason = result.recalls[0].reason
        how = reason if reason in ("kind", "other_kind", "when_bought") else result.match
        found = say(f"recalls.found.{how}", item=title)
        # It can wait for the verdict, unless no question is left or the thing does sound like a food.
        now = unsure if item.consumed or not result.ask else None
        return spoken(found, seat or doubt, limits, now, question(locale, item, result))
    if seat:
        return spoken(say("recalls.found.unknown", item=title), seat, _abroad(locale))
    return spoken(
        say("recalls.found.no", item=title),
        say("recalls.found.ruled_out") if result.ruled_out else None,
        checked,
        unsure,
        doubt or say("recalls.not_a_clearance"),
        question(locale, item, result),
    )


def _recall_facts(recall: Recall) -> dict[str, Any]:
    notice = recall.notice
    return {
        "number": notice.number,
        "match": recall.match,
        "title": notice.title,
        "date": notice.date.isoformat(),
        "url": notice.url,
        "source": notice.source,
    }


def _details(recall: Recall) -> dict[str, Any]:
    notice = recall.notice
    return {
        "hazard": " ".join(quotes.whole_sentences(notice.hazard)),
        "remedy": " ".join(quotes.whole_sentences(notice.remedy)),
        "contact": notice.contact,
        "cut_off": notice.hazard.cut_off or notice.remedy.cut_off,
        "agency_words": notice.source != "short_list",
    }


def _facts(unit: Unit, item: Belonging, result: Result, finding: Finding) -> dict[str, Any]:
    recalls = [_recall_facts(recall) for recall in result.recalls]
    if finding.number:
        recalls[0] |= _details(result.recalls[0])
    return {
        "match": result.match,
        "verdict": result.verdict,
        "recalls": recalls,
        "item": item.model_dump(include={"id", "name", "brand", "model", "room"}),
        # A verdict always has this key. The reply's own `needs` fills it in.
        "needs": None,
        "banned": finding.ban,
        "checked": [coverage.model_dump(mode="json") for coverage in result.checked],
        "unchecked": list(result.unchecked),
        "index_damaged": holdings(unit).damaged,
    }


def what_to_do_button(locale: Locale, item_id: str) -> Action:
    label = locale.say("recalls.button.what_to_do")
    return {"label": label, "tool": "get_safety_plan", "arguments": {"item": item_id}, "primary": True}


def _card(locale: Locale, item: Belonging, verdict: Verdict, lead: str) -> Card:
    return {
        "kind": "recall",
        "tone": TONES[verdict],
        "label": verdict_label(locale, verdict),
        "title": item.title,
        "sections": [{"style": "text", "lines": lines(lead)}],
        "actions": [],
    }


def _show_notice(card: Card, locale: Locale, item: Belonging, notice: Notice, finding: Finding) -> None:
    say, sections, actions = locale.say, card["sections"], card["actions"]
    dated = say("recalls.numbered", number=notice.number, date=with_year(locale, notice.date))
    sections.append({"style": "rows", "lines": [{"text": notice.title, "detail": dated}]})
    sections += quotes.section(locale, notice, "hazard", notice.hazard)
    if finding.match == "confirmed":
        sections += quotes.section(locale, notice, "remedy", notice.remedy)
        reach = notice.contact or quotes.how_to_reach(locale, notice)
        sections.append({"style": "text", "heading": say("recalls.heading.reach"), "lines": lines(reach)})
    elif finding.ask in ("looks", "feature", "company"):
        for key, yes in (("recalls.button.mine", True), ("recalls.button.not_mine", False)):
            answer = {"name": item.name, "item_id": item.id, "is_the_one": yes}
            actions.append({"label": say(key), "tool": "check_item", "arguments": answer})
    if notice.url:
        actions.append({"label": say("recalls.button.notice"), "href": notice.url})


def verdict_reply(unit: Unit, locale: Locale, item: Belonging, result: Result) -> Reply:
    finding = Finding.of(result)
    facts = _facts(unit, item, result, finding)
    if item.finding.outlasts(finding, holdings(unit).index):
        return _from_memory(locale, item, facts)
    checked = what_was_checked(unit, locale)
    speech = _speech(locale, item, result, finding, checked)
    lead = headline(locale, called(locale, item, result), finding) if finding.serious else speech
    card = _card(locale, item, result.verdict, lead)
    if finding.number:
        _show_notice(card, locale, item, result.recalls[0].notice, finding)
    if "fda" in result.unchecked:
        card["actions"].append({"label": locale.say("recalls.button.fda"), "href": FDA_RECALLS})
    if result.out_of_scope:
        card["label"] = locale.say("recalls.verdict.not_checked")
    elif checked not in lead:
        card["sections"].append({"style": "text", "lines": lines(checked)})
    return Reply(speech, facts, card, needs=result.ask.about if result.ask else None)


def _from_memory(locale: Locale, item: Belonging, facts: dict[str, Any]) -> Reply:
    """A damaged index must not take back a warning."""
    finding = item.finding
    speech = spoken(
        headline(locale, item.title, finding),
        locale.say("recalls.checked.damaged"),
        locale.say("recalls.reach.agency", number=quotes.CPSC_HOTLINE),
    )
    earlier = {"match": finding.match, "verdict": finding.verdict, "recalls": [{"number": finding.number}]}
    return Reply(speech, facts | earlier, _card(locale, item, finding.verdict, speech))


def only_links(reply: Reply) -> Reply:
    """Drop the card's buttons but keep its links, for an answer that no button can follow up."""
    if reply.card:
        reply.card["actions"] = [action for action in reply.card["actions"] if "href" in action]
    return reply
