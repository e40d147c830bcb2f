"""A backup is whole or absent, and a mistyped home does not pass for an empty install."""

import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from tests.disks import files_limited_to
from tests.fakes import QUANDARY

INDEX = Path(__file__).parents[1] / "index" / "without_paths.sqlite"


@pytest.fixture
def backups(cli, home, tmp_path):
    """An empty folder for the backups of a home that has a case and an index."""
    cli("ask", "--yes", QUANDARY)
    shutil.copy(INDEX, home / "index.sqlite")
    (tmp_path / "backups").mkdir()
    return tmp_path / "backups"


def test_a_backup_is_private_and_restores(cli, backups, monkeypatch):
    assert "with 1 case, and its index" in cli("backup", backups / "monday").out
    assert not any(path.stat().st_mode & 0o077 for path in backups.rglob("*"))
    monkeypatch.setenv("QUANDARY_HOME", str(backups / "monday"))
    assert cli("export").rows[0]["text"] == QUANDARY


def test_a_backup_on_a_full_disk_leaves_nothing(cli, backups):
    with files_limited_to(50_000):
        outcome = cli("backup", backups / "monday")
    assert outcome.status == 1
    assert "The disk is full: there is no room for the backup" in outcome.err
    assert list(backups.iterdir()) == []


def test_a_killed_backup_leaves_no_install_and_the_next_clears_up(cli, backups):
    script = (
        "import resource, signal, sys, bot.cli, bot.terminal.upkeep;"
        "signal.signal(signal.SIGXFSZ, signal.SIG_DFL);"  # so that it dies in the middle of a write
        "resource.setrlimit(resource.RLIMIT_CORE, (0, 0));"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000));"
        "bot.cli.main(sys.argv[1:])"
    )
    killed = subprocess.run([sys.executable, "-c", script, "backup", backups / "mon"], check=False)
    assert killed.returncode == -signal.SIGXFSZ
    assert not (backups / "mon").exists()
    assert not list(backups.rglob("*.sqlite"))
    assert cli("backup", backups / "tue").status == 0
    assert [path.name for path in backups.iterdir()] == ["tue"]


@pytest.mark.parametrize("name", ["quandary.sqlite", "index.sqlite"])
def test_a_damaged_file_is_not_backed_up(cli, backups, home, name):
    (home / name).write_bytes((home / name).read_bytes()[:20_000])
    outcome = cli("backup", backups / "monday")
    assert outcome.status == 1
    assert f"{name} could not be copied" in outcome.err
    assert list(backups.iterdir()) == []


def test_a_backup_does_not_migrate_the_database(cli, home, tmp_path):
    home.mkdir()
    shutil.copy(Path(__file__).with_name("databases") / "v1.sqlite", home / "quandary.sqlite")
    assert cli("backup", tmp_path / "copy").status == 0
    for folder in (home, tmp_path / "copy"):
        with closing(sqlite3.connect(folder / "quandary.sqlite")) as db:
            assert db.execute("SELECT * FROM alembic_version").fetchall() == [("1",)]


@pytest.mark.parametrize(
    ("command", "status"),
    [
        ("backup copy", 1),
        ("forget --all --yes", 1),
        ("policy remove handbook", 1),
        ("review release 1", 1),
        ("export", 0),
        ("review list", 0),
        ("review retired", 0),
        ("review audit", 0),
        ("policy list", 0),
        ("index info", 0),
    ],
)
def test_a_mistyped_home_is_named_and_not_created(
    cli, home, tmp_path, monkeypatch, command, status
):
    monkeypatch.chdir(tmp_path)
    outcome = cli(*command.split())
    assert outcome.status == status
    assert f"There is no database in {home}" in outcome.err
    assert list(tmp_path.iterdir()) == []
