"""Someone who says that the emergency number is another one where they live."""

from hearthside.base.replies import Refusal
from hearthside.conversation.planning.steps import Said, Step, calling, saying
from hearthside.language.tokens import words_of
from hearthside.language.word_lists import holds
from hearthside.people.zones import city_of, country_of
from hearthside.reminders.moving import zone_of
from hearthside.situations.records import open_situation
from hearthside.wording.countries import COUNTRIES, emergency_to_dial


def another_emergency_number(said: Said) -> Step | None:
    """For "we're in Wales, it's 999". With a place that fits the number, the change is read back."""
    words, ours = words_of(said.reading.text), emergency_to_dial(said.turn.locale)
    meant = {code for code, country in COUNTRIES.items() if ours != country.emergency in words}
    if not meant or said.turn.grade.level != "green":
        return None
    if (situation := open_situation(said.turn)) and situation.grade.urgent and not situation.eased:
        return None
    try:
        zone = zone_of(said.reading.text)
    except Refusal:
        zone = ""
    if country_of(zone) in meant and (ours in words or holds("where_i_am", words)):
        return calling("manage_reminders", action="moved", place=city_of(zone))
    corrects = (ours in words and holds("correcting_a_number", words)) or holds("the_emergency_number", words)
    return saying(said, "other_country") if corrects else None
