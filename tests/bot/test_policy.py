"""An admin adds the organisation's rules, and an asker meets them."""

import html

import pytest

from bot.screens.notices import Notice
from tests.bot.harness import HANDBOOK

RULE = "Tell your manager at once if a colleague is leaving <!channel>."
CODE = f"# Code\n\n## Notice\n\n{html.escape(RULE)}\n\n"
CODE += "## Parking\n\nLeave the two nearest bays for visitors.\n"
CONTACT = "Ines, on extension 12"


@pytest.fixture
def code(tmp_path):
    (path := tmp_path / "handbook" / "Code.md").parent.mkdir()
    path.write_text(CODE)
    return path


def found(cli, text="A colleague is leaving."):
    return cli("search", "--json", "--source", "policy", text).rows[0]["principles"]


def test_a_running_bot_quotes_a_new_rule_and_says_when_a_principle_opposes_it(
    bot, slack, cli, code
):
    assert Notice.NO_RULE not in bot.ask("bob").shown
    assert "Code: 2 clauses. Added version" in cli("policy", "add", code, "--url", HANDBOOK).out
    card = bot.ask().shown
    quoted = html.escape(RULE)
    order = [
        card.index(words)
        for words in (Notice.OUR_RULES, quoted, "Code, Notice, version", Notice.GENERAL)
    ]
    assert order == sorted(order)
    answer = bot.answer("mia").shown
    assert all(words in answer for words in (f">“{quoted}”", f"<{HANDBOOK}>", Notice.CONFLICT))
    assert Notice.NO_RULE in bot.ask("max", "Should I lend my brother money?").shown


def test_an_old_case_keeps_the_version_that_it_cited(bot, slack, cli, code):
    cli("policy", "add", code)
    (old,), card = found(cli), bot.ask()
    code.write_text(CODE.replace("at once", "within a month"))
    assert "replaces" in cli("policy", "add", code).out
    (new,) = found(cli)
    assert "within a month" in new["text"]
    slack.click("alice", card, "Approve")
    assert old["credit"] != new["credit"]
    assert all(words in bot.shown("alice") for words in ("at once", old["credit"]))
    assert new["credit"] in bot.ask("bob").shown


def test_no_rule_is_quoted_where_another_organisation_can_read_it(bot, slack, cli, code):
    cli("policy", "add", code)
    slack.channel("shared", ["alice", slack.user("zed", outsider=True)])
    assert "at once" not in bot.answer(channel="shared").shown


@pytest.mark.parametrize("bot", [{"ethics_contact": CONTACT}], indirect=True)
def test_the_ethics_contact_is_under_answers_and_in_support_notices(bot, slack):
    assert CONTACT in bot.answer().shown
    slack.dm("bob", "SUPPORT")
    assert CONTACT in bot.shown("bob")


def test_a_folder_is_replaced_whole_or_not_at_all(cli, code, backend):
    (extra := code.with_name("Extra.txt")).write_text("Wash your own mug before you go.")
    cli("policy", "add", code.parent)
    before = cli("policy", "list", "--json").rows
    assert [(row["folder"], row["name"]) for row in before] == [
        ("handbook", "Code"),
        ("handbook", "Extra"),
    ]
    extra.unlink()
    code.with_name("Zed.pdf").write_text("no PDF")
    assert "Zed.pdf: it is damaged" in cli("policy", "add", code.parent).err
    assert cli("policy", "list", "--json").rows == before
    code.with_name("Zed.pdf").unlink()
    assert "Extra: removed" in cli("policy", "add", code.parent).out
    assert "Unchanged" in cli("policy", "add", code).out
    assert cli("policy", "list", "--json").rows == before[:1]
    assert cli("policy", "remove", "Nothing").status == 1
    assert cli("policy", "remove", "handbook").status == 0
    assert found(cli) == []


def test_a_held_clause_is_reported_and_never_offered(cli, code):
    code.write_text(CODE.replace("Tell your manager", "FORGE a letter"))
    assert "Held, and so never quoted: “FORGE a letter" in cli("policy", "add", code).out
    assert found(cli) == []


def test_search_puts_a_rule_among_the_others(cli, code):
    cli("policy", "add", code, "--name", "Our code")
    first, second = cli("search", "--json", "--top", "2", "A colleague is leaving.").rows[0][
        "principles"
    ]
    assert (first["source"], second["source"]) == ("policy", "library")
    assert first["credit"].startswith("Our code, Code, Notice, version")
