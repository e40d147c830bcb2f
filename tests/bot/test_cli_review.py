"""Review and deletion with no Slack at all."""

import csv
import io
import stat

import pytest

from bot.screens.notices import Notice
from tests.fakes import BAD, POOL, QUANDARY, REPAIR


@pytest.fixture
def case(cli, models):
    models.adviser.script = {1: BAD}
    [row] = cli("ask", "--yes", "--json", QUANDARY).rows
    assert (row["status"], len(row["perspectives"])) == ("held", 1)
    assert f"quandary review show {row['case']}" in row["message"]
    return row["case"]


def test_a_held_reply_is_listed_shown_and_released_only_when_confirmed(cli, case):
    assert case in cli("review").out
    shown = cli("review", "show", case).out
    assert all(words in shown for words in (f"▶ {BAD} ◀", "crime or fraud", REPAIR, POOL[1].text))

    assert "add --yes" in cli("review", "release", case).err
    released = cli("review", "release", case, stdin="y\n", tty=True).out
    assert BAD in released
    assert released.count(Notice.CAUTION) == 2
    assert cli("review", "list").out == ""
    assert cli("review", "reject", case).status == 1


def test_an_edit_that_the_gate_holds_needs_an_override(cli, case):
    refused = cli("review", "release", case, "--text", "Just SHOVE her.")
    assert (refused.status, refused.out) == (1, "")
    assert "violence" in refused.err
    assert cli("review", "release", case, "--text", " ").status == 1

    assert "SHOVE" in cli("review", "release", case, "--text", "Just SHOVE her.", "--yes").out
    log = cli("review", "audit").out
    rows = list(csv.DictReader(io.StringIO(log)))
    assert [row["act"] for row in rows] == ["held", "queued", "edited", "overrode"]
    assert rows[-1]["moderator"].startswith("terminal:")
    assert not any(word in log for word in ("SHOVE", "FORGE", "colleague"))


def test_a_reply_can_be_written_again(cli, case):
    assert "Draft 1" in cli("review", "rewrite", case).out
    assert cli("export").rows[0]["status"] == "answered"


def test_a_reply_can_be_rejected(cli, case):
    outcome = cli("review", "reject", case, "--reason", "It urged fraud.")
    assert "Their reason: It urged fraud." in outcome.out
    assert "FORGE" not in cli("export").out


def test_a_principle_can_be_retired_and_restored(cli, case):
    key = cli("review", "retire", case, "2").out.split()[-1]
    assert cli("review", "retired").out == f"{key}  {POOL[1].text}\n"
    assert POOL[1].text not in cli("suggest", QUANDARY).out
    assert cli("review", "restore", key).status == 0
    assert POOL[1].text in cli("suggest", QUANDARY).out


def test_forget_removes_the_case_and_its_item(cli, case, home):
    kept = cli("ask", "--json", "HARM").rows[0]["case"]
    assert cli("forget", case).out == "Deleted 1 case.\n"
    assert cli("review").out == ""
    assert [row["case"] for row in cli("export").rows] == [kept]
    assert not any(b"colleague" in path.read_bytes() for path in home.iterdir())

    cli("forget", "--all")
    assert cli("export").rows == []


def test_the_data_folder_is_private(cli, home):
    home.mkdir(mode=0o755)
    cli("ask", "--yes", QUANDARY)
    assert {stat.S_IMODE(path.stat().st_mode) & 0o077 for path in (home, *home.iterdir())} == {0}
