"""How surely one notice covers one item."""

from dataclasses import dataclass, replace
from typing import Literal

from rapidfuzz import process
from rapidfuzz.distance import OSA

from hearthside.recalls.candidates import Brand, Candidate, Fit
from hearthside.recalls.codes import is_rating, is_trade_name, shape
from hearthside.recalls.item import Item, Match, Reason, Topic
from hearthside.recalls.label import Label, standing, unread_mark, with_listed_lots
from hearthside.recalls.lines import WholeLine
from hearthside.recalls.owning import bought_after, owned_before
from hearthside.recalls.query import Query
from hearthside.recalls.scope import Scope
from hearthside.recalls.spoken import fold
from hearthside.recalls.words import SHOPS, VARIANTS, respelled

Hit = Literal["exact", "span", "partial", "one_off"]


@dataclass(frozen=True)
class MatchGrade:
    """A `match` of "none" means that the notice was about this kind of item, and this one is ruled out."""

    match: Match
    reason: Reason
    ask: Topic | None = None
    model: str | None = None


def _partial(code: str, listed: str) -> bool:
    """One has a colour suffix, a letter prefix or leading zeros that the other lacks."""
    short, long = sorted((code, listed), key=len)
    if len(short) < 3 or short.isalpha():
        return False
    return long.lstrip("0") == short.lstrip("0") or (
        len(short) > 3 and (long.startswith(short) or long.endswith(short))
    )


def _only_names_the_line(printed: str, scope: Scope) -> bool:
    """A notice about the Extend2Fit goes on to list which of its models are recalled."""
    others = (other for other in scope.models.exact.values() if not is_trade_name(other))
    return scope.lists_models and not printed.isupper() and is_trade_name(printed) and any(others)


def _model_hit(query: Query, scope: Scope) -> tuple[Hit, str, str | None] | None:
    """How the item's model meets the notice's, the item's code, and the notice's spelling."""
    exact = scope.models.exact
    for code in query.codes:
        if code in exact and not _only_names_the_line(exact[code], scope):
            return "exact", code, exact[code]
    if not query.numbered:
        return None
    for base in query.bases:
        # Where a notice lists a model's colours one by one, another colour is not covered.
        by_colour = any(other.startswith(base) and len(other) > len(base) + 1 for other in exact)
        if base in exact and not (by_colour or scope.model_endings or is_trade_name(exact[base])):
            return "exact", base, exact[base]
    for code in query.codes:
        if scope.models.spans(code):
            return "span", code, None
    code = query.codes[0]
    core = code.lstrip("0")
    sharing = (other for other in exact if core in other or other.lstrip("0") in code)
    if listed := next((other for other in sharing if _partial(code, other)), None):
        return "partial", code, exact[listed]
    near = process.extractOne(code, exact.keys(), scorer=OSA.distance, score_cutoff=1)
    return ("one_off", code, exact[near[0]]) if near and len(code) > 2 else None


def _is_barcode(code: str) -> bool:
    if not (code.isdigit() and 11 < len(code) < 15):
        return False
    return (sum(map(int, code[::-2])) + 3 * sum(map(int, code[-2::-2]))) % 10 == 0


def _names_the_firm(query: Query, scope: Scope) -> bool:
    """Whether the item's name begins with the notice's firm, when no brand was given."""
    firm = {respelled(word) for word in scope.firm} | {respelled("".join(scope.firm[:2]))}
    return not query.brands and not firm.isdisjoint(query.guesses)


def _identifies(code: str, one: Candidate, query: Query, scope: Scope) -> Match | None:
    """Short models are shared by unrelated products, so they need the brand or the kind beside them."""
    telling = len(code) > 5 or (len(code) > 3 and not code.isdigit())
    agrees = one.fit >= Fit.RELATED or one.named
    if one.brand >= Brand.SOUNDS_LIKE or (telling and one.named and _names_the_firm(query, scope)):
        # A large brand uses a short number again, on another kind of thing.
        long_enough = telling if one.fit == Fit.OTHER_KIND else len(code) > 3
        # Delta's cribs and Delta's taps are different firms', so a passing mention settles nothing.
        long_enough &= not (one.fit == Fit.OTHER_KIND and one.brand == Brand.MENTIONED)
        sure = agrees or (long_enough and (query.numbered or one.fit == Fit.UNKNOWN))
        return "confirmed" if sure and (agrees or one.fit > Fit.OTHER_WORLD) else "possible"
    if _is_barcode(code):
        unopposed = one.fit == Fit.UNKNOWN and one.brand != Brand.OTHER and not query.kinds
        return "confirmed" if agrees or unopposed else "likely"
    if one.brand == Brand.OTHER:
        return "possible" if agrees and (telling or one.fit == Fit.SAME) else None
    if not agrees:
        return "possible" if telling and one.fit == Fit.UNKNOWN else None
    # With no brand, a thing of only a similar kind is asked about. "Toy" is anyone's word for a rattle.
    alike = one.fit == Fit.SAME or (one.close and (one.named or query.kind == "toy"))
    if not alike and (query.kinds or one.overlap < 0.6 or not one.named):
        return "likely"
    if query.numbered and (telling or (one.fit == Fit.SAME and (len(code) > 4 or one.named))):
        return "confirmed"
    return "likely"


def _by_model(
    hit: Hit, code: str, spelling: str | None, one: Candidate, query: Query, scope: Scope
) -> MatchGrade | None:
    match = _identifies(code, one, query, scope)
    if match is None or (hit != "exact" and one.brand == Brand.OTHER):
        return None
    if hit in ("partial", "one_off"):
        if one.fit < Fit.RELATED and not one.named:
            return None
        close = hit == "partial" and match == "confirmed"
        return MatchGrade("likely" if close else "possible", "near_model", "model_again", spelling)
    if match != "confirmed":
        wrong = one.brand == Brand.OTHER
        return MatchGrade(
            match,
            "other_brand" if wrong else "model",
            "brand" if one.brand == Brand.NOT_GIVEN and not query.brands else "looks",
            spelling,
        )
    if code in scope.excepted:
        return MatchGrade("possible", "model", "company", spelling)
    if hit == "span":
        start = max(
            (len(prefix) for prefix in scope.models.prefixes if code.startswith(prefix)), default=len(code)
        )
        if one.fit < Fit.RELATED:
            return MatchGrade("possible", "model", "looks") if start > 2 else None
        # With no brand, a wide range would take in many an unrelated number.
        by_range_alone = one.brand == Brand.NOT_GIVEN and not code.startswith(tuple(scope.models.prefixes))
        if by_range_alone:
            return MatchGrade("possible", "model", "looks" if query.brands else "brand")
        if scope.model_endings or start < (3 if one.brand >= Brand.SOUNDS_LIKE else 4):
            return MatchGrade("likely", "model", "looks")
    return MatchGrade("confirmed", "model", model=spelling)


def _variants(query: Query) -> set[str]:
    """From all that was said, since "mini" is not among the telling words."""
    return set(VARIANTS & query.said) - set(query.brand_words)


def _by_its_own_name(line: WholeLine, one: Candidate, query: Query) -> bool:
    """People say "WideWheel scooter" for a "WideWheel electric kick scooter"."""
    names = set(line.names) - set(query.brand_words)
    said = names & query.said
    sisters = {word for word in names if word in VARIANTS or word.isdigit() or len(word) < 3}
    # Under a shop's name, the "name" is usually the shop's own brand.
    in_a_shop = "".join(query.brand_words) in SHOPS
    # "Ultra" and "Lounge" are common words, but together they are a name.
    telling = not said.isdisjoint(one.rare) or (len(said) > 1 and said == names and one.brand == Brand.SAME)
    enough = sisters <= said and len(said) * 2 >= len(names) and telling
    # A word that the line lacks may name another product: a Galaxy S7 is no Galaxy Note7.
    others = set(query.words if query.kinds else query.words[:-1]) - set(line.words)
    another = bool(others if names - said else _variants(query) - names)
    return enough and one.overlap >= 0.6 and not (another or in_a_shop)


def _by_its_whole_heading(line: WholeLine, one: Candidate, query: Query) -> bool:
    """A "busy house" or a "4-in-1 high chair" has no capitals, but is one product where "wooden" is many."""
    own = set(line.words) - set(query.brand_words)
    telling = not own.isdisjoint(one.rare) or any(word.isdigit() for word in own)
    another = _variants(query) - own or one.overlap < 0.8
    in_a_shop = "".join(query.brand_words) in SHOPS
    return query.said.issuperset(own) and telling and one.fit == Fit.SAME and not (another or in_a_shop)


def _is_of_the_line(line: WholeLine, one: Candidate, query: Query, scope: Scope) -> bool:
    if line.implied and line.kinds and all(kind.endswith(f"_{query.kind}") for kind in line.kinds):
        # The Madeline bunk bed is recalled, and there are other Madeline beds.
        return False
    if not set(line.words).isdisjoint(query.words):
        # The Ascent's jug is recalled, and the Ascent blender is only mentioned.
        return one.fit > Fit.OTHER_KIND and (bool(line.kinds) or not query.kinds or one.fit == Fit.SAME)
    if line.kinds:
        # Only the very kind will do: a brand's drop-side cribs are not all of its cribs.
        return not set(query.same_kinds).isdisjoint(line.kinds)
    return one.fit == Fit.SAME and (bool(query.kinds) or not set(scope.firm).issuperset(query.words))


def _whole_line(one: Candidate, query: Query, scope: Scope) -> bool:
    for line in scope.lines:
        in_full = query.said.issuperset(line.words) and not line.implied
        if one.brand >= Brand.SOUNDS_LIKE or _names_the_firm(query, scope):
            named = in_full or _by_its_own_name(line, one, query) or _by_its_whole_heading(line, one, query)
        else:
            # With no brand, only a name that is nobody else's will do.
            named = in_full and one.brand == Brand.GUESSED and bool(query.kinds and one.rare & {*line.names})
        # A shop is mentioned too, and not all of its cribs are recalled.
        own = one.brand != Brand.MENTIONED or line.any_model or bool(line.words)
        listed = query.numbered and scope.lists_models and not line.any_model
        listed |= line.implied and query.numbered and not query.doubtful
        if named and own and not listed and _is_of_the_line(line, one, query, scope):
            return True
    return False


def _by_model_name(one: Candidate, query: Query, scope: Scope) -> MatchGrade | None:
    """Some products have only a name for a model, such as the Dinah high chair."""
    by_name = query.model_named and not query.numbered and not scope.lists_models
    same = one.brand == Brand.SAME and one.fit == Fit.SAME and one.named and one.overlap == 1
    return MatchGrade("confirmed", "whole_line") if by_name and same else None


def _by_name(one: Candidate, query: Query, scope: Scope) -> MatchGrade | None:
    comparable = query.numbered and (
        not _is_barcode(query.codes[0]) or any(map(_is_barcode, scope.models.exact))
    )
    ask: Topic = "model" if scope.lists_models else scope.marks[0] if scope.marks else "looks"
    if comparable and scope.lists_models and not scope.open_list:
        agrees = one.brand >= Brand.SOUNDS_LIKE and one.fit == Fit.SAME
        unsure = query.doubtful or (one.named and one.overlap > 0.7)
        if agrees and unsure and not _alike(query.codes[0], scope):
            # A number of another form may be a version, or from another line of the label.
            return MatchGrade("possible", "brand", "model_again")
        return MatchGrade("none", "model") if agrees else None
    if comparable and ask == "model":
        ask = scope.marks[0] if scope.marks else "looks"
    # One word cannot say both whose it is and what it is.
    two_things = bool(query.kinds) or (len(query.words) > 1 and not set(scope.firm).issuperset(query.words))
    if one.brand == Brand.OTHER:
        alike = two_things and one.named and one.fit == Fit.SAME and one.overlap > 0.7
        # Without a known kind, a rare word may only say what the thing is, as "rice" does of a cooker.
        by_a_name = bool(query.kinds) or len(query.words) > 2 or not set(scope.firm).isdisjoint(query.words)
        return MatchGrade("possible", "other_brand", "looks") if alike and by_a_name else None
    if one.brand <= Brand.GUESSED:
        if one.brand == Brand.GUESSED and one.named and one.fit >= Fit.RELATED:
            return MatchGrade("likely" if one.fit == Fit.SAME and two_things else "possible", "brand", ask)
        return MatchGrade("possible", "kind", "brand") if one.fit == Fit.SAME else None
    if one.fit <= Fit.OTHER_KIND and not one.named:
        return None
    unlike = one.fit < Fit.RELATED if query.kinds else one.fit < Fit.SAME and bool(query.words)
    if unlike and one.overlap < 0.8:
        # A shop sells everything, so its patio sets say nothing about its canes.
        in_a_shop = "".join(query.brand_words) in SHOPS or one.brand != Brand.SAME
        return (
            None
            if in_a_shop and query.kinds and not one.named
            else MatchGrade("possible", "other_kind", "looks")
        )
    another_firm = one.brand == Brand.SOUNDS_LIKE and set(scope.firm).isdisjoint(query.brand_words)
    another_thing = one.fit < Fit.SAME and bool(query.words) and one.overlap < 0.5
    if (another_firm or another_thing) and not one.named:
        # Their label is no help until it is known to be that product.
        return MatchGrade("possible", "resembles", "looks")
    described = one.overlap >= 0.5 or not query.words
    sure = one.fit == Fit.SAME and described and not query.numbered
    return MatchGrade(
        "likely" if sure and (one.brand == Brand.SAME or one.named) else "possible", "brand", ask
    )


def _alike(code: str, scope: Scope) -> bool:
    return bool(scope.models.prefixes) or shape(code) in map(shape, scope.models.exact)


def _with_label(grade: MatchGrade, label: Label | None, query: Query, scope: Scope) -> MatchGrade:
    """Apply a notice's limit to some dates, lots or serials."""
    answer = standing(label, query.codes, scope) if label else None
    if answer == "outside":
        return replace(grade, match="none", reason="label", ask=None)
    if answer == "inside":
        # Where a notice lists no models, its lots or dates are all that a label can show.
        settled = grade.match == "confirmed" or (grade.match == "likely" and grade.ask in scope.marks)
        if settled:
            return replace(grade, match="confirmed", reason="label", ask=None)
        return replace(grade, ask="looks") if grade.ask in scope.marks else grade
    if grade.match != "confirmed" and grade.ask not in scope.marks:
        return grade
    match = "likely" if grade.match == "confirmed" else grade.match
    if answer is None:
        return replace(grade, match=match, ask=scope.marks[0])
    if label and (unread := unread_mark(label, scope)):
        return replace(grade, match=match, ask=unread)
    codes = [mark for mark in scope.marks if mark != "date"]
    return replace(grade, match=match, ask=codes[0] if codes and label and not label.coded else "company")


def _without_asking_again(found: MatchGrade, hit: Hit | None, query: Query, item: Item) -> MatchGrade:
    if found.ask not in item.spent or found.reason == "kind":
        return found
    # Part of a listed model may be that model, and a short number may be from another line of the label.
    code = query.codes[0] if query.codes else ""
    like_a_model = len(code) > 3 and not (
        code.isdigit() or is_rating(item.model or "") or is_trade_name(code)
    )
    short = query.doubtful and len(code) < 6 and not like_a_model
    if found.ask == "model_again" and hit != "partial" and not short:
        return MatchGrade("none", "model")
    return replace(found, ask="company")


def _made_since(label: Label, scope: Scope) -> bool:
    """Where a notice lists codes, a bare 2021 may be one of those and no year."""
    if not label.made or min(label.made)[0] <= scope.announced:
        return False
    first, last = label.made[0]
    a_date = label.called_made or first.month == last.month
    only_a_date = a_date and not (label.coded or any(map(scope.lots.holds, label.codes)))
    return only_a_date or not scope.lots.exact


def _by_when_bought(found: MatchGrade, item: Item, label: Label | None, scope: Scope) -> MatchGrade:
    """A memory of buying it clears only a loose match. Against a listed model, the label decides."""
    later, earlier = bought_after(item.owned, scope), owned_before(item.owned, scope)
    if not (later or earlier) or found.reason == "label":
        return found
    made = label.made if label else []
    if later and made and max(made)[0] <= scope.announced:
        # It was old stock.
        return found
    if later and label and _made_since(label, scope):
        return replace(found, match="none", reason="label", ask=None)
    if found.match == "confirmed":
        return replace(found, match="likely", reason="when_bought", ask="company" if made else "date")
    identified = found.reason in ("model", "whole_line", "near_model")
    if not identified and (earlier or found.match == "possible"):
        return MatchGrade("none", "when_bought")
    return found


def grade(
    one: Candidate, item: Item, label: Label | None, query: Query, scope: Scope, owner_says: bool | None
) -> MatchGrade | None:
    hit = _model_hit(query, scope)
    if not set(scope.excluded).isdisjoint(query.codes) and not (hit and hit[0] == "exact"):
        return MatchGrade("none", "model") if one.brand >= Brand.SOUNDS_LIKE else None
    found = _by_model(*hit, one, query, scope) if hit else None
    if (found is None or found.match != "confirmed") and _whole_line(one, query, scope):
        found = MatchGrade("confirmed", "whole_line")
    found = found or _by_model_name(one, query, scope) or _by_name(one, query, scope)
    if found and found.reason in ("other_kind", "resembles") and owner_says:
        # Their yes says what it is and whose, and the notice's limits still apply.
        found = _by_name(one._replace(brand=Brand.SAME, fit=Fit.SAME, close=True), query, scope)
        owner_says = True if found and (found.ask == "looks" or found.ask in item.spent) else None
    if found is None or found.match == "none":
        return found
    if label and _made_since(label, scope) and found.reason != "model":
        return MatchGrade("none", "label")
    others_only = scope.marked_models and found.model and fold(found.model) not in scope.marked_models
    if scope.marks and not others_only:
        found = _with_label(found, with_listed_lots(label, query.codes, scope), query, scope)
    if found.match != "none" and found.reason != "kind" and not owner_says:
        found = _by_when_bought(found, item, label, scope)
    if owner_says is not None and found.match in ("likely", "possible"):
        return replace(found, match="confirmed" if owner_says else "none", reason="owner", ask=None)
    return _without_asking_again(found, hit[0] if hit else None, query, item)
