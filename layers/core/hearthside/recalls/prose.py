"""Sentences of a notice that limit it to some dates, lots or serials, or say where the label is."""

import re
from itertools import pairwise

from hearthside.recalls.codes import MONTH
from hearthside.recalls.notice import Notice
from hearthside.recalls.words import FILLER, words

_SENTENCE_END = re.compile(
    r"[.!?](?<![ .][A-Z]\.)(?<!\b(?:No|NO|no|Co|St|Mr|Dr|oz|in)\.)(?<!\b(?:Sept|Corp)\.)"
    r"(?<!\b(?:Inc|Nos|nos|Ltd|Jan|Feb|Aug|Oct|Nov|Dec)\.)[\"”]?\s+(?=[A-Z\"“])"
)
MODEL_WORD = re.compile(
    r"\b(?:model(?! years?\b)|style|item|sku|catalog|article|part n|product (?:n|code|id)|stock n)", re.I
)
_MARK_WORD = re.compile(
    r"\b(?:(?P<serial>(?<!universal )serial|s/n\b|vins?\b|vehicle identification"
    r"|not all [\w -]{3,50} are (?=affected|included))"
    r"|(?P<lot>lots?\b(?! of)|batch|(?:production|manufactur\w+|factory) (?:unit )?(?:code|number|run)"
    r"|product codes?(?= (?:ranging|between|from)\b)"
    r"|(?:purchase order|p\.?o\.?|tracking) (?:number|code|#))"
    r"|(?P<date>dates?[- ]?(?:code|stamp|range)|dates? of (?:manufactur|production)|expiration date"
    r"|(?:manufactur\w+|production|mfg\.?|build) (?:date|period|month)|dated\b|replace (?:by|before)"
    r"|(?:year|month|week) of manufacture|(?<!sale )(?<!sold )(?<!recall )(?<!distribution )dates?"
    rf"(?=\W{{1,3}}(?:(?:label|of|between|from|before|prior to|is)\W+){{,2}}(?:\d|{MONTH}\b))"
    r"|(?:manufactured|made|produced|built)"
    r"(?=(?: (?:in|by|at|for) (?:(?!sold|distrib)[\w,.'’-]+ ){,8}?| | on or | only )"
    r"(?:between|from|before|prior to|after|since|through|until|during|in|on) (?:the |approximately |about )?"
    rf"(?:{MONTH}\b|(?:19|20)\d\d|\d\d?[/ ]|early|late|month))))",
    re.I,
)
_LIMITS = re.compile(
    r"\b(?:only|certain|specific|following|below|list|range|between|through|begin|start|ends |ending"
    r"|determine|affected|included|involved|qualifying)",
    re.I,
)
_UNLIMITED = re.compile(r"(?:\ball|\bany|regardless of(?: the)?(?: \w+ or)?) $", re.I)
# A longer "sentence" is a flattened table, which cannot be read aloud.
SAYABLE = 350
_WHERE = re.compile(
    r"\b(?:printed|located|found|stamped|appears?|molded|embossed|engraved|etched|sewn|stitched|written|displayed"
    r"|label|sticker|tag|plate)\b",
    re.I,
)
_OPEN_ENDED = re.compile(
    r"\b(?:(?:or|and) (?:lower|higher|later|less|greater|below|above|up|newer|older)|(?<!-)digits?"
    r"|(?:less|greater|lower|higher) than|without|missing|no (?:date|lot|serial)|end(?:s|ing)? (?:with|in)"
    r"|contain\w*|except|not|such as|example|up to|followed by|expir\w+|replace b\w+|some|list of|www"
    r"|characters?|(?:below|above|before|prior to|after) \W?\w*\d\w{4,})\b|\([^)]*(?:dates?|serial|lot)\b",
    re.I,
)
_ONLY_SOME = re.compile(
    r"^(?:Only |This recall (?:only (?:includes|involves|applies to)|(?:includes|involves|applies to) only) )"
    r".{,90}?\b(?:with|without|(?:that|which) (?:have|has|do not|uses?|contains?|lacks?)"
    r"|(?:made|manufactured) (?:in|by|of|from)|using|having|containing|featuring|lacking"
    r"|marked|labeled|stamped|bearing)\b(?: \S+)?",
)
_ALL_BUT_SOME = re.compile(
    r"^(?!.*\bother\b)[\w -]{3,40} "
    r"(?:with|without|that|bearing|marked|labeled|(?:made|manufactured) in)\b"
    r".{,160}\b(?:are|is) not (?:included|affected|part of|subject to|involved|being recalled)",
    re.I,
)
_SCOPE = re.compile(
    r"^Only |\brecall(?:ed \w+)? (?:only |also )?(?:involves|includes?|covers|affects|are)\b", re.I
)
_HANDED_OVER = re.compile(
    r"\b(?:(?:purchased|shipped|installed) (?:between|from)|manufactured and \w+ (?:between|from)"
    r"|(?:sold|purchased|shipped|distributed)(?: to \w+)? (?:on or )?"
    r"(?:before|prior to|after|since))\b.{,20}\d{4}"
)
_LEFT_OUT = re.compile(r"\brecall does not (?:apply to|include|cover|affect)\b")
_STAMPED = re.compile(
    r'^(?:The r|R)ecalled [\w -]{3,40} (?:have|has) an? ["“]\w{1,2}["”] (?:stamped|molded|printed)'
)
_MODEL_YEAR = re.compile(r"\bmodel years?\b|\b(?:all|the|some|certain) (?:19|20)\d\d\b(?![-/]\d{3}\w)", re.I)
_ANY_LIMIT = re.compile(
    r"^Only |\brecall (?:only|\w+ only|\w+ (?:some|certain))\b|\bthe only\b|\bnot all\b"
    r"|^(?!.*\bother\b).*\bnot (?:included|affected|part of|subject to|involved|being recalled)",
    re.I,
)
_A_NUMBER = re.compile(r"\b(?:number|upc|code|sold with|models?\b(?! of)|sku|listed)|\d{3}", re.I)
_ANY_MODEL = re.compile(r"^(?:Only )?(?:those )?models (?=with|without|that|made)", re.I)
_ONLY_A_PART = re.compile(
    r"\bis the only (?:portion|part|component)\b|^only the [\w -]{3,60} (?:is|are) (?:being )?recalled"
    r"|\b(?:itself|themselves) (?:is|are) not (?:being )?(?:recalled|affected|included|part)",
    re.I,
)
_SAYS_NOTHING = FILLER | set(words("only involves includes included affected these"))


def sentences(text: str) -> list[str]:
    """Slices of the text, so each can be quoted."""
    ends = [0, *(found.end() for found in _SENTENCE_END.finditer(text)), len(text)]
    return [part for start, end in pairwise(ends) if (part := text[start:end].strip())]


def find_marks(sentence: str) -> list[re.Match[str]]:
    """Mentions of a date, lot or serial that limit the recall. Many only say where the number is printed."""
    limiting = []
    tabled = len(sentence) > 260 and not _WHERE.search(sentence)
    for mention in _MARK_WORD.finditer(sentence):
        after = MODEL_WORD.split(sentence[mention.end() : mention.end() + 90])[0]
        coded = re.search(r"\d\d|^\w*:? (?:codes?:? |numbers?:? )?\W?[A-Z][A-Z\d]+\b(?! NO)", after)
        if _UNLIMITED.search(sentence[max(0, mention.start() - 30) : mention.start()]) and not coded:
            continue
        if coded or tabled or _LIMITS.search(sentence[max(0, mention.start() - 150) : mention.end() + 150]):
            limiting.append(mention)
    return limiting


def is_open_ended(sentence: str) -> bool:
    """Whether the limit reaches past the dates and codes that can be read from it."""
    return bool(_OPEN_ENDED.search(sentence))


def label_sentence(notice: Notice, about_marks: bool) -> str:
    """Where the notice says that the number is, word for word; empty if it does not say."""
    places = [text for text in sentences(notice.description) if len(text) < SAYABLE and _WHERE.search(text)]
    topics = (_MARK_WORD, MODEL_WORD) if about_marks else (MODEL_WORD, _WHERE)
    return next((text for topic in topics for text in places if topic.search(text)), "")


def limit_sentence(notice: Notice) -> str:
    """The notice's first statement of which dates, lots or serials are recalled."""
    return next(
        (text for text in sentences(notice.description) if len(text) < SAYABLE and find_marks(text)), ""
    )


def _sayable(notice: Notice) -> list[str]:
    return [text for text in sentences(notice.description) if len(text) < SAYABLE]


def feature_sentence(notice: Notice) -> str:
    """A limit that no label's number settles: "Only blankets with a gray control pad are included"."""
    named = " ".join((notice.title, *notice.products)).lower()
    for text in _sayable(notice):
        of_scope = _SCOPE.search(text) or _LEFT_OUT.search(text)
        if (_HANDED_OVER.search(text) and of_scope and "including" not in text) or _STAMPED.match(text):
            return text
        if _A_NUMBER.search(_ANY_MODEL.sub("", text)):
            continue
        limit = _ONLY_SOME.match(text)
        # "Only beds with ladders" adds nothing to a recall of "Beds with Ladders".
        if limit and " ".join(limit[0].lower().split()[-2:]) not in named:
            return text
        if any(map(_ALL_BUT_SOME.match, text.split("; "))) and not _MARK_WORD.search(text):
            return text
    return ""


def part_clause(notice: Notice) -> str:
    """Where the notice says that only an accessory or a part is recalled."""
    clauses = (clause for text in _sayable(notice) for clause in text.split("; "))
    return next(filter(_ONLY_A_PART.search, clauses), "")


def year_sentence(notice: Notice, model: str | None) -> str:
    """A limit to some model years, of a model whose name stays the same from year to year."""
    for text in _sayable(notice):
        if _SCOPE.search(text) and _MODEL_YEAR.search(text) and (model or "") in text:
            return text
    return ""


def any_limit_sentence(notice: Notice) -> str:
    """Beside a listed model such a sentence seldom adds anything, but it does limit a line's name."""
    named = set(words(" ".join((notice.title, *notice.products))))
    for text in sentences(notice.description):
        # "This recall only involves the Ionic watch" says no more than its heading.
        if _ANY_LIMIT.search(text) and not named.issuperset(set(words(text)) - _SAYS_NOTHING):
            return text
    return ""
