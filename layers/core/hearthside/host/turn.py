"""One turn: the words go to the server's grading, then to a tool, and come back as speech."""

from typing import Any, Literal

from pydantic import BaseModel

from hearthside.host import planner
from hearthside.host.conversation import Conversation, Topic
from hearthside.host.link import Record, Refused, Server


class Said(BaseModel):
    text: str
    source: Literal["said", "pasted", "label"] = "said"
    state: Any = None
    open_proposal: bool = False


async def take_turn(server: Server, token: str, said: Said) -> dict[str, Any]:
    conversation, record = Conversation.resume(said.state), Record()
    answer = planner.yes_or_no(said.text) if said.open_proposal and said.source == "said" else None
    speech = ""
    if answer is None:
        step = planner.plan(said.text, said.source)
        async with server.connect(token, record) as link:
            heard = said.text if said.source == "said" else None
            try:
                call = await link.call(step.tool, step.arguments, heard=heard)
            except Refused:
                call = await link.call("check_situation", {"text": said.text})
            if heard and "level" not in call.facts:
                graded = await link.call("check_situation", {"text": heard})
                call = graded if graded.warns else call
                link.calls[:] = [call]
        speech, conversation.topic = call.speech, Topic.of(call)
        conversation.remember(said.text, speech)
    return {
        "speech": speech,
        "language": conversation.language,
        "calls": [vars(call) for call in record.calls],
        "answer": answer,
        "state": conversation.model_dump(),
        "frames": record.frames,
    }
