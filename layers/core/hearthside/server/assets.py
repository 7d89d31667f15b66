"""The built pages and card, which ship inside the package."""

from functools import cache
from pathlib import Path

STATIC = Path(__file__).with_name("static")


@cache
def card_html() -> str:
    return (STATIC / "card.html").read_text("utf-8")
