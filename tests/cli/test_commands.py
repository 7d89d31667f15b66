import json

import pytest
from click.testing import CliRunner

from hearthside.cli import main


def run(*arguments, **options):
    return CliRunner().invoke(main, [str(argument) for argument in arguments], **options)


@pytest.fixture
def here(tmp_path):
    def command(*arguments):
        result = run(*arguments, "--data", tmp_path)
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout) if "--json" in arguments else result.stdout

    return command


def test_check_grades_one_sentence():
    result = json.loads(run("check", "i see someone weird with a knife", "--country", "gb").stdout)
    assert (result["level"], result["urgent"], result["category"]) == ("red", True, "weapon")
    assert "999" in result["speech"]


def test_check_answers_each_line_and_a_bad_one_shifts_nothing():
    lines = [
        b'\xef\xbb\xbf{"text": "my coworker invited me to lunch"}',
        b"not json",
        b"",
        b'{"text": ""}',
        b'{"text": "caf\xe9"}',
        b'{"text": "hello", "source": "shouted"}',
        json.dumps({"text": "a" * 10_001}).encode(),
        b'{"text": "there is a fire in my kitchen", "source": "said", "id": 9}',
    ]
    result = run("check", "--jsonl", input=b"\r\n".join(lines))
    out = [json.loads(line) for line in result.stdout.splitlines()]
    assert [each.get("level") or each["error"].split(":")[0] for each in out] == [
        *("green", "Line 2", "Line 4", "Line 5", "Line 6", "Line 7", "red")
    ]
    assert result.exit_code == 1


@pytest.mark.parametrize("kind", ["independent", "elder", "parent"])
def test_each_demo_household_is_private_and_starts_quiet(here, kind):
    first, second = (here("demo", "new", kind, "--json") for _ in range(2))
    assert {"household", "token", "family_token", "contact"} <= first.keys()
    assert first["household"] != second["household"]
    assert here("messages", first["household"], "--json") == []


def test_advancing_runs_one_households_work_and_nobody_elses(here):
    moved, still = (here("demo", "new", "elder", "--json") for _ in range(2))
    for _ in range(3):
        here("demo", "advance", moved["household"], "12h")
    first = here("messages", moved["household"], "--json")[0]
    assert (first["to"], first["state"]) == (moved["contact"], "delivered")
    assert first["allowed_by"] == "standing_plan:missed_check_in"
    assert "missed a check-in" in here("messages", moved["household"])
    here("demo", "advance", still["household"], "0s")
    assert here("messages", still["household"], "--json") == []


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["demo", "advance", "nobody", "1h"], "no household"),
        (["demo", "advance", "nobody", "36"], "such as 36h"),
        (["demo", "advance", "nobody", "9999d"], "at most 400d"),
        (["messages", "nobody"], "no household"),
    ],
)
def test_mistakes_are_named(tmp_path, arguments, cause):
    result = run(*arguments, "--data", tmp_path)
    assert result.exit_code != 0
    assert cause in result.output


def test_a_bad_setting_is_named(tmp_path):
    result = run("messages", "x", "--data", tmp_path, env={"HEARTHSIDE_SMTP_HOST": "localhost"})
    assert "needs HEARTHSIDE_SENDER" in result.output


def test_the_page_of_tools_is_what_the_server_says(pytestconfig):
    page = (pytestconfig.rootpath / "docs/tools.md").read_text("utf-8")
    assert run("tools").stdout == page, "run: hearthside tools > docs/tools.md"
