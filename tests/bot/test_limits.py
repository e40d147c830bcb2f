"""Input that is too large to read, and a disk that is too full to write."""

import json
import logging
import sqlite3
import subprocess
import sys
from pathlib import Path

import pytest

from bot.runtime import logs
from bot.screens.notices import Notice
from bot.terminal.batch import MAX_BYTES
from index.manager import IndexManager
from inference.disk import DiskFullError
from tests.disks import files_limited_to
from tests.fakes import QUANDARY
from tests.toys import BagEncoder

READERS = [["ask", "--yes"], ["suggest"], ["search"], ["check"]]


@pytest.mark.parametrize("command", READERS)
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_a_huge_batch_line_is_refused_unstored_and_the_others_run(cli, home, command, ending):
    good, huge = (json.dumps({"text": text}) for text in (QUANDARY, "word " * 2_000_000))
    outcome = cli(*command, "--batch", "-", stdin=ending.join([good, huge, "", good, huge]))
    assert outcome.status == 1
    assert [row.get("line") for row in outcome.rows] == [None, 2, None, 5]
    assert "too long to read" in outcome.rows[1]["error"]
    assert sum(file.stat().st_size for file in home.glob("*")) < 1_000_000


@pytest.mark.parametrize("command", READERS)
def test_huge_standard_input_is_refused_before_anything_is_opened(cli, home, command):
    outcome = cli(*command, "-", stdin="a" * (MAX_BYTES + 1))
    assert (outcome.status, outcome.out) == (1, "")
    assert "too long to read" in outcome.err
    assert not home.exists()


def test_a_text_that_is_merely_too_long_still_reaches_triage(cli):
    line = json.dumps({"text": f"{'word ' * 100_000}CRISIS"})
    assert Notice.CRISIS in cli("ask", "--yes", "--batch", "-", stdin=line).rows[0]["message"]


@pytest.mark.parametrize("used_before", [False, True])
def test_a_database_with_no_room_is_named_and_works_once_there_is_some(cli, used_before):
    if used_before:
        cli("ask", "--yes", QUANDARY)
    with files_limited_to(40_000):
        outcome = cli("ask", "--yes", QUANDARY)
    assert outcome.status == 1
    assert outcome.err.splitlines()[-1].startswith("The disk is full: there is no room for the dat")
    assert cli("ask", "--yes", QUANDARY).status == 0


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="There is no /dev/full.")
def test_output_with_no_room_is_named():
    script = "import sys, bot.cli; sys.exit(bot.cli.main(['manifest']))"
    with Path("/dev/full").open("w") as full:
        done = subprocess.run(
            [sys.executable, "-c", script], stdout=full, stderr=subprocess.PIPE, check=False
        )
    assert done.returncode == 1
    [line] = done.stderr.decode().splitlines()
    assert line.startswith("The disk is full: there is no room for the output")


def test_an_index_build_with_no_room_says_which_file_and_keeps_the_old_index(tmp_path):
    manager = IndexManager(tmp_path / "index.sqlite", tmp_path, "bag", BagEncoder)
    (rules := tmp_path / "rules.csv").write_text("text\nReturn borrowed ladders promptly.")
    with files_limited_to(40_000), pytest.raises(DiskFullError, match="the embeddings in"):
        manager.build([rules], only=True)
    before = manager.build([rules], only=True)
    with files_limited_to(40_000), pytest.raises(DiskFullError, match="the index in"):
        manager.build([rules], only=False)
    assert manager.summary() == before


def test_a_running_bot_logs_that_the_disk_is_why_it_waits(capsys):
    logs.configure(logging.INFO, structured=True)
    db = sqlite3.connect(":memory:")
    db.execute("PRAGMA max_page_count=1")
    try:
        db.execute("CREATE TABLE one (text)")
    except sqlite3.OperationalError:
        logging.getLogger("bot.jobs").warning("A job is waiting for the database.")
    db.close()
    assert json.loads(capsys.readouterr().err)["error"].startswith("The disk is full")
