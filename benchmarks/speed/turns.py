"""Whole turns of the device: words in at `/host/turn`, through `/mcp`, and speech out."""

from benchmarks.speed.tools import (
    CHAT,
    FIRE,
    REQUESTS,
    SCAM,
    Case,
    after,
    deadline_set,
    dose_due_soon,
    in_turn,
    just_due,
    talk,
    two_doses_due_soon,
)
from hearthside.language.reading import MAX_CHARACTERS

_read_back = after("share_moment", text="tell Anna I will be home at six")
_told = after("manage_memory", action="remember", text="the spare key is under the mat")

CASES = [
    Case("turn", {"text": "good morning"}, "greeting"),
    Case("turn", {"text": CHAT}, "news"),
    Case("turn", {"text": "I feel lonely today"}, "a feeling"),
    Case("turn", {"text": "remind me to ring the dentist on Tuesday at three"}, "reminder"),
    Case("turn", {"text": "I took my iron tablet"}, "dose", before=dose_due_soon),
    Case("turn", {"text": "tell Anna I will be home at six"}, "message"),
    Case("turn", {"text": "yes please", "open_proposal": True}, "yes", before=_read_back),
    Case("turn", {"text": "the roses came out this week"}, "talk past a question", before=_read_back),
    Case("turn", {"text": "where is the spare key"}, "memory", before=_told),
    Case("turn", {"text": "how long do leftovers keep in the fridge"}, "safety question"),
    Case("turn", {"text": "is my Fisher-Price Rock 'n Play sleeper recalled"}, "recall"),
    Case(
        "turn",
        {"text": "it is a Graco"},
        "a brand",
        before=after("share_moment", text="is my stroller recalled"),
    ),
    Case("turn", {"text": SCAM}, "scam"),
    Case("turn", {"text": SCAM, "source": "pasted"}, "pasted"),
    Case("turn", {"text": FIRE}, "emergency"),
    Case(
        "turn",
        {"text": "it is getting worse"},
        "during an emergency",
        before=after("share_moment", text=FIRE),
    ),
    Case("turn", {"text": "set a timer for five minutes and tell Anna that lunch is ready"}, "two requests"),
    Case(
        "turn", {"text": "I took the iron tablet but not the aspirin"}, "two doses", before=two_doses_due_soon
    ),
    Case("turn", {"text": "give me ten more minutes"}, "at a prompt", before=just_due),
    Case("turn", {"text": "no, make that seven"}, "a correction", before=_read_back),
    Case("turn", {"text": "could you say that once more"}, "again", before=_read_back),
    Case("turn", {"text": "if I am not back in two hours let Anna know"}, "deadline"),
    Case("turn", {"text": "I am back home safe now"}, "back in time", before=deadline_set),
    Case("turn", {"text": "please keep that from Anna"}, "a secret", before=after("share_moment", text=CHAT)),
    Case("turn", {"text": "what does Anna get told about me"}, "who is told"),
    Case("turn", {"text": "what is left on my safety plan"}, "the plan"),
    Case("turn", {"text": "I would say no and hang up"}, "practice", before=after("practice_scenario")),
    Case(
        "turn",
        {"text": "yes I am quite all right"},
        "okay",
        before=after("share_moment", text="I have fallen"),
    ),
    Case(
        "turn",
        {"text": "Fisher-Price Rock 'n Play CHN28", "source": "label"},
        "a label",
        before=after("check_item", name="sleeper"),
    ),
    Case("turn", {"text": "recuérdame regar las macetas mañana a las cinco de la tarde"}, "in Spanish"),
    Case("turn", {"text": "कल शाम पाँच बजे गमलों में पानी देना याद दिलाना"}, "in Hindi"),
    Case("turn", {"text": CHAT}, "any request", before=in_turn(REQUESTS)),
    Case("turn", {"text": talk(MAX_CHARACTERS)}, f"{MAX_CHARACTERS:,} characters"),
]
