import pytest

from hearthside.consent.proposals import Proposal
from hearthside.incidents.check_ins import Watch
from hearthside.language.times import read_time
from hearthside.people.households import Household, Person
from hearthside.reminders.keeping import MAX_REMINDERS, Reminder, add_reminder
from hearthside.wording import Locale
from tests.support.world import SCREEN


def reminders(home):
    return [
        item["speech"]
        for item in home.device.call("check_in").get("waiting", [])
        if item["kind"] == "reminder"
    ]


def listed(home, **arguments):
    return [
        (each["what"], each["when"])
        for each in home.device.call("manage_reminders", **arguments)["reminders"]
    ]


@pytest.fixture
def home(world):
    return world.home("parent")


def test_a_reminder_is_read_back_saved_on_a_yes_and_said_once(world, home):
    asked = home.device.call("set_reminder", what="remind me to call the dentist", when="in ten minutes")
    assert asked.speech == "A reminder today at 3:10 in the afternoon: call the dentist. Shall I set it?"
    assert listed(home) == []
    home.device.tap(asked)
    world.advance(minutes=9)
    assert reminders(home) == []
    world.advance(minutes=1)
    assert reminders(home) == ["Here is your reminder: call the dentist."]
    assert reminders(home) == listed(home) == []
    world.advance(hours=4)
    assert home.unit().all(Reminder) == []


def test_an_ambiguous_time_makes_no_proposal_and_its_buttons_answer_it(home):
    asked = home.device.call("set_reminder", what="bins", when="every day at 8")
    assert (asked.ticket, asked["needs"]) == (None, "when")
    assert asked.speech == "Is that at 8 in the morning or at 8 in the evening?"
    spoken = home.device.call("set_reminder", what="bins", when=asked["when_so_far"] + "in the evening")
    button = asked["card"]["actions"][1]
    tapped = home.device.call(button["tool"], **button["arguments"])
    assert spoken["next"] == tapped["next"] == "2027-03-01T20:00:00-05:00"


def test_a_yes_after_the_time_has_gone_saves_nothing(world, home):
    asked = home.device.call("set_reminder", what="tea", when="in 2 minutes")
    world.advance(minutes=3)
    assert "already passed" in home.device.tap(asked).speech
    assert listed(home) == []


def test_asking_twice_makes_one_reminder(home):
    first, second = (
        home.device.call("set_reminder", what="take my pill", when="8pm daily") for _ in range(2)
    )
    home.device.tap(first)
    assert "already a reminder" in home.device.tap(second).speech
    assert len(listed(home)) == 1


def test_a_reminder_that_nobody_heard_waits_and_says_when_it_was(world, home):
    home.device.agree("set_reminder", what="bins", when="8pm")
    world.advance(days=3)
    assert reminders(home) == ["You had a reminder on Monday, March 1 at 8 in the evening: bins."]


def test_snoozing_brings_it_back_and_leaves_the_routine(world, home):
    home.device.agree("set_reminder", what="walk", when="every day at 4pm")
    world.advance(hours=1)
    reminders(home)
    assert "4:30" in home.device.call("manage_reminders", action="snooze", when="half an hour").speech
    world.advance(minutes=29)
    assert reminders(home) == []
    world.advance(minutes=1)
    assert len(reminders(home)) == 1
    assert listed(home) == [("walk", "every day at 4 in the afternoon")]


def test_changing_and_cancelling_wait_for_a_yes_and_ask_which(home):
    home.device.agree("set_reminder", what="call Tom", when="every Friday at 4pm")
    home.device.agree("set_reminder", what="call the bank", when="tomorrow at 9am")
    assert home.device.call("manage_reminders", action="cancel", what="call")["needs"] == "what"
    assert home.device.call("manage_reminders", action="cancel", what="the vet").failed
    home.device.agree("manage_reminders", action="change", what="Tom", when="5pm")
    assert listed(home, when="Friday") == [("call Tom", "every Friday at 5 in the evening")]
    home.device.tap(home.device.call("manage_reminders", action="cancel", what="bank"), yes=False)
    assert len(listed(home)) == 2
    home.device.agree("manage_reminders", action="cancel", what="the 9 o'clock one")
    assert [what for what, _ in listed(home)] == ["call Tom"]


def test_a_contact_who_may_not_manage_can_neither_see_nor_change(world):
    home = world.home("independent")
    home.device.agree("set_reminder", what="take my sertraline", when="9pm daily")
    assert home.family.call("set_reminder", what="x", when="9pm").failed
    for action in ("list", "cancel", "did_i_take", "taken"):
        refused = home.family.call("manage_reminders", action=action)
        assert refused.failed
        assert "sertraline" not in str(refused.raw)


@pytest.mark.parametrize("what", ["I have chest pain and can't breathe", "remind me to kill myself"])
def test_danger_in_a_reminder_is_answered_first(home, what):
    reply = home.device.call("set_reminder", what=what, when="in an hour")
    assert reply["urgent"]
    assert "Shall I set it?" not in reply.speech
    assert [each.deed for each in home.unit().all(Proposal) if each.deed != "send_message"] == []


def test_a_move_takes_reminders_check_ins_and_the_emergency_number_along(world):
    home = world.home("elder")
    home.device.agree("set_reminder", what="walk", when="every day at 10am")
    home.device.agree("set_reminder", what="oven", when="in 30 minutes")
    assert home.device.call("manage_reminders", action="moved", place="Springfield").failed
    assert "999" in home.device.agree("manage_reminders", action="moved", place="I live in London now").speech
    unit = home.unit()
    assert {each.what: f"{each.due:%d %H:%M}" for each in unit.all(Reminder)} == {
        "walk": "02 10:00",
        "oven": "01 20:30",
    }
    assert f"{unit.all(Watch)[0].expected:%d %H:%M}" == "02 09:00"


def test_a_full_list_is_spoken_briefly_and_takes_no_more(home):
    def fill(unit):
        person = unit.need(Household).people[0]
        schedule = read_time("every Monday and Friday at 9am and 6pm", unit.now, person.zone, "en")
        for number in range(MAX_REMINDERS):
            add_reminder(unit, person, f"job {number}", schedule)

    home.change(fill)
    assert len(home.device.call("manage_reminders").speech.split()) < 75
    assert "Cancel one" in home.device.call("set_reminder", what="more", when="9pm").speech
    home.device.agree("manage_reminders", action="cancel", what="all")
    assert listed(home) == []


@pytest.mark.parametrize(
    ("language", "what", "when", "name"),
    [
        ("es", "tomar mi pastilla del corazón", "todos los días a las 8 de la noche", "pastilla del corazón"),
        ("hi", "बीपी की दवा लेनी है", "रोज़ रात 8 बजे", "बीपी की दवा"),
        ("hi-Latn", "sugar ki goli khani hai", "roz raat 8 baje", "sugar ki goli"),
    ],
)
def test_a_dose_from_start_to_finish_in_each_language(world, home, language, what, when, name):
    locale = Locale(language=language)

    def speak(unit):
        household = unit.need(Household)
        household.people[0].locale = locale
        unit.put(household)

    home.change(speak)
    home.device.agree("set_reminder", what=what, when=when)
    world.advance(hours=6)
    due = locale.say("times.at", time=locale.say("common.clock.evening", hour=8))
    assert reminders(home) == [locale.say("doses.overdue", what=name, when=due)]
    assert home.device.call("manage_reminders", action="taken", what=name)["doses"][0]["state"] == "taken"


@pytest.mark.parametrize("when", ["Friday", "March 5", "the 5th"])
def test_a_reminder_is_found_by_the_day_that_it_is_coming(home, when):
    home.device.agree("set_reminder", what="call Tom", when="Friday at 4pm")
    home.device.agree("set_reminder", what="call the bank", when="tomorrow at 9am")
    home.device.agree("manage_reminders", action="cancel", what="call", when=when)
    assert [what for what, _ in listed(home)] == ["call the bank"]


def test_a_button_on_a_shared_device_says_whose_reminder_it_is(home):
    def add(unit):
        household = unit.need(Household)
        household.people.append(Person(name="Lee", time_zone="UTC", locale=Locale()))
        unit.put(household)

    home.change(add)
    shared = home.host(SCREEN)
    button = shared.call("set_reminder", what="bins", when="every day at 8", who="Lee")["card"]["actions"][1]
    shared.agree(button["tool"], **button["arguments"])
    button = shared.call("manage_reminders", who="Lee")["card"]["sections"][0]["lines"][0]["action"]
    assert shared.call(button["tool"], **button["arguments"]).ticket
