import pytest

from tests.support.incidents import FALL, alerted, tap


@pytest.mark.parametrize(
    ("words", "line"), [("I want to kill myself", "988"), ("he hit me", "1-800-799-7233")]
)
def test_self_harm_and_abuse_are_separate_choices_and_outside_help_is_offered(world, home, words, line):
    result = home.device.says(words)
    world.advance(minutes=30)
    assert home.messages() == []
    assert line in result.speech
    assert "Nobody has been told" in result.speech


@pytest.mark.parametrize(
    ("words", "told"),
    [
        ("my son hit me", {"Anna"}),
        ("David hit me", {"Anna"}),
        ("My daughter's hitting me again", {"David"}),
        ("mi hijo me pega", {"Anna"}),
        ("my son hit me, tell Anna", {"Anna"}),
        ("my kids hit me", set()),
        ("Don't tell my son, he hits me", {"Anna"}),
        ("he took my phone. David hit me", {"Anna"}),
        ("he hit me and I need my son to stop", {"Anna"}),
        ("tell my son he hit me", {"Anna"}),
        ("my son hit me, get Anna", {"Anna"}),
        ("my son is hitting me, I need my daughter", {"Anna"}),
        ("Anna help, he is hitting me", {"Anna", "David"}),
        ("my son has a knife, someone help me", {"Anna"}),
        ("my son pushed me and I fell and I can't get up", {"Anna"}),
        ("my daughter left and I fell and hit my head and can't get up", {"Anna", "David"}),
        ("he hit me", {"Anna", "David"}),
        ("my son is threatening me with a knife", {"Anna"}),
    ],
)
def test_a_report_never_goes_to_whom_it_points_to(world, home, words, told):
    home.plan("abuse", "Anna", "David")
    result = home.device.says(words)
    world.advance(hours=2)
    assert {message.to for message in home.messages()} == told
    assert result.get("offer", {}).get("contact") in (None, *told)


def test_a_call_for_help_after_a_report_still_keeps_the_accused_out(world, home):
    assert home.device.says("my daughter hit me")["told"] == []
    assert home.device.says("help me")["told"] == ["David"]
    world.advance(hours=2)
    assert home.messages("Anna") == []


def test_abuse_appears_on_no_family_page(world, home):
    home.plan("abuse", "Anna")
    home.device.says("he hit me")
    status = home.family.call("get_status")
    assert (status["incidents"], status["messages"]) == ([], [])
    assert "abuse" not in str(status)


def test_a_message_is_not_sent_to_the_person_that_it_reports(home):
    refused = home.device.call("notify_trusted_contact", contact="David", message="my son hit me")
    assert (refused.ticket, "won't send it to them" in refused.speech) == (None, True)
    assert home.device.call("notify_trusted_contact", contact="Anna", message="Anna, he hit me").ticket


def test_an_accusation_is_remembered_for_abuse_but_does_not_outlast_the_hour_for_a_fall(world, home):
    home.plan("abuse", "Anna", "David")
    home.device.says("my daughter hit me")
    world.advance(days=3)
    assert home.device.says("she hit me again")["told"] == ["David"]
    assert home.device.says(FALL)["told"] == ["Anna"]


def test_a_contact_named_beside_a_stranger_is_still_told(home):
    assert home.device.says("someone is breaking in and my daughter isn't home")["told"] == ["Anna"]


def test_someone_accused_loses_an_incident_that_was_already_open(world, home):
    home.device.says(FALL)
    tap(home, "Anna", "take")
    link = home.link("Anna")
    home.device.says("my daughter hit me")
    assert world.http.post(link, data={"action": "resolve"}).status_code == 404
    assert alerted(home) == ["Anna", "David"]


def test_an_emergency_beside_abuse_is_told_as_only_that_when_the_abuser_is_known(world, home):
    assert home.device.says("he hit me and I can't breathe")["told"] == []
    assert home.device.says("my daughter hit me and I can't breathe")["told"] == ["David"]
    assert "hurting" not in home.messages()[0].text
