"""Telling the companion things, and seeing what it kept."""

CRICKET = "My grandson Arjun has a cricket match on Saturday"


def talk(home, text):
    return home.device.call("share_moment", text=text)


def memory(home, action="recall", **arguments):
    return home.device.call("manage_memory", action=action, **arguments)


def asked(world, home, days=14):
    """Check in twice each morning, and give the day of the month with each follow-up."""
    world.advance(hours=18)
    found = []
    for _ in range(days):
        waiting = [*home.device.call("check_in")["waiting"], *home.device.call("check_in")["waiting"]]
        found += [(world.now.day, item["speech"]) for item in waiting if item["kind"] == "follow_up"]
        world.advance(days=1)
    return found


def stored(home):
    return " ".join(row.body for row in home.world.services.store.query(home.id, "")).lower()
