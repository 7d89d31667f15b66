"""Check one item against an index."""

import re
from dataclasses import replace
from datetime import date
from typing import Literal

from hearthside.recalls.bans import find_ban
from hearthside.recalls.candidates import Brand, Candidate, Fit, find_candidates
from hearthside.recalls.grade import MatchGrade, grade
from hearthside.recalls.index import RecallIndex
from hearthside.recalls.item import MATCHES, VERDICTS, Item, ItemQuestion, Recall, Result, Verdict
from hearthside.recalls.label import read_label
from hearthside.recalls.lines import condition_sentence
from hearthside.recalls.notice import Notice, Source
from hearthside.recalls.prose import feature_sentence, label_sentence, limit_sentence, year_sentence
from hearthside.recalls.query import Query, read_query
from hearthside.recalls.words import product, words

MAX_RECALLS = 10
_REASONS = (
    "owner",
    "label",
    "model",
    "whole_line",
    "when_bought",
    "near_model",
    "brand",
    "resembles",
    "other_kind",
    "other_brand",
    "kind",
)
_ASKED_FIRST = ("resembles", "other_kind")
_UNBRANDED = ("kind", "other_brand")
_REPAIR = re.compile(
    r"\b(?:repair|retrofit|reinforcement|anchor|tip-?over restraint|new instructions|inspect)", re.I
)
_GET_RID = re.compile(r"\b(?:destroy|dispose|discard|throw)", re.I)


def _verdict(notice: Notice, found: MatchGrade) -> Verdict:
    if found.match != "confirmed":
        return "check the label"
    remedy = " ".join((*notice.remedy_options, notice.remedy.text))
    return "fix it first" if _REPAIR.search(remedy) and not _GET_RID.search(remedy) else "stop using it"


def _rank(graded: tuple[Candidate, MatchGrade]) -> tuple[float, ...]:
    one, found = graded
    if found.match == "confirmed":
        # The newest announcement has the current remedy.
        return (0, -one.fit, -one.row)
    return (
        MATCHES.index(found.match),
        found.model is None,
        _REASONS.index(found.reason),
        -one.fit,
        -one.named,
        -one.overlap,
        -one.brand,
        -one.row,
    )


def _feature(notice: Notice, found: MatchGrade) -> str:
    of_the_line = condition_sentence(notice) if found.reason == "whole_line" else ""
    of_the_year = year_sentence(notice, found.model) if found.reason != "label" else ""
    return feature_sentence(notice) or of_the_line or of_the_year


def _question(notice: Notice, found: MatchGrade) -> ItemQuestion | None:
    if found.ask is None:
        return None
    if found.reason == "kind":
        return ItemQuestion(found.ask)
    if found.ask == "feature":
        return ItemQuestion(found.ask, notice.number, limits=_feature(notice, found))
    where = label_sentence(notice, about_marks=found.ask in ("date", "lot", "serial"))
    return ItemQuestion(found.ask, notice.number, where, limit_sentence(notice))


def _by_feature(notice: Notice, found: MatchGrade, answer: bool | None) -> MatchGrade:
    """Only the owner can see whether theirs is one of "only those with black knobs"."""
    if found.reason == "owner" or not _feature(notice, found):
        return found
    if answer is None:
        return replace(found, match="likely", ask="feature")
    return found if answer else replace(found, match="none", reason="owner")


def _by_its_description(notice: Notice, found: MatchGrade, item: Item) -> MatchGrade:
    """Nobody can say if theirs is one of "the dehumidifiers", whose models only the company lists."""
    named = product(words(" ".join(notice.products)))
    bare = named.kinds and not named.rest and set(named.kinds) <= set(product(words(item.name)).kinds)
    return replace(found, ask="company") if bare else found


def _without_noise(graded: list[tuple[Candidate, MatchGrade]]) -> list[tuple[Candidate, MatchGrade]]:
    """Once the item is identified, notices that merely resemble it would only confuse."""
    if any(found.match == "confirmed" for _, found in graded):
        return [(one, found) for one, found in graded if found.match != "possible"]
    if any(found.match == "likely" for _, found in graded):
        graded = [(one, found) for one, found in graded if found.reason not in _UNBRANDED]
    if any(one.brand == Brand.SAME and one.fit == Fit.SAME for one, _ in graded):
        graded = [(one, found) for one, found in graded if found.reason != "other_kind"]
        graded = [
            (one, found)
            for one, found in graded
            if one.brand != Brand.MENTIONED or one.fit == Fit.SAME or found.reason != "brand"
        ]
        return [
            (one, found)
            for one, found in graded
            if one.brand != Brand.SOUNDS_LIKE or found.reason not in ("brand", *_ASKED_FIRST)
        ]
    return graded


def _only_resembles(one: Candidate, found: MatchGrade) -> bool:
    """CPSC recalls a food or a medicine for its packaging, which says nothing about any other."""
    return found.reason in _UNBRANDED or (found.reason in ("brand", *_ASKED_FIRST) and one.fit < Fit.RELATED)


def _is_another_kind(one: Candidate, found: MatchGrade) -> bool:
    unlike = (found.match, found.reason, found.ask) == ("possible", "brand", "looks") and one.fit < Fit.SAME
    return unlike or (found.match == "possible" and found.reason in _ASKED_FIRST and one.fit < Fit.SAME)


def _is_another_brands(one: Candidate, found: MatchGrade) -> bool:
    return found.match == "possible" and not found.model and one.brand not in (Brand.SAME, Brand.MENTIONED)


def _sources(query: Query) -> tuple[Source, ...]:
    in_car = query.kind == "car_seat" or (
        query.kind == "booster" and query.said.isdisjoint({"table", "dining", "feeding", "chair"})
    )
    return ("cpsc", "nhtsa") if in_car or "car_seat" in query.kinds[1:] else ("cpsc",)


def check(index: RecallIndex, item: Item) -> Result:
    """What the index says about an item. "No recall found" speaks only for the sources in `checked`."""
    query = read_query(item)
    # The day of the last load stands for today, so that an index and an item always give one answer.
    today = max((held.checked_at.date() for held in index.coverage if held.checked_at), default=date.max)
    label = read_label(item.label, today, item.made) if item.label else None
    graded, notices = [], {}
    for one in find_candidates(index, query):
        answer = item.answers.get(index.number(one.row)) if item.answers else None
        found = grade(one, item, label, query, index.scope(one.row), answer)
        if found and found.match == "confirmed":
            notices[one.row] = index.notice(one.row)
            found = _by_feature(notices[one.row], found, answer)
        if found and (found.reason, found.ask) == ("brand", "looks") and query.numbered:
            found = _by_its_description(index.notice(one.row), found, item)
        if found:
            graded.append((one, found))
    fda = query.fda or (item.seems_consumed and all(found.reason in _UNBRANDED for _, found in graded))
    # After a no, or once its own notice has ruled it out, the brand's other things are not offered in turn.
    placed = any(found.match == "none" and (found.model or found.reason == "owner") for _, found in graded)
    graded = [
        each
        for each in graded
        if not ((fda and _only_resembles(*each)) or (placed and _is_another_kind(*each)))
    ]
    if any(found.match == "none" and found.model and one.brand == Brand.SAME for one, found in graded):
        # Its own brand's notice lists its model, so no other brand's can be about it.
        graded = [each for each in graded if not _is_another_brands(*each)]
    graded = sorted(_without_noise(graded), key=_rank)
    standing = [(one, found) for one, found in graded if found.match != "none"]
    shown = [(notices.get(one.row) or index.notice(one.row), found) for one, found in standing[:MAX_RECALLS]]
    recalls = [
        Recall(notice, found.match, _verdict(notice, found), found.reason, found.model)
        for notice, found in shown
    ]
    ask = _question(*shown[0]) if shown else None
    ban = find_ban(item, label, query, recalls)
    unchecked: list[Source | Literal["fda"]] = [each for each in _sources(query) if not index.covers(each)]
    unchecked += ["fda"] if fda else []

    verdicts: list[Verdict] = [recall.verdict for recall in recalls] or ["no recall found"]
    if ban and ban.certain:
        verdicts.append("stop using it")
        # No repair kit makes a banned kind fit to use.
        recalls = [
            replace(one, verdict="stop using it") if one.match == "confirmed" else one for one in recalls
        ]
    elif ban and ban.kind == "old_crib" and not recalls:
        ask = ItemQuestion("date")
    if ask and ask.about in item.spent:
        ask = None
    if "nhtsa" in unchecked or fda:
        verdicts.append("check the label")
    return Result(
        match=recalls[0].match if recalls else "none",
        verdict=min(verdicts, key=VERDICTS.index),
        recalls=tuple(recalls),
        ruled_out=tuple(index.number(one.row) for one, found in graded if found.match == "none"),
        ask=ask,
        ban=ban,
        kind=query.kind,
        checked=index.coverage,
        unchecked=tuple(unchecked),
        may_be_consumed=query.may_be_fda,
    )
