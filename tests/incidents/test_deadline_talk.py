"""Talk about a deadline, through the device. Each test begins at three in the afternoon."""

import pytest

from tests.host.device import Device
from tests.support.incidents import alerted, tap
from tests.support.world import Provider

NUDGED, MISSED = 354, 363


@pytest.fixture
def sam(world):
    return Device(world.home("independent", real=True))


@pytest.fixture
def out(sam):
    sam.home.device.agree("set_check_ins", by="nine", tell="Jordan")
    return sam


def say(device, words):
    return device.say(words)["speech"]


@pytest.mark.parametrize(
    ("words", "read_back"),
    [
        (
            "if I don't check in by nine, no wait, make it ten, tell Jordan",
            "Jordan if you haven't checked in by 10",
        ),
        ("if I'm not back by ten tell Jordan and Maya", "tell Jordan and Maya if"),
        ("can you check on me at ten tonight and if I don't answer call Jordan", "Shall I tell Jordan"),
        ("I should check in by ten, and if you can't reach me then tell Jordan", "Shall I tell Jordan"),
        ("should I go quiet past eleven, raise the alarm with my support worker", "by 11 at night?"),
    ],
)
def test_a_deadline_is_read_back_whole(sam, words, read_back):
    assert read_back in say(sam, words)


def test_a_read_back_can_be_corrected_piece_by_piece(sam):
    say(sam, "if I haven't checked in by nine tell Jordan")
    say(sam, "and Maya too")
    assert "Jordan and Maya if you haven't checked in by 10 at night" in say(sam, "no, ten")


def test_everyone_named_is_alerted_at_once(world, sam):
    sam.home.device.agree("set_check_ins", by="four", tell="Jordan and Maya")
    world.advance(minutes=60, seconds=1)
    assert set(alerted(sam.home)) == {"Jordan", "Maya"}


def test_no_talk_but_a_check_in_ends_it(world, out):
    world.advance(minutes=NUDGED)
    for words in (
        "not home yet, still waiting for the bus",
        "I'm going back to his place",
        "I'm back at the bar",
        "I'll check in when I get home",
        "what's my deadline tonight",
        "don't cancel my deadline",
        "don't tell Jordan that I had a beer",
        "I'm home, just grabbing my coat then heading out",
        "I'm home, then the pub with Alex",
        "Maya rang, got home fine apparently",
        "hello",
    ):
        assert "by 9 at night, I'll tell Jordan" in say(out, words), words
    world.advance(minutes=7)
    assert set(alerted(out.home)) == {"Jordan"}


@pytest.mark.parametrize(
    ("words", "time"),
    [
        ("we're getting dessert, can you push it back to ten thirty", "10:30"),
        ("it's going great, give me another hour", "10"),
    ],
)
def test_it_moves_on_a_yes(world, out, words, time):
    world.advance(minutes=NUDGED)
    assert f"make it {time} at night?" in say(out, words)
    assert "Saved" in say(out, "yes")
    world.advance(minutes=65)
    assert not alerted(out.home)
    world.advance(minutes=32)
    assert set(alerted(out.home)) == {"Jordan"}


@pytest.mark.parametrize(
    "words",
    [
        "never mind, don't tell Jordan",
        "cancel my deadline",
        "I'm home, sorry, I'm fine",
        "I'm back, he was lovely, we're doing it again Saturday",
        "im home it was lovely and im off to bed",
        "just checking in like I said I would, we're home and she's fed",
        "I'm home, remind me to lock the shed at ten pm",
    ],
)
def test_plain_words_end_it_and_the_reply_says_so(world, out, words):
    speech = say(out, words)
    assert "deadline is off" in speech and "hospital" not in speech
    world.advance(hours=7)
    assert not out.home.messages()


@pytest.mark.parametrize("answer", ["yes", "no", "I'm on my way home"])
def test_in_doubt_only_a_yes_ends_it(world, out, answer):
    world.advance(minutes=NUDGED)
    assert say(out, "all done here, had a lovely time").endswith("Shall I call off the deadline?")
    assert ("deadline is off" in say(out, answer)) == (answer == "yes")
    world.advance(minutes=7)
    assert bool(alerted(out.home)) == (answer != "yes")


def test_a_late_check_in_is_answered_with_what_became_of_the_alert(world, out):
    world.advance(minutes=MISSED)
    assert "alert is still open" in say(out, "not home yet, still waiting for the bus")
    assert "telling them that you checked in" in say(out, "I'm home, sorry, I'm fine")


def test_a_reminder_keeps_the_words_that_are_its_own(world, out):
    out.home.device.agree("set_reminder", what="feed the rabbit", when="in 20 minutes")
    world.advance(minutes=20)
    waiting = out.home.device.read("home://waiting")["waiting"][0]
    world.http.post(
        "/api/heard", json={"id": waiting["id"]}, headers={"authorization": f"Bearer {out.token}"}
    )
    assert out.say("give me another hour")["calls"][-1]["tool"] == "manage_reminders"


def test_their_own_phone_is_texted_and_rung_before_anyone_is_alerted(world, out):
    world.restart(senders={**world.services.senders, "voice": Provider("voice")})
    out.home.device.agree("set_check_ins", own_phone="202 555 0111")
    world.advance(minutes=359)
    nudges = {each.channel: each.text for each in out.home.messages("Sam") if each.purpose == "nudge"}
    assert list(nudges) == ["sms", "voice"] and not alerted(out.home)
    assert all("by 9 at night, I'll alert Jordan" in text for text in nudges.values())
    world.advance(minutes=1)
    assert set(alerted(out.home)) == {"Jordan"}


def test_pausing_its_contact_says_that_nobody_would_be_told(out):
    assert "Pause Jordan" in say(out, "pause Jordan, he's on holiday")
    assert "so nobody would be told" in say(out, "yes")


def waiting(device):
    return device.home.device.read("home://waiting")["waiting"]


def play(world, device, item):
    world.http.post(
        "/api/heard", json={"id": item["id"]}, headers={"authorization": f"Bearer {device.token}"}
    )


def test_nobody_who_is_leaving_or_uneasy_is_asked_to_call_it_off(out):
    for words in (
        "good morning, just getting my towel and then I'm off to the pool",
        "im back from the corner shop, just getting changed for the gig now",
        "I'm back, that was a bit odd",
    ):
        speech = say(out, words)
        assert "still on" in speech and "call off" not in speech, words


def test_once_the_alert_is_out_being_fine_gets_one_short_question(world, out):
    world.advance(minutes=MISSED)
    assert "still open" in say(out, "I'm fine but still on the bus")
    assert say(out, "I'm fine") == "Shall I end the alert and tell Jordan that you've checked in?"
    assert "alert is over" in say(out, "yes")
    assert "to Jordan, starting at 9 at night" in say(out, "so did you tell Jordan")


@pytest.mark.parametrize("card_is_up", [True, False])
def test_an_extension_with_no_answer_is_asked_once_more(world, out, card_is_up):
    question = "It stays 9 at night until you say yes: shall I make it 10 at night?"
    assert say(out, "it's going great, give me another hour") == question
    assert not waiting(out)
    world.advance(minutes=1)
    (again,) = waiting(out)
    play(world, out, again)
    assert again["speech"].endswith(question) and not waiting(out)
    if not card_is_up:
        out.ticket = None
        assert say(out, "yes") == question
    assert "Saved. If you haven't checked in by 10 at night" in say(out, "yes")


def test_changing_the_person_keeps_the_time(out):
    speech = say(out, "Actually Jordan's at work till six, can you make it Maya instead?")
    assert speech.endswith("Shall I tell Maya if you haven't checked in by 9 at night?")
    assert "Hearthside:" not in speech


def test_a_name_can_be_put_right(sam):
    assert "don't have that contact" in say(
        sam, "If I haven't spoken to you by five, tell my neighbour Jean."
    )
    assert "tell Maya if you haven't checked in by 5 in the evening" in say(sam, "Oh, Maya then.")


def test_questions_about_it_are_answered_from_it_alone(out):
    for words in (
        "what time did I say you'd text Jordan again, my brain is mush",
        "Who are you going to tell if I'm late?",
        "are you going to tell Jordan",
        "will you give me a shout first before you go worrying him",
    ):
        assert say(out, words).endswith(
            "first, at 8:50 in the evening. If you haven't checked in by 9 at night, I'll tell Jordan."
        ), words


@pytest.mark.parametrize(
    "turns",
    [
        ["Can you let Jordan know if I'm not back by eight? It's at 14 Mill Road, tell them that too."],
        ["If I'm not back by eight, tell Jordan I went to see a room at 14 Mill Road."],
        ["if I'm not back by eight tell Jordan", "yes but put the address in", "a flat at 14 Mill Road"],
    ],
)
def test_a_place_is_read_back_and_outlasts_an_extension(world, sam, turns):
    *_, read_back = (say(sam, words) for words in turns)
    assert '14 Mill Road"' in read_back and "by 8 in the evening?" in read_back
    say(sam, "yes")
    sam.home.device.agree("set_check_ins", by="4 pm")
    world.advance(minutes=60)
    assert '14 Mill Road"' in sam.home.messages("Jordan")[0].text


@pytest.mark.parametrize("passes", [True, False])
def test_a_second_person_is_alerted_only_after_the_first(world, sam, passes):
    asked = say(sam, "If I'm not home by four, let Jordan know, and if he doesn't answer try my sister.")
    assert "I'll tell Maya. Shall I tell Jordan if" in asked
    say(sam, "yes")
    world.advance(minutes=61)
    assert set(alerted(sam.home)) == {"Jordan"}
    if passes:
        tap(sam.home, "Jordan", "pass")
    world.advance(minutes=1 if passes else 5)
    assert set(alerted(sam.home)) == {"Jordan", "Maya"}


def test_a_sleepy_bather_is_warned_and_getting_out_is_the_check_in(sam):
    asked = say(sam, "I'm having a bath and might nod off in there, if I'm not out by four tell Maya")
    assert "can drown you" in asked and asked.endswith("by 4 in the afternoon?")
    say(sam, "yes")
    assert "deadline is off" in say(sam, "right I'm out of the bath and in my dressing gown")


def test_getting_out_of_the_bath_ends_no_other_deadline(out):
    assert "deadline is off" not in say(out, "right I'm out of the bath and in my dressing gown")


def test_a_daily_check_in_goes_on_to_ask_who_is_told(sam):
    say(sam, "can you check in on me every morning at ten and if I dont answer let Maya know")
    assert "Tell Maya if you miss a check-in" in say(sam, "yes")
    assert "From now on I'll tell Maya" in say(sam, "yes")


def test_a_miss_that_alerted_nobody_is_owned_up_to(world, sam):
    sam.home.device.agree("set_check_ins", times=["22:00"])
    world.advance(hours=10)
    speech = say(sam, "sorry i was asleep, did you tell maya i missed it")
    assert "No, nobody was told" in speech and "Tell Maya if you miss a check-in" in speech


def test_after_a_drill_it_means_the_drill(world, home):
    home.device.agree("change_sharing", change="drill")
    world.advance(minutes=10)
    assert "no answer from Anna and David" in say(Device(home), "so did it work, did they both get it")


def test_a_settled_doubt_says_that_the_deadline_stands_and_how_to_end_it(out):
    assert "I want to be sure" in say(out, "my mate was on about suicide again on the bus")
    answer = say(out, "no")
    assert "deadline is still on" in answer and '"cancel my deadline"' in answer


def test_plans_that_fell_through_get_the_offer_to_cancel(out):
    assert "Shall I call off the deadline?" in say(out, "ugh he bailed so I'm not going after all")


def test_a_promise_to_check_in_later_gets_no_offer_to_cancel(out):
    answer = say(out, "I'll tell you when I'm home")
    assert "still on" in answer and "?" not in answer


@pytest.mark.parametrize("pause", [",", ""])
def test_a_new_time_and_another_contact_take_one_yes(out, pause):
    say(out, f"actually make it 11{pause} and tell Maya too")
    answer = say(out, "yes")
    assert "by 11 at night, I'll tell Jordan and Maya" in answer and "?" not in answer


def test_asking_to_be_seen_home_leads_to_a_deadline(sam):
    assert "By what time" not in say(sam, "Maya will check I get home ok")
    assert "By what time" in say(sam, "I've a date and I'm a bit nervous, can you check I get back ok")
    for words in ("about eleven tonight", "Jordan"):
        say(sam, words)
    assert "by 11 at night, I'll tell Jordan" in say(sam, "yes")


def test_a_new_place_can_be_put_in_the_alert(world, out):
    world.advance(minutes=30)
    answer = say(out, "we've moved on to the Crown on King Street, put that in the message")
    assert 'note: "we\'ve moved on to the Crown on King Street"' in answer
