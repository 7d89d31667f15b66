"""Requests about products and their recalls."""

import re
from collections.abc import Mapping
from dataclasses import replace

from hearthside.companion.smalltalk import asks
from hearthside.conversation.planning.home_plan import with_the_rest
from hearthside.conversation.planning.products import (
    bare_name,
    fda_goods_in,
    label_in,
    line_apart,
    model_in,
    name_in,
    products_in,
    says_what_it_is,
)
from hearthside.conversation.planning.steps import (
    Planner,
    Said,
    Step,
    calling,
    saying,
    with_spans,
)
from hearthside.home import inventory
from hearthside.home.brands import proper_names
from hearthside.home.vocabulary import WORDS, is_denied, telling
from hearthside.language.assent import answer_in
from hearthside.language.scheme import Act
from hearthside.language.tokens import words_of
from hearthside.language.word_lists import holds, is_only, length_at, without
from hearthside.recalls import Item, check
from hearthside.recalls.codes import MONTH
from hearthside.recalls.label import dates_in, marks_in
from hearthside.recalls.library import holdings
from hearthside.recalls.makers import maker_in
from hearthside.recalls.owning import says_when_bought
from hearthside.recalls.spoken import spelt_out
from hearthside.recalls.words import TALK, is_unknown, product, words

# A missed recall costs far more than a check that nobody wanted.
_MAY_BE_A_CHECK = 0.3
_LONGEST_NAME = 3
_MAY_READ_A_LABEL: tuple[Act, ...] = ("answer", "amend", "chat", "yes", "item_check", "item_add", "item_edit")
_MAY_ANSWER: tuple[Act, ...] = ("yes", "no", "answer", "amend", "chat")
_AN_ANSWER = 0.5
_COMPANY_SAID = re.compile(WORDS["requests"]["company_said"], re.X)
_OF_THE_RECALL = re.compile(WORDS["requests"]["of_the_recall"], re.X)
_LOOKING = re.compile(WORDS["requests"]["looking"], re.X)
_NOT_KNOWN = re.compile(WORDS["requests"]["not_known"], re.X)
_OF_A_LABEL = re.compile(WORDS["requests"]["of_a_label"], re.X)
_THROWN_OUT = re.compile(WORDS["requests"]["thrown_out"], re.X)
_AN_OPENING_NO = re.compile(r"^\W*oh no\b", re.I)
_NOT_THEIRS = re.compile(WORDS["requests"]["not_theirs"], re.X)
_THEIRS = re.compile(WORDS["requests"]["theirs"], re.X)
_WANTS_THE_VERDICT = re.compile(WORDS["requests"]["wants_the_verdict"], re.X)
_OF_THE_PRODUCT = re.compile(WORDS["requests"]["of_the_product"], re.X)
_CALLED = re.compile(WORDS["requests"]["called"], re.X)
_NO_IT_DIFFERS = re.compile(WORDS["requests"]["no_it_differs"], re.X)
_MAY_DESCRIBE: tuple[Act, ...] = ("chat", "report", "unserved", "remember", "item_edit", "answer", "no_label")


def _only_asked_about(said: Said) -> bool:
    """In doubt it is theirs, since a product that is left off the list is not watched."""
    flat = " ".join(words_of(said.reading.text))
    return bool(_NOT_THEIRS.search(flat)) and not _THEIRS.search(flat)


def _check(said: Said) -> Step:
    items, where = products_in(said.reading), {"room": said.span("room"), "came_from": said.span("source")}
    label = label_in(said.reading)
    adding = calling("update_home", add=items, **where)
    if len(items) > 1:
        return with_the_rest(said, adding)
    tells = items and _THEIRS.search(" ".join(words_of(said.reading.text))) and not asks(said.reading)
    if tells and "done" in (both := with_the_rest(said, adding)).arguments:
        return both
    # With no name marked, "the stroller says 436G" is still about the item last spoken of.
    goes_on = said.reading.open in ("item", "recall") and "item" in said.last.facts
    if items and (
        said.each("item") or not goes_on or items[0]["name"] not in said.last.facts["item"]["name"]
    ):
        owned = False if _only_asked_about(said) else None
        return calling("check_item", **items[0], label=label, owned=owned, **where)
    brand, model = said.span("brand"), model_in(said.reading)
    goods = next(reversed(said.each("med")), None) or fda_goods_in(said.reading.text)
    if goods and not (goes_on and (model or label)):
        return calling("check_item", name=goods, brand=None if brand and brand in goods else brand)
    if goes_on and (model or not brand):
        return about_last_item(said, brand=brand, model=model, label=label)
    # Some products are known by their maker's name alone.
    return calling("check_item", name=name_in(said.reading.text, brand), model=model, label=label, **where)


def about_last_item(said: Said, **details: object) -> Step:
    item = said.last.facts["item"]
    if item.get("brand") and not (said.reading.act in ("amend", "item_edit") or is_denied(said.reading.text)):
        # The model takes a line's name for a brand, and a wrong brand would clear a recalled product.
        details.pop("brand", None)
    return calling("check_item", name=item["name"], item_id=item["id"], **details)


def says_more_than_yes(said: Said) -> bool:
    """As in "yes, it's a Malm", to a question that a bare yes cannot answer."""
    reading, name = said.reading, bare_name(said.whole)
    marked = reading.spans.keys() & {"brand", "model", "label"}
    short = 0 < len(name.split()) <= _LONGEST_NAME and (name.istitle() or says_what_it_is(reading.text))
    return reading.act == "yes" and bool(marked or short or _is_a_code(name) or product(words(name)).line)


def _is_a_code(said: str) -> bool:
    return bool(re.search(r"\d", said)) or sum(is_only("spelling", word) for word in said.split()) > 1


def _details(said: Said) -> dict[str, str]:
    reading = said.reading
    # The model may take the "SKU" of a label for a brand.
    brand = None if _OF_A_LABEL.fullmatch((said.span("brand") or "").lower()) else said.span("brand")
    found = {"brand": brand, "model": model_in(reading), "label": label_in(reading)}
    return {part: value for part, value in found.items() if value}


def _no_label(said: Said) -> Step:
    asked = said.reading.open == "item" and "item" in said.last.facts
    return about_last_item(said, **_details(said)) if asked else saying(said, "no_label")


def label_read_out(said: Said) -> Step | None:
    """A model, date or serial that comes a few turns late belongs to the product that still lacks one."""
    reading, unit = said.reading, said.turn.unit
    if reading.open not in ("none", "recall", "day", "plan") or reading.act not in _MAY_READ_A_LABEL:
        return None
    details = _details(said)
    # Any number may come up in talk, and one that is taken for a model could clear the product.
    of_a_label = _OF_A_LABEL.search(" ".join(words_of(reading.text)))
    expected = reading.open == "recall" and reading.act != "chat"
    if not details.keys() & {"model", "label"} or not (of_a_label or expected) or products_in(reading):
        return None
    item = inventory.awaiting_a_label(unit, details.get("model"))
    return calling("check_item", name=item.name, item_id=item.id, **details) if item else None


def _was_sent_to_the_company(said: Said) -> bool:
    item = inventory.in_conversation(said.turn.unit).belonging(said.last.facts["item"]["id"])
    return bool(item and item.finding.ask == "company")


def _verdict_told(text: str) -> bool | None:
    spoken = words_of(text)
    if holds("hedge", spoken):
        return None
    if is_denied(text):
        return False if _OF_THE_RECALL.search(" ".join(spoken)) or holds("plain_no", spoken[-1:]) else None
    return True if _OF_THE_RECALL.search(" ".join(spoken)) or holds("plain_yes", spoken[-1:]) else None


def says_if_it_is_the_one(said: Said) -> bool | None:
    """A yes or a no, which may come with more words: "let me look, yes, there's a J on it"."""
    reading, flat = said.reading, " ".join(words_of(said.reading.text))
    differs = _NO_IT_DIFFERS.search(flat) and not _OF_A_LABEL.search(flat)
    if reading.act == "unsure" or (reading.act == "no_label" and not differs) or _NOT_KNOWN.search(flat):
        # "No, I haven't asked them" must not clear it.
        return None
    if _was_sent_to_the_company(said):
        # "Okay, I will" is no news from them.
        told = _COMPANY_SAID.search(" ".join(words_of(reading.text))) if "?" not in reading.text else None
        return _verdict_told(reading.text) if told else None
    if differs and reading.act == "no_label":
        return False
    clauses = [without("padding", words_of(clause)) for clause in re.split(r"[,.;!]", reading.text)]
    yes, no = (any(length_at(name, each, 0) for each in clauses) for name in ("plain_yes", "plain_no"))
    if holds("hedge", words_of(reading.text)) and not no:
        return None
    plainly = yes != no and reading.chance(*_MAY_ANSWER) >= _AN_ANSWER and "?" not in reading.text
    return yes if plainly and not (yes and is_denied(reading.text)) else answer_in(reading)


def yes_or_no_given(said: Said, *, answer: bool) -> Step:
    """A listed model that comes with a yes says more than the yes does."""
    item, model = said.last.facts["item"], model_in(said.reading)
    if answer and model and not item.get("model"):
        found = check(holdings(said.turn.unit).index, Item(item["name"], item.get("brand"), model))
        if any(each.reason == "model" and each.match != "possible" for each in found.recalls):
            return about_last_item(said, model=model, label=label_in(said.reading))
    return about_last_item(said, is_the_one=answer)


def verdict_wanted(said: Said) -> Step | None:
    """ "So is it recalled or not" is told where things stand, and is not asked the same thing again."""
    item = said.last.facts["item"]
    if not (asked := _WANTS_THE_VERDICT.search(" ".join(words_of(said.reading.text)))) or _details(said):
        return None
    named = set(words(asked["what"])) - set(words(f"{item.get('brand') or ''} {item['name']}"))
    return about_last_item(said) if TALK.issuperset(telling(" ".join(named))) else None


def still_about_it(said: Said, wanted: str) -> Step | None:
    """While a question is open, a name, a description or a date is an answer, however much like talk."""
    reading, turn, item = said.reading, said.turn, said.last.facts["item"]
    if reading.act not in _MAY_DESCRIBE or turn.grade.level != "green" or turn.grade.doubt or reading.states:
        return None
    flat, index = " ".join(words_of(reading.text)), holdings(turn.unit).index
    its_own = telling(f"{item.get('brand') or ''} {item['name']}") & telling(reading.text)
    dated = says_when_bought(reading.text)
    if not (_OF_THE_PRODUCT.search(flat) or dated or (its_own and reading.act != "report")):
        return None
    asked = wanted == "brand" and not is_denied(reading.text)
    maker = maker_in(index, Item(item["name"]), reading.text, asked=True) if wanted == "brand" else None
    details = _details(said) if asked else {}
    if (called := _CALLED.search(flat)) and not (item.get("model") or maker or is_denied(reading.text)):
        details.setdefault("model", called["name"])
    return about_last_item(said, **details | ({"brand": maker.heard} if maker else {}))


def _is_no_answer(said: Said, wanted: str) -> bool:
    """A denial with no name or number in it, which as a brand would clear the product."""
    text = said.reading.text
    if wanted == "is_the_one":
        return bool(_NOT_KNOWN.search(" ".join(words_of(text))))
    denies = is_denied(text) and said.reading.act in ("answer", "no")
    return denies and not (_details(said) or spelt_out(text) or dates_in(text) or any(proper_names(text)))


def _may_be_a_brand(name: str) -> bool:
    """Any other words, such as "from a yard sale", would match no notice and so clear the product."""
    talk = any(word.islower() and holds("in_no_name", words_of(word)) for word in name.split())
    return 0 < len(name.split()) <= _LONGEST_NAME and not (talk or TALK.issuperset(words(name)))


def gone_to_look(said: Said) -> Step | None:
    """ "Hang on" answers nothing, and the question waits for them."""
    looking = _LOOKING.fullmatch(" ".join(without("padding", words_of(said.reading.text))))
    return replace(saying(said, "no_rush"), keeps_question=True) if looking else None


def brand_given(said: Said) -> Step | None:
    """Asked for a brand, people say a word that the model has never met, or one that sounds like a chat."""
    reading, item = said.reading, said.last.facts["item"]
    if is_unknown(said.whole) or is_denied(said.whole) or reading.act in ("item_check", "item_add"):
        return None
    index, model = holdings(said.turn.unit).index, model_in(reading)
    model = model if model and spelt_out(model) else None
    maker = maker_in(index, Item(item["name"]), reading.text, asked=True)
    name = bare_name(said.whole)
    if maker and (reading.chance(*_MAY_ANSWER) >= _AN_ANSWER or len(name.split()) <= _LONGEST_NAME):
        # The words that follow a brand may name the product, and the model marks those best.
        marked = maker.heard in (said.span("brand") or "") or product(words(name)).line
        return (
            None if marked else about_last_item(said, brand=maker.heard, model=model, label=label_in(reading))
        )
    unread = reading.chance(reading.act) < _AN_ANSWER and not (reading.spans or "?" in reading.text)
    # Only a name has a capital on every word, as "Hello Baby" does.
    in_capitals = len(name.split()) > 1 and said.whole.istitle() and reading.act in ("greet", "chat")
    a_name = in_capitals or (unread and len(name.split()) == 1)
    return about_last_item(said, brand=name) if a_name and _may_be_a_brand(name) else None


def about_the_item(said: Said, wanted: str) -> Step | None:
    reading, item = said.reading, said.last.facts["item"]
    if reading.act in ("unsure", "no_label") or _is_no_answer(said, wanted):
        return _no_label(said)
    details = _details(said)
    described = products_in(reading) if reading.all("item") else []
    kinds = {kind for each in described for kind in product(words(each["name"])).kinds}
    same = (
        len(described) == 1
        and says_what_it_is(reading.text)
        and kinds <= {*product(words(item["name"])).kinds}
    )
    if kinds and kinds.isdisjoint(product(words(item["name"])).kinds or kinds) and reading.act == "answer":
        # Another thing's label must not clear this one.
        return _check(said)
    another = reading.act in ("item_check", "item_add") and reading.all("item") and not same
    tells = reading.act in ("item_check", "item_add", "item_edit", "chat") and (details or same)
    if another or length_at("having", words_of(reading.text), 0):
        return None
    if not (tells or reading.act in ("answer", "amend", "yes", "no")):
        return None
    if not details and says_when_bought(reading.text):
        # The year in which they got it is neither a model nor a date of manufacture.
        return about_last_item(said)
    # The "a" and the "one" of a model that is spelt out are part of it.
    code = _is_a_code(said.whole)
    name = said.whole if code and wanted != "brand" else bare_name(said.whole) or said.whole
    no_label = wanted == "label" and not details and name.istitle() and name != said.whole
    named = product(words(name)).line or (no_label and not re.search(MONTH, name, re.I))
    if named and not (code or item.get("model")):
        # A line's name stands for the model, whatever was asked for and however the model marked it.
        return about_last_item(said, **line_apart(name))
    if wanted == "is_the_one" and not (details or code):
        again = saying(said, "no_rush" if _was_sent_to_the_company(said) else "yes_or_no")
        return replace(again, keeps_question=True)
    if wanted == "label" and "brand" not in details and not marks_in(reading.text):
        # A date or a lot is read from all the words, since "it expires in" changes what the date means.
        details = {"label": said.whole}
    if wanted == "model" and code and details.keys() == {"label"} and not marks_in(reading.text):
        # A bare code is whatever was asked for.
        details = {}
    if wanted == "brand" and not (details or code or _may_be_a_brand(name)):
        return _no_label(said)
    return about_last_item(said, **(details or {"model" if wanted == "is_the_one" else wanted: name}))


def thrown_out(said: Said) -> Step | None:
    """ "We threw them out", of whatever the last reply was about."""
    text = said.reading.text
    gone = _THROWN_OUT.search(" ".join(words_of(text)))
    if not gone or "?" in text or is_denied(_AN_OPENING_NO.sub("", text)) or said.turn.grade.level != "green":
        return None
    added = said.last.facts.get("added", [])
    if added and re.search(r"\b(?:them|those|l[oa]s)\b", gone[0]):
        warned = [each for each in added if each["verdict"] in ("stop using it", "fix it first")]
        return calling("update_home", remove=[each["id"] for each in warned or added])
    of_one = added or said.last.facts.keys() & {"item", "verdict"}
    return calling("update_home", remove=["it"]) if of_one else None


def _add(said: Said) -> Step:
    items = products_in(said.reading)
    # A list has no place for a label's date or lot, or for when it was bought.
    dated = marks_in(said.reading.text) or says_when_bought(said.reading.text)
    if not items or _only_asked_about(said) or (len(items) == 1 and dated):
        return _check(said)
    step = calling("update_home", add=items, room=said.span("room"), came_from=said.span("source"))
    return with_the_rest(said, step)


def recalled_medicine(said: Said) -> Step | None:
    """The model takes any question about a pill for one about a dose."""
    asks_of_a_recall = said.reading.all("med") and holds("product_recall", words_of(said.reading.text))
    if not asks_of_a_recall or said.reading.act in ("remind", "message", "remember"):
        return None
    return calling("check_item", name=said.reading.all("med")[-1])


def in_passing(said: Said) -> Step | None:
    """A product that is only mentioned is still checked."""
    reading = said.reading
    of_a_recall = reading.act in ("chat", "ask_safety") and holds("product_recall", words_of(reading.text))
    if of_a_recall and "?" in reading.text and (fda_goods_in(reading.text) or products_in(reading)):
        return _check(said)
    if reading.act not in ("chat", "answer") or reading.chance("item_check", "item_add") < _MAY_BE_A_CHECK:
        return None
    return _check(said) if product(words(reading.text)).kinds or reading.all("med") else None


def _is_new(said: Said, name: str) -> bool:
    return inventory.is_unlisted(said.turn.locale, inventory.in_conversation(said.turn.unit), name)


def _listed_in(said: Said) -> str | None:
    """The one item whose whole name is among the words."""
    heard, items = set(words_of(said.reading.text)), inventory.in_conversation(said.turn.unit).items
    named = [item.name for item in items if item.name and {*words_of(item.name)} <= heard]
    return named[0] if len(named) == 1 else None


def _edit(said: Said) -> Step:
    names = said.each("item")
    if said.span("model") and products_in(said.reading) and _is_new(said, next(iter(names), "it")):
        return _check(said)
    brand, model, room = said.span("brand"), said.span("model"), said.span("room")
    new_name = names[1] if len(names) > 1 else None
    item, listed = next(iter(names), "it"), _listed_in(said)
    # Half a name, such as "n play", could fit another item.
    item = listed if listed and (not names or {*words_of(item)} < {*words_of(listed)}) else item
    return calling("update_home", item=item, name=new_name, brand=brand, model=model, room=room)


def _remove(said: Said) -> Step:
    """A product that the model left unmarked must not be taken for "it"."""
    found = [each["name"] for each in products_in(said.reading)]
    marked = said.each("item") or said.each("brand")
    named = found if len(found) > len(marked) else marked
    return with_the_rest(said, calling("update_home", remove=named or ["it"]))


def _thing(said: Said) -> str | None:
    return said.span("item") or said.span("brand")


PLANNERS: Mapping[Act, Planner] = {
    "item_check": _check,
    "item_add": _add,
    "item_edit": _edit,
    "item_remove": _remove,
    "item_list": with_spans("get_safety_plan", {"view": "items"}, room="room"),
    "no_label": _no_label,
    "recall_remedy": lambda said: calling("get_safety_plan", view="what_to_do", item=_thing(said)),
    "remedy_asked": lambda said: calling("update_home", remedy="requested", item=said.span("item")),
    "remedy_got": lambda said: calling("update_home", remedy="received", item=said.span("item")),
}
