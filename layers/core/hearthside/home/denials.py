"""What an owner rules out by saying "it isn't a bee"."""

import re
from collections.abc import Iterator

from hearthside.home.records import Belonging
from hearthside.recalls import Notice, RecallIndex, check
from hearthside.recalls.scope import firm_of
from hearthside.recalls.words import COLOURS, FILLER, product, related, widened, words

_IS_NOT = re.compile(
    r"(?:\b(?:it|this|ours|mine|they)(?: ?(?:is|are)(?:n['’]?t| not)|['’]?(?:s|re) not)|, not)"
    r" (?P<article>(?:an?|the) )?(?P<what>[\w-]+(?: [\w-]+){,2}?)"
    r"(?=$|[,.;!]| (?:and|but|its?|they|theyre|one|ones|at all)\b)",
    re.I,
)
_UNSURE = re.compile(r"\?|\b(?:sure|think|maybe|probably|hope|guess|if|know)\b", re.I)
_ALTERNATIVES = re.compile(r"[,;/&]|\b(?:and|or)\b", re.I)


def _denied(text: str) -> list[set[str]]:
    """Only names of things, since "it's not portable" is an opinion."""
    found = [] if _UNSURE.search(text) else _IS_NOT.finditer(text)
    named = (words(each["what"]) for each in found if each["article"] or product(words(each["what"])).kinds)
    return [telling for said in named if (telling := set(said) - FILLER - COLOURS)]


def _products_in(name: str) -> Iterator[set[str]]:
    """ "Cribs and Cradles" are two products, and a "Touch and Teethe toy" is one."""
    said: list[str] = []
    for part in _ALTERNATIVES.split(name):
        said += words(part)
        if said and (product(words(part)).kinds or part.strip().endswith("s")):
            yield set(said)
            said = []
    if said:
        yield set(said)


def _is_for(notice: Notice, denied: set[str], item: Belonging) -> bool:
    """Every product of the notice must be denied, and by more than its firm or another word for theirs."""
    kinds = product(words(item.name)).kinds
    akin = {*kinds, *related(kinds), *widened(kinds), "toy"}
    own = {*words(item.title), *words(firm_of(notice))}
    telling = {word for word in denied - own if akin.isdisjoint(product([word]).kinds)}
    parts = [part for name in notice.products for part in _products_in(name)]
    printed = set(words(" ".join((notice.title, *notice.products, notice.description))))
    return bool(parts) and denied <= printed and all(telling & part for part in parts)


def apply_denials(index: RecallIndex, item: Belonging, text: str) -> None:
    """A listed model outweighs the owner's word for what the thing is."""
    for denied in _denied(text):
        for recall in check(index, item.item).recalls:
            if recall.match != "confirmed" and not recall.model and _is_for(recall.notice, denied, item):
                item.answers = {**item.answers, recall.number: False}
