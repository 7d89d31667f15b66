from hashlib import sha256
from pathlib import Path
from re import findall

import skills_ref

FOLDER = Path(__file__).parents[2] / "skills/hearthside"
RAW = (FOLDER / "SKILL.md").read_bytes()


def test_it_is_a_valid_agent_skill():
    assert skills_ref.validate(FOLDER) == []


def test_the_extension_and_the_prompt_serve_the_one_text(world):
    host = world.home().device
    assert "io.modelcontextprotocol/skills" in host.request("server/discover")["capabilities"]["extensions"]
    [entry] = host.request("skills/list")["skills"]
    assert host.request("skills/get", uri=entry["uri"])["skill"] == entry
    assert entry["frontmatter"] == skills_ref.read_properties(FOLDER).to_dict()
    assert entry["resources"] == [
        {"uri": entry["uri"], "digest": f"sha256:{sha256(RAW).hexdigest()}", "size": len(RAW)}
    ]
    assert host.request("resources/read", uri=entry["uri"])["contents"][0]["text"].encode() == RAW

    [prompt] = host.request("prompts/list")["prompts"]
    body = host.request("prompts/get", name=prompt["name"])["messages"][0]["content"]["text"]
    assert body.startswith("# Hearthside")
    assert RAW.decode().strip().endswith(body)


def test_an_unknown_skill_or_prompt_is_invalid(world):
    host = world.home().device
    assert host.post("skills/get", uri="skill://other/SKILL.md").json()["error"]["code"] == -32602
    assert host.post("prompts/get", name="other").json()["error"]["code"] == -32602


def test_it_names_every_tool_that_a_model_is_offered(world):
    listed = world.home().device.request("tools/list")["tools"]
    offered = {tool["name"] for tool in listed if "model" in tool["_meta"]["ui"]["visibility"]}
    assert offered <= set(findall(r"`(\w+)`", RAW.decode()))
