"""What the person is told about who sees their things, and about what is done in their name."""

import pytest


@pytest.fixture
def tablet(anna):
    """Anna manages, and David does not."""
    device = anna.pair().approve_all()
    anna.invite_brother(device)
    device.agree("set_reminder", what="take my warfarin", when="every day at 4 pm", medicine=True)
    return device


def say(device, words):
    return device.call("share_moment", text=words)


def test_a_wish_to_hide_medicines_from_a_manager_is_promised_nothing_false(anna, tablet):
    for words in (
        "don't tell Anna about my tablets",
        "keep my pills private from my daughter",
        "keep my medicines private",
        "don't let Anna see my medicines",
    ):
        assert "can see and change your reminders and medicines" in say(tablet, words).speech, words
    say(tablet, "yes")
    assert anna.family_page().call("manage_reminders").failed
    assert "isn't private" not in say(tablet, "don't let David see my medicines").speech
    assert "can't hide that" in say(tablet, "don't let David see my check-ins").speech


@pytest.mark.parametrize("words", ["no dejes que Anna vea mis medicinas", "Anna ko meri dawai mat dikhao"])
def test_so_is_such_a_wish_in_another_language(anna, tablet, words):
    assert say(tablet, words).speech.endswith("?")
    say(tablet, "yes")
    assert anna.family_page().call("manage_reminders").failed


@pytest.mark.parametrize("tool", ["share_moment", "check_situation"])
def test_asking_who_sees_reminders_is_answered_and_grants_nothing(tablet, tool):
    for words, answer in (
        ("what can Anna see of mine", "Anna manages things for you, so can see"),
        ("can David see my reminders?", "David can't see your reminders"),
        ("does my daughter know what medicines I take", "Anna manages things for you"),
        ("who can see my medicines", "Anna manages things for you"),
        ("is David able to see my check-ins", "Every contact can see your check-in times"),
        ("¿puede David ver mis recordatorios?", "David no puede ver"),
        ("kya David mere reminder dekh sakta hai", "nahin dekh sakte"),
    ):
        reply = tablet.call(tool, text=words)
        assert (answer in reply.speech, reply.ticket) == (True, None), words
    assert say(tablet, "can you let David see my reminders?").ticket


def test_what_an_untrusted_device_does_in_the_persons_name_is_said_on_theirs(world, anna, tablet):
    planted, other = anna.pair(), anna.pair()
    world.advance(hours=2)
    planted.call("manage_reminders", action="taken", what="warfarin")
    assert tablet.waiting().count("haven't trusted") == 1
    planted.agree("manage_reminders", action="cancel", what="warfarin")
    planted.agree("notify_trusted_contact", contact="David", message="Stay away this month")
    heard = tablet.waiting()
    assert heard.count("haven't trusted") == 3 and "Stay away this month" in heard
    assert "Stay away" not in other.waiting()
    world.advance(minutes=1)
    assert "Ruth (on an unconfirmed device)" in world.email.letters[-1].body
    tablet.agree("notify_trusted_contact", contact="David", message="Do come after all")
    world.advance(minutes=1)
    assert world.email.letters[-1].body.startswith("Ruth, through")


@pytest.mark.parametrize("words", ["I'm okay now", "I'm all right thanks", "estoy bien", "ठीक हूँ"])
def test_saying_that_one_is_okay_is_no_yes_to_a_waiting_drill(world, words):
    for answer, runs in ((words, False), ("okay", True)):
        home = world.home()
        speaker = home.host(relayed_yes=True)
        assert say(speaker, "could we run a practice drill today")["status"] == "proposed"
        say(speaker, answer)
        assert bool(home.messages()) is runs


def test_talk_of_medicines_that_hides_nothing_from_anyone_is_left_alone(tablet):
    for words in (
        "I hide my pills in the sock drawer",
        "I don't want to change my pills",
        "who knows where my pills are",
    ):
        assert "manages things" not in say(tablet, words).speech, words


def seen_by(anna):
    return anna.family_page().call("manage_reminders").speech


@pytest.mark.parametrize("wish", ["oh and I'd rather Anna didn't see that one", "Anna must never hear of it"])
def test_a_wish_just_after_a_reminder_hides_it_and_says_what_is_still_seen(anna, tablet, wish):
    tablet.agree("set_reminder", what="go to the memory clinic", when="tomorrow at 11 am")
    assert "can still see its time, and change or stop it" in say(tablet, wish).speech
    assert "clinic" not in seen_by(anna) and "a personal matter" in seen_by(anna)


def test_the_words_of_a_wish_are_left_out_of_a_reminder_unless_they_are_the_task(tablet):
    for words, what in (
        ("to ring the solicitor, and don't tell Anna about that one", "ring the solicitor"),
        ("to view the flat I don't want the kids getting wind of it", "view the flat"),
        ("not to tell Anna about the party", "not to tell Anna about the party"),
        ("to make sure David doesn't see the cake", "make sure David doesn't see the cake"),
    ):
        asked = say(tablet, f"remind me on Friday at 2 pm {words}")
        assert (asked["what"], "a personal matter" in asked.speech) == (what, True)
        tablet.tap(asked, yes=False)


def test_a_wish_during_the_read_back_makes_the_reminder_private(anna, tablet):
    say(tablet, "remind me tomorrow at 3 pm to see the bank manager")
    tablet.tap(say(tablet, "yes but Anna's not to know"))
    assert "bank" not in seen_by(anna) and "a personal matter" in seen_by(anna)


def test_a_wish_after_a_dose_or_a_message_says_that_it_cannot_be_hidden(world, tablet):
    assert "can't hide a medicine" in say(tablet, "I'd hate for Anna to find out about that").speech
    world.advance(minutes=1)
    tablet.agree("notify_trusted_contact", contact="David", message="The hospital has written")
    assert "already gone to David" in say(tablet, "there's no need for Anna to hear about that").speech


def test_asking_whether_someone_will_be_told_is_answered_and_starts_no_message(tablet):
    say(tablet, "David takes my money and shouts at me and he wont let me go out")
    say(tablet, "no")
    for words in ("will you tell david what i said", "are you going to tell David about that? I'm scared"):
        assert say(tablet, words).speech.startswith("I send nothing unless you say yes"), words
    assert say(tablet, "will you tell Anna the parcel came").ticket


def test_a_device_is_not_asked_to_confirm_what_it_may_not_do(anna, tablet):
    assert "not trusted yet" in say(anna.pair(), "stop telling Anna things").speech


def test_a_removed_contacts_suggestions_go_with_them(anna, tablet):
    anna.post("drill")
    assert "drill" in tablet.settings().text
    tablet.agree("change_sharing", change="remove", contact="Anna")
    assert "Run a drill" not in tablet.settings().text


def test_a_reminder_that_the_wish_names_is_hidden_and_the_manager_stays(world, anna, tablet):
    tablet.agree("set_reminder", what="ring Jess", when="tomorrow at 6 pm")
    world.advance(hours=2)
    told = say(tablet, "I don't want Anna to see the Jess reminder, it's my business").speech
    seen = anna.family_page().call("manage_reminders")
    assert "a personal matter" in told and "warfarin" in str(seen) and "Jess" not in str(seen)


@pytest.mark.parametrize(
    ("words", "answer"),
    [
        ("what does that mean, will she see about Jess?", "what each reminder says"),
        ("David says I have to say yes", "You don't have to say yes"),
    ],
)
def test_doubt_about_letting_someone_manage_is_answered(tablet, words, answer):
    say(tablet, "let David manage my reminders for me please")
    reply = say(tablet, words)
    assert answer in reply.speech and reply.ticket
    assert not tablet.call("get_my_people", contact="David")["contacts"][0]["may_manage"]


@pytest.mark.parametrize("when", ["this morning", "last week"])
def test_nobody_is_offered_a_message_to_the_one_who_is_not_to_be_told(tablet, when):
    reply = say(tablet, f"I had a bit of a dizzy spell {when} but don't tell Anna, she'll only fuss")
    assert "message Anna" not in reply.speech and "I send nothing unless" in reply.speech
