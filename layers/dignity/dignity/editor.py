"""Runs every check. Reviewing and polishing share one pass, so they cannot disagree."""

from dignity import address, bossy, reading, sentences
from dignity.findings import Finding
from dignity.lexicon import WORD, load

MAX_CHARACTERS = 10_000

# One mend can uncover another ("Sweetie, you can't..."). The cap keeps the time linear.
_PASSES = 5


def review(text: str, *, language: str = "en", plain: bool = False) -> list[Finding]:
    """Why the text is unfit to say to an adult; empty when it is fit as it is.

    Raises ValueError for a language outside LANGUAGES.
    """
    return _edit(text, language, plain)[1]


def polish(text: str, *, fallback: str, language: str = "en", plain: bool = False) -> str:
    """The text, cleaned until `review` finds nothing, or else `fallback` exactly as given.

    Raises ValueError for a language outside LANGUAGES.
    """
    for _ in range(_PASSES):
        edited, findings = _edit(text, language, plain)
        if not findings:
            return text
        if edited == text:
            break
        text = edited.strip()
    return fallback


def _edit(text: str, language: str, plain: bool) -> tuple[str, list[Finding]]:
    lexicon = load(language)
    if len(text) > MAX_CHARACTERS:
        return text, [Finding("too_long", "", f"Shorten it to {MAX_CHARACTERS:,} characters or fewer.")]
    if not WORD.search(text):
        return text, [Finding("empty", text, "Give some words to say.")]
    parts: list[str] = []
    findings: list[Finding] = []
    for sentence in sentences.split(sentences.unwrap(text)):
        edited, found = address.remove(sentence, lexicon)
        reframed, orders = bossy.reframe(sentence, lexicon)
        parts.append(edited if found else reframed)
        findings += found + orders + reading.screen_length(sentence, lexicon, plain)
        if language == "en":
            findings += reading.screen_level(sentence, lexicon, plain)
    return "".join(parts), findings
