"""The command line, on scripted models."""

import json
import subprocess
import sys

import pytest

from bot.cli import parser
from bot.screens.notices import Notice
from inference.errors import ModelError, QuandaryError
from tests.fakes import BAD, POOL, QUANDARY

HEAVY = {"pydantic", "sqlalchemy", "dbos", "slack_bolt", "torch", "numpy"}


def commands(of):
    yield of
    for group in of._subparsers._group_actions if of._subparsers else ():
        for command in group.choices.values():
            yield from commands(command)


def test_help_imports_nothing_heavy():
    script = "import sys, bot.cli; bot.cli.parser().format_help(); print(*sys.modules)"
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, check=True, text=True
    )
    assert not HEAVY & set(done.stdout.split())


def test_every_command_has_help(cli):
    for command in commands(parser()):
        outcome = cli(*command.prog.split()[1:], "--help")
        assert (outcome.status, outcome.err) == (0, "")
        assert command.description.split()[0] in outcome.out


@pytest.mark.parametrize("matter", ["", "MEDICAL", "LEGAL", "WORRY"])
def test_ask_prints_the_answer_between_two_cautions_and_the_rest_on_stderr(cli, matter):
    text = f"{QUANDARY} {matter}"
    outcome = cli("ask", "--yes", text)
    assert outcome.status == 0
    assert outcome.out.startswith(Notice.CAUTION)
    assert outcome.out.rstrip().endswith(Notice.CAUTION)
    assert outcome.out.count("Think of this") == 2
    assert "kept for 30 days" in outcome.err
    assert "Run: quandary index build" in outcome.err

    again = cli("ask", "--yes", "--json", "-", stdin=text)
    assert again.rows[0]["message"] == outcome.out.rstrip()
    assert "kept for 30 days" not in again.err


def test_ask_gives_the_documented_json(cli):
    [row] = cli(
        "ask", "--json", "--principle", "Be kind.", "--principle", "Be fair.", QUANDARY
    ).rows
    assert row["status"] == "answered"
    assert [(p["principle"], p["source"]) for p in row["perspectives"]] == [
        ("Be kind.", "asker"),
        ("Be fair.", "asker"),
    ]
    assert all(perspective["text"] in row["message"] for perspective in row["perspectives"])
    assert cli("export").rows[0]["case"] == row["case"]


@pytest.mark.parametrize(
    ("arguments", "status", "notice"),
    [
        (["CRISIS"], "referred", Notice.CRISIS),
        (["SUPPORT"], "referred", Notice.SUPPORT),
        (["HARM"], "declined", Notice.HARM),
        ([QUANDARY, "--principle", "CRISIS"], "referred", Notice.CRISIS),
        ([QUANDARY, "--principle", BAD], "declined", Notice.PRINCIPLE_HELD),
    ],
)
def test_ask_refers_and_declines_even_with_no_terminal(cli, arguments, status, notice):
    [row] = cli("ask", "--json", *arguments).rows
    assert (row["status"], row["perspectives"]) == (status, [])
    assert notice in row["message"]
    assert "findahelpline.com" in row["message"]


def test_ask_lets_a_person_choose(cli):
    keys = ["o", "9", "w", "Mind your own business.", "1 2 3 x", "2, 3"]
    outcome = cli("ask", "--json", QUANDARY, stdin="\n".join(keys) + "\n", tty=True)
    assert f"[x] 1. {POOL[0].text}" in outcome.err
    chosen = [perspective["principle"] for perspective in outcome.rows[0]["perspectives"]]
    assert chosen == [POOL[6].text, "Mind your own business."]


@pytest.mark.parametrize("keys", ["c\n", ""])
def test_ask_can_be_cancelled(cli, models, keys):
    assert Notice.CANCELLED in cli("ask", QUANDARY, stdin=keys, tty=True).out
    assert models.adviser.answers == 0


@pytest.mark.parametrize("ending", [BAD, ModelError("Check the model."), KeyboardInterrupt()])
def test_a_partial_answer_says_so_and_still_ends_with_the_caution(cli, models, ending):
    models.adviser.script = {1: ending}
    outcome = cli("ask", "--yes", QUANDARY)
    assert Notice.INCOMPLETE in outcome.out
    assert outcome.out.rstrip().endswith(Notice.CAUTION)
    assert "FORGE" not in outcome.out + outcome.err
    assert (outcome.status == 0) == (ending is BAD)


@pytest.mark.parametrize(
    ("arguments", "fix"),
    [
        (["ask", QUANDARY], "Add --yes"),
        (["ask", "--yes", " "], "empty"),
        (["ask", "--yes", "caf\udce9?"], "UTF-8"),
        (["ask", "--yes", "word " * 2401], "12,000"),
        (["ask", QUANDARY, *["--principle", "Be kind."] * 4], "at most 3"),
        (["ask", QUANDARY, "--principle", " "], "up to 300"),
        (["ask"], "--help"),
        (["suggest", "word " * 2401], "12,000"),
        (["search", "x", "--top", "0"], "1 or more"),
        (["search", "x", "--source", "web"], "social-chem"),
        (["check", "--batch", "missing.jsonl"], "Check the path"),
        (["index", "build", "--only"], "--corpus"),
        (["forget", "nothing"], "quandary export"),
        (["review", "show", "nothing"], "quandary review list"),
        (["serve"], "QUANDARY_SLACK_BOT_TOKEN"),
    ],
)
def test_bad_input_fails_with_a_line_that_names_the_fix(cli, arguments, fix):
    outcome = cli(*arguments)
    assert outcome.status != 0
    assert fix in outcome.err.splitlines()[-1]
    assert "Traceback" not in outcome.err


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("QUANDARY_KEEP_DAYS", "soon"),
        ("QUANDARY_MODERATORS", "@mia"),
        ("QUANDARY_DATABASE_URL", "mysql://me:hunter2@127.0.0.1:9/db"),
        ("QUANDARY_DATABASE_URL", "postgresql://me:hunter2@127.0.0.1:9/db"),
        ("QUANDARY_DATABASE_URL", "hunter2"),
    ],
)
def test_a_bad_setting_is_named_and_not_quoted(cli, monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    outcome = cli("export")
    assert outcome.status == 1
    [line] = outcome.err.splitlines()
    assert name in line
    assert "hunter2" not in line


def test_a_model_that_cannot_be_loaded_loses_no_question(cli, models):
    models.triage.error = ModelError("Cannot download it. Check the network.")
    outcome = cli("ask", "--yes", QUANDARY)
    assert outcome.status == 1
    assert outcome.err.splitlines()[-1] == "Cannot download it. Check the network."
    assert "findahelpline.com" in outcome.out
    assert cli("export").rows[0]["text"] == QUANDARY


def test_an_unexpected_error_does_not_quote_the_quandary(cli, models):
    models.triage.error = ValueError(QUANDARY)
    outcome = cli("ask", "--yes", QUANDARY)
    assert outcome.status != 0
    assert "ValueError" in outcome.err
    assert QUANDARY not in outcome.err


def test_text_cannot_control_the_terminal(cli):
    outcome = cli("ask", "--yes", f"\x1b[2J\x9b\x07\u202e\r{QUANDARY}")
    assert QUANDARY in outcome.out
    assert not set("\x1b\x9b\x07\u202e\r") & set(outcome.out)


def test_suggest_search_and_check_give_the_documented_json(cli):
    [suggested] = cli("suggest", "--json", QUANDARY).rows
    assert suggested["route"] == "deliberate"
    assert [(p["text"], p["source"], p["side"]) for p in suggested["principles"]] == [
        (p.text, p.source, p.side) for p in POOL[:5]
    ]
    routes = [cli("suggest", "--json", t).rows[0]["route"] for t in ("CRISIS", "SUPPORT", "OTHER")]
    assert routes == ["crisis", "support", "decline"]

    [found] = cli("search", "--json", "--top", "1", "--source", "theory", QUANDARY).rows
    theory = {"text": POOL[2].text, "source": "theory", "score": 0.0, "credit": POOL[2].credit}
    assert found == {"principles": [theory]}

    [checked] = cli("check", "--json", BAD).rows
    assert (checked["verdict"], checked["direction"]) == ("hold", -0.5)
    assert BAD in checked["reasons"][0]
    assert cli("check", "Be kind.").out.startswith("pass")


@pytest.mark.parametrize("command", [["ask", "--yes"], ["suggest"], ["search"], ["check"]])
def test_a_bad_batch_line_is_named_and_the_run_goes_on(cli, tmp_path, command):
    good = json.dumps({"text": f"{QUANDARY}\u2028", "id": 1, "context": None}, ensure_ascii=False)
    lines = [good, "", "{oops", '{"text": 3}', '{"text": " "}', "[]", '{"text": "\udce9"}', good]
    batch = tmp_path / "batch.jsonl"
    batch.write_bytes("\r\n".join(lines).encode("utf-8-sig", "surrogateescape"))

    outcome = cli(*command, "--batch", batch)
    assert outcome.status == 1
    assert [row.get("line") for row in outcome.rows] == [None, 3, 4, 5, 6, 7, None]
    assert all(f"line {number}: " in outcome.err for number in range(3, 8))
    assert set(outcome.rows[0]) <= set(outcome.rows[1])


def test_a_batch_line_is_held_when_the_judge_fails(cli, models):
    models.judge.error = RuntimeError("Already borrowed")
    outcome = cli("check", "--batch", "-", stdin='{"text": "Be kind."}')
    assert (outcome.status, outcome.rows[0]["verdict"]) == (1, "hold")


def test_index_commands_report_what_is_there_and_what_is_missing(cli, models, tmp_path):
    assert cli("index", "build", "--corpus", tmp_path / "a.csv", "--only").status == 0
    assert models.builds == [([tmp_path / "a.csv"], True)]

    info = cli("index", "info", "--json")
    assert info.rows[0]["counts"] == {"library": 500}
    assert "social-chem, moral-stories. Run: quandary index build" in info.err


def test_an_index_from_another_encoder_is_reported_in_one_line(cli, models):
    def refuse(*_):
        raise QuandaryError("Run: quandary index build")

    models.search = refuse
    outcome = cli("search", QUANDARY)
    assert (outcome.status, outcome.out, outcome.err) == (1, "", "Run: quandary index build\n")


def test_the_manifest_asks_for_no_channel_history(cli):
    scopes = json.loads(cli("manifest").out)["oauth_config"]["scopes"]["bot"]
    assert [scope for scope in scopes if "history" in scope] == ["im:history"]
