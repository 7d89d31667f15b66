"""Messages that are asked for, and changed, in the way that people speak."""

import pytest

from hearthside.language.own_words import as_written
from hearthside.language.second_person import Reader
from tests.host.device import Device, facts

SHE, HE, A_PARENTS = Reader("she"), Reader("he"), Reader("she", others_in_mind=True)


@pytest.mark.parametrize(
    ("asked", "said", "reader", "message"),
    [
        (
            "let Anna know",
            "she left her hat and I'll post it to her",
            SHE,
            "you left your hat and I'll post it to you",
        ),
        ("tell Anna", "there's soup if she fancies some", SHE, "there's soup if you fancy some"),
        ("tell Anna", "if she wants jam she can have it", SHE, "if you want jam you can have it"),
        (
            "ask David",
            "whether he's fixed his gate and if he's free",
            HE,
            "Have you fixed your gate? Are you free?",
        ),
        ("ask Leo", "what time he'll be in", Reader(), "What time will you be in?"),
        ("tell Anna", "I won a raffle and ask her if she likes gin", SHE, "I won a raffle. Do you like gin?"),
        ("tell Anna", "not to ring before ten", SHE, "Please don't ring before ten."),
        ("text David", "um say the shed is unlocked", HE, "the shed is unlocked"),
        ("tell David", "say hello to the twins", HE, "say hello to the twins"),
        ("tell Anna", "the nurse came and she was pleased", SHE, "the nurse came and she was pleased"),
        ("tell Anna", "I saw Beryl and she sends her love", SHE, "I saw Beryl and she sends her love"),
        ("tell David", "she has gone to Leeds", HE, "she has gone to Leeds"),
        ("tell my mom", "she has two new teeth", A_PARENTS, "she has two new teeth"),
        ("ask my mom", "if she's had her nap", A_PARENTS, "I'd like to know if she's had her nap."),
    ],
)
def test_a_message_speaks_to_its_reader_and_of_anyone_else(asked, said, reader, message):
    assert as_written(said, asked, reader) == message


def test_a_draft_is_changed_a_piece_at_a_time(device):
    device.say("tell Anna the bus leaves on Friday at ten")
    for change, message in [
        ("actually make that Saturday", "the bus leaves on Saturday at ten"),
        ("sorry ten thirty", "the bus leaves on Saturday at ten thirty"),
        ("change bus to coach", "the coach leaves on Saturday at ten thirty"),
        ("no wait not Saturday Sunday", "the coach leaves on Sunday at ten thirty"),
        (
            "and tell her to bring her flask",
            "the coach leaves on Sunday at ten thirty. Please bring your flask.",
        ),
        ("take out the bit about the flask", "the coach leaves on Sunday at ten thirty."),
        ("no, just put Coach on Sunday, love Mum", "Coach on Sunday, love Mum"),
    ]:
        assert facts(device.say(change))["message"] == message
    assert facts(device.say("can you send that to David too"))["to"] == "Anna and David"


def test_two_who_are_named_both_get_it_until_one_is_picked(world):
    device = Device(world.home("independent"))
    assert facts(device.say("can you tell maya and jordan that im skipping group"))["to"] == "Maya and Jordan"
    assert facts(device.say("just jordan"))["to"] == "Jordan"
    assert facts(device.say("i have a cough put that too"))["message"].endswith("group and i have a cough")


def test_words_that_drop_a_draft_take_no_word_out_of_it(device):
    device.say("tell Anna that was a lovely lunch and I enjoyed that pudding")
    device.say("no scratch that")
    assert not device.ticket


def test_asked_what_to_say_a_yes_is_no_message_and_another_name_starts_afresh(world):
    device = Device(world.home("independent"))
    device.say("I want to send Maya a message")
    device.say("yep send it")
    assert not device.ticket
    assert facts(device.say("ask Jordan if he's working late"))["to"] == "Jordan"


def test_a_message_may_sound_like_a_reminder(device):
    device.say("I want to send Anna a message")
    words = "i need a lift to the optician on friday at 2"
    assert facts(device.say(words))["message"] == words


def test_a_note_that_is_heard_again_can_still_be_answered(device):
    device.home.family.call("leave_note", text="Shall I bring fish at six?")
    device.say("good afternoon")
    assert "fish at six" in device.say("any more messages for me")["speech"]
    assert facts(device.say("yes that sounds delicious"))["to"] == "Anna"
    device.say("yes")
    assert "fish at six" in device.say("when did Anna say she would come")["speech"]
