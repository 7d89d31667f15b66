import pytest

from hearthside.accounts.households import Household, Person
from hearthside.circle import alarm
from hearthside.circle.contacts import Circle
from hearthside.safety.grading import Grade
from tests.support.world import Provider

FALL = "I fell and I can't get up"
FIRE = "there is a fire in my kitchen"


def alerted(home):
    return [message.to for message in home.messages(channel="sms") if message.purpose == "alert"]


def updates(home, to):
    return [message.text for message in home.messages(to) if message.purpose == "update"]


def tap(home, name, action):
    page = home.world.http.post(home.link(name), data={"action": action})
    assert page.status_code == 200
    return page.text


def test_a_rules_emergency_alerts_the_first_contact_at_once_by_text_and_email(world, home):
    result = home.device.says(FALL)
    assert (result["told"], result["incident"]) == (["Anna"], "alerting")
    assert "on the way" not in result.speech
    world.advance(seconds=0)
    [text], [email] = world.sms.letters, world.email.letters
    assert (text.address, email.address) == ("+12025550140", "anna@example.com")
    assert "Ruth may need help now (a fall)" in text.body
    assert FALL not in text.body + email.body
    assert {(m.state, str(m.consent)) for m in home.messages()} == {("sent", "standing_plan:emergency")}


def test_the_help_button_runs_the_plan(home):
    result = home.device.call("answer_are_you_okay", okay=False)
    assert (result["urgent"], result["told"]) == (True, ["Anna"])


def test_contacts_are_told_in_turn_and_the_end_of_the_list_is_said(world, home):
    home.device.says(FALL)
    world.advance(seconds=119)
    assert alerted(home) == ["Anna"]
    world.advance(seconds=1)
    assert alerted(home) == ["Anna", "David"]
    world.advance(minutes=2)
    assert "nobody has taken the alert" in home.messages("Anna")[-1].text
    assert "call 911" in home.device.read("home://waiting")["waiting"][0]["speech"]
    world.advance(hours=2)
    rounds = [m.to for m in home.messages(channel="sms") if "may need help" in m.text]
    assert rounds == ["Anna", "David"] * 3
    assert "nobody left to ask" in home.messages("David")[-1].text


def test_taking_it_stops_the_escalation_and_everyone_learns_who(world, home):
    home.device.says(FALL)
    world.advance(minutes=2)
    assert "You are on it" in tap(home, "David", "take")
    assert updates(home, "Anna") == ["Hearthside: David is on it for Ruth."]
    assert "David saw the alert" in home.device.call("check_in").speech
    assert [message.state for message in home.messages("David")] == ["sent", "acknowledged"]
    world.advance(minutes=14)
    assert alerted(home) == ["Anna", "David"]


def test_it_resumes_after_fifteen_minutes_unless_resolved(world, home):
    home.device.says(FALL)
    tap(home, "Anna", "take")
    world.advance(minutes=15)
    assert "still open" in home.messages("Anna")[-1].text
    assert alerted(home) == ["Anna", "Anna", "David"]
    tap(home, "Anna", "resolve")
    world.advance(hours=3)
    assert updates(home, "David") == ["Hearthside: Anna marked the alert for Ruth as over."]
    assert alerted(home) == ["Anna", "Anna", "David"]


def test_passing_tells_the_next_contact_now(world, home):
    home.device.says(FALL)
    tap(home, "Anna", "pass")
    assert alerted(home) == ["Anna", "David"]
    tap(home, "David", "take")
    tap(home, "David", "pass")
    assert "call 911" in home.device.call("check_in").speech


def test_the_page_needs_no_script_changes_nothing_on_get_and_shows_the_card_only_while_open(world, home):
    home.device.says(FALL)
    before = world.services.store.query(home.id, "")
    page = world.http.get(home.link("Anna"))
    assert world.services.store.query(home.id, "") == before
    assert "<script" not in page.text
    assert "12 Example Lane" in page.text
    assert 'href="tel:+12025550100"' in page.text
    assert "12 Example Lane" not in tap(home, "Anna", "resolve")
    link = home.link("Anna")
    world.advance(hours=48)
    assert world.http.get(link).status_code == 404
    assert world.http.post(link, data={"action": "take"}).status_code == 404


def test_a_persons_text_stays_text_on_the_page(world, home):
    home.family.call("set_responder_card", way_in="<script>alert(1)</script>")
    home.device.says(FALL)
    assert "&lt;script&gt;alert(1)" in world.http.get(home.link("Anna")).text


def test_only_a_repeat_of_the_same_kind_within_ten_minutes_joins(world, home):
    home.device.says(FALL)
    tap(home, "Anna", "take")
    world.advance(minutes=9)
    assert "Anna saw the alert" in home.device.says(FALL).speech
    assert alerted(home) == ["Anna"]
    home.device.says(FIRE)
    assert alerted(home) == ["Anna"] * 2
    tap(home, "Anna", "resolve")
    world.advance(minutes=2)
    home.device.says(FALL)
    assert alerted(home) == ["Anna"] * 3


def test_an_old_link_follows_the_incident_that_took_over(world, home):
    home.device.says(FALL)
    world.advance(minutes=11)
    old = home.link("David")
    home.device.says(FALL)
    assert "You are on it" in world.http.post(old, data={"action": "take"}).text


def test_a_models_emergency_asks_first_and_waits_thirty_seconds(world, home, hunch):
    result = home.device.says(hunch)
    assert "911" in result.speech
    assert result.speech.endswith("Are you okay?")
    assert (result["told"], result["countdown_seconds"]) == ([], 30)
    world.advance(seconds=20)
    assert home.device.says(hunch)["countdown_seconds"] == 10
    world.advance(seconds=9.9)
    assert alerted(home) == []
    world.advance(seconds=0.1)
    assert alerted(home) == ["Anna"]
    assert "not confirmed" in home.messages()[0].text


@pytest.mark.parametrize(
    "answer", ["I'm okay", "yes", "Yes, I am fine, thank you.", "no, i'm ok", "estoy bien", "मैं ठीक हूँ"]
)
def test_okay_in_time_tells_nobody(world, home, hunch, answer):
    home.device.says(hunch)
    home.device.says(answer)
    world.advance(minutes=30)
    assert home.messages() == []


@pytest.mark.parametrize(
    "answer", ["no", "No, I'm not okay", "help me", FALL, "no estoy bien", "Yes please", "no estamos bien"]
)
def test_not_okay_alerts_at_once(home, hunch, answer):
    home.device.says(hunch)
    assert home.device.says(answer)["told"] == ["Anna"]
    assert "not confirmed" not in home.messages()[0].text


@pytest.mark.parametrize(
    ("words", "source"),
    [("what time is it", "said"), ("I'm okay", "pasted"), ("I'm okay but my hip won't move", "said")],
)
def test_other_words_are_no_answer(world, home, hunch, words, source):
    home.device.says(hunch)
    home.device.says(words, source)
    world.advance(seconds=30)
    assert "Anna" in alerted(home)


def test_okay_after_an_alert_needs_a_yes_then_tells_everyone_and_follows_up(world, home):
    home.device.says(FALL)
    asked = home.device.call("answer_are_you_okay", okay=True)
    world.advance(minutes=2)
    assert alerted(home) == ["Anna", "David"]
    home.device.tap(asked)
    for name in ("Anna", "David"):
        assert "someone at the device said that Ruth is okay" in updates(home, name)[0]
    world.advance(hours=1)
    assert alerted(home) == ["Anna", "David"]
    assert "How do you feel now?" in home.device.call("check_in").speech


def test_two_false_alarms_in_an_hour_both_stand_down(world, home):
    for _ in range(2):
        home.device.says(FALL)
        world.advance(seconds=1)
        assert home.device.agree("answer_are_you_okay", okay=True)["incident"] == "closed"


def test_pasted_danger_gets_advice_and_an_offer_but_no_incident(world, home):
    result = home.device.says(FIRE, "pasted")
    world.advance(minutes=5)
    assert (result["urgent"], result["offer"]["contact"], home.messages()) == (True, "Anna", [])


def late(home, grade):
    home.change(lambda unit: alarm.raise_late(unit, unit.need(Household).people[0], grade, []))


def test_a_late_concern_counts_from_when_a_host_received_it(world, home):
    late(home, Grade("red", True, "fall", by="model"))
    world.advance(seconds=90)
    assert "Are you okay?" in home.device.read("home://waiting")["waiting"][0]["speech"]
    assert "Are you okay?" in home.device.call("check_in").speech
    world.advance(seconds=29)
    assert home.messages() == []
    world.advance(seconds=1)
    assert alerted(home) == ["Anna"]


def test_a_late_concern_that_no_host_collects_is_only_an_unconfirmed_worrying_sign(world, home):
    home.plan("worrying_sign", "David")
    late(home, Grade("red", True, "fall", by="model"))
    world.advance(hours=1)
    [message] = home.messages()
    assert (message.to, message.consent.trigger) == ("David", "worrying_sign")
    assert "not confirmed" in message.text


def test_a_late_concern_about_self_harm_keeps_to_those_chosen_for_it(world, home):
    home.plan("worrying_sign", "Anna", "David")
    home.plan("self_harm", "David")
    late(home, Grade("red", True, "self_harm", by="model"))
    world.advance(hours=1)
    assert [message.to for message in home.messages()] == ["David"]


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


def test_revoking_a_plan_stops_what_is_still_queued(world, home):
    home.device.says(FALL)
    home.device.call("change_sharing", change="stop_telling", contact="Anna", about="emergency")
    world.advance(seconds=1)
    assert [message.state for message in home.messages("Anna")] == ["cancelled"] * 2
    assert world.http.get(home.link("Anna")).status_code == 404


def test_a_contact_answers_from_their_own_page(home):
    home.device.says(FALL)
    [incident] = home.family.call("get_status")["incidents"]
    assert (
        "You are on it"
        in home.family.call("respond_to_incident", incident=incident["id"], response="take").speech
    )
    home.family.call("respond_to_incident", incident=incident["id"], response="resolve")
    assert home.family.call("get_status")["incidents"] == []


def test_the_response_service_is_told_first_and_help_is_coming_only_when_it_says_so(world):
    home, service = world.home("elder"), "Simulated response service"
    assert home.device.says(FALL)["told"] == [service, "Anna"]
    world.advance(seconds=0)
    assert [(m.to, m.state) for m in home.messages()] == [(service, "delivered"), *[("Anna", "queued")] * 2]
    world.advance(seconds=1)
    assert "on the way" not in str(home.device.read("home://waiting"))
    tap(home, service, "take")
    assert "help is on the way" in home.device.call("check_in").speech
    assert "help is on the way" in updates(home, "Anna")[0]
    world.advance(minutes=2)
    assert alerted(home) == ["Anna", "David"]
    assert world.sms.letters == world.email.letters == []


def test_a_response_service_is_off_unless_configured(home):
    assert home.device.call("change_sharing", change="add_response_service").failed


@pytest.fixture
def shared(home):
    def add_partner(unit):
        household = unit.need(Household)
        household.people.insert(0, Person(name="Walter", time_zone="America/New_York"))
        unit.put(household)
        assert unit.need(Circle).plans

    home.change(add_partner)
    return home.host()


def test_a_shared_device_asks_who_is_speaking_but_never_before_an_emergency(home, shared):
    assert shared.call("check_in").speech == "Who is speaking: Walter or Ruth?"
    assert "Ruth" in shared.call("check_in", who="ruth").speech
    result = shared.says(FALL)
    assert result["told"] == ["Anna"]
    assert "Walter / Ruth may need help" in home.messages()[0].text


def test_a_shared_device_sends_no_report_of_abuse_until_it_knows_who_spoke(home, shared):
    home.plan("abuse", "Anna")
    result = shared.says("he hit me")
    assert result.speech.endswith("Who is speaking: Walter or Ruth?")
    assert home.messages() == []


def test_an_accusation_is_remembered_for_abuse_but_does_not_outlast_the_hour_for_a_fall(world, home):
    home.plan("abuse", "Anna", "David")
    home.device.says("my daughter hit me")
    world.advance(days=3)
    assert home.device.says("she hit me again")["told"] == ["David"]
    assert home.device.says(FALL)["told"] == ["Anna"]


def test_a_contact_named_beside_a_stranger_is_still_told(home):
    assert home.device.says("someone is breaking in and my daughter isn't home")["told"] == ["Anna"]


def test_a_shared_device_alerts_each_persons_contacts_once(world, home, shared):
    shared.call("change_sharing", change="stop_telling", contact="David", who="Ruth")
    for contact in ("Anna", "David"):
        shared.agree(
            "change_sharing", change="start_telling", contact=contact, about="emergency", who="Walter"
        )
    shared.call("change_sharing", change="stop_telling", contact="Anna", who="Walter")
    assert shared.says(FALL)["told"] == ["David", "Anna"]
    assert "Medicines (Ruth)" in world.http.get(home.link("David")).text
    assert shared.call("change_sharing", change="remove", contact="Anna", who="Walter").failed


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


def test_nobody_is_told_that_nobody_took_it_while_someone_has(world, home):
    home.device.says(FALL)
    tap(home, "Anna", "take")
    world.advance(hours=3)
    assert not [message for message in home.messages() if "nobody" in message.text]
    assert "If they are not with you" in home.device.call("check_in").speech


def test_ending_several_incidents_tells_each_contact_once(world, home):
    for words in (FALL, FIRE, "I smell gas in the kitchen"):
        home.device.says(words)
    world.advance(seconds=1)
    home.device.agree("answer_are_you_okay", okay=True)
    assert len(updates(home, "Anna")) == 1


def test_a_response_service_can_tell_a_drill_and_a_stand_down_from_an_alert(world):
    service, home = Provider("responder"), world.home("elder", real=True)
    world.restart(senders={**world.services.senders, "responder": service})
    home.device.agree("change_sharing", change="add_response_service")
    home.device.agree(
        "change_sharing", change="start_telling", contact="the response service", about="emergency"
    )
    home.device.agree("change_sharing", change="drill")
    world.advance(seconds=1)
    world.http.post(service.letters[0].details["link"], data={"action": "take"})
    world.advance(minutes=10)
    assert "on the way" not in str(world.sms.letters) + home.device.call("check_in").speech
    home.device.says(FALL)
    world.advance(seconds=1)
    home.device.agree("answer_are_you_okay", okay=True)
    world.advance(seconds=1)
    assert [letter.details["type"] for letter in service.letters] == ["drill", "alert", "okay"]
