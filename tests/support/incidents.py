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
