"""Policy files and folders that share a name."""

import shutil
from pathlib import Path

import pytest

from tests.bot.harness import HANDBOOK

HOLIDAYS = "Book your holidays two weeks ahead."
SICKNESS = "Report any sickness before ten o'clock."
GIFTS = "Declare every gift from a supplier."
TRAINS = "Take the train for journeys under four hours."
MEALS = "Keep the receipt for every meal."
SCREENS = "Lock your screen when you leave."
BEFORE_UPGRADE = {
    "Code of conduct": [GIFTS],
    "policy": [HOLIDAYS, SICKNESS],
    "docs/meals": [MEALS],
    "docs/travel": [TRAINS],
}


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def upgraded(home):
    """The release that recorded no paths stored hr/policy.md, conduct.txt and A/docs in this."""
    home.mkdir()
    shutil.copy(Path(__file__).with_name("policies_without_paths.sqlite"), home / "quandary.sqlite")


@pytest.fixture
def add(cli):
    def run(*arguments):
        outcome = cli("policy", "add", *arguments)
        assert outcome.status == 0, outcome.err
        return outcome.out

    return run


def file(name, *clauses):
    (path := Path(name)).parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n\n".join(clauses))
    return path


def stored(cli):
    return {
        f"{row['folder']}/{row['name']}".lstrip("/"): [clause["text"] for clause in row["clauses"]]
        for row in cli("policy", "list", "--json").rows
    }


def test_files_that_share_a_name_are_listed_replaced_and_removed_apart(cli, add, backend):
    add(file("hr/policy.md", HOLIDAYS))
    assert "hr/policy.md) is kept" in add(file("it/policy.txt", SCREENS))
    add(file("hr/../it/policy.txt", GIFTS).absolute())
    assert stored(cli) == {"policy": [HOLIDAYS], "policy (2)": [GIFTS]}
    assert "it/policy.txt" in cli("policy", "list").out
    cli("policy", "remove", "hr/policy.md")
    assert stored(cli) == {"policy (2)": [GIFTS]}
    cli("policy", "remove", "policy (2)")
    assert stored(cli) == {}


def test_folders_that_share_a_name_are_replaced_and_removed_apart(cli, add):
    add(file("A/docs/rules.md", TRAINS).parent)
    add(file("B/docs/rules.md", MEALS).parent)
    Path("link").symlink_to("B/docs")
    add(file("link/rules.md", GIFTS).parent)
    add(file("A/docs/rules.md", SCREENS))
    assert stored(cli) == {"docs/rules": [SCREENS], "docs (2)/rules": [GIFTS]}
    cli("policy", "remove", "B/docs/")
    assert stored(cli) == {"docs/rules": [SCREENS]}


def test_a_file_and_its_namesake_in_a_folder_leave_each_other_alone(cli, add):
    add(file("it/rules.md", SCREENS))
    add(file("docs/rules.md", TRAINS).parent)
    add("it/rules.md")
    assert stored(cli) == {"rules": [SCREENS], "docs/rules": [TRAINS]}
    cli("policy", "remove", "rules")
    assert stored(cli) == {"docs/rules": [TRAINS]}


def test_a_file_is_stored_once_however_it_is_reached(cli, add):
    add(file("docs/hr/leave.md", HOLIDAYS), "--name", "Leave")
    add(file("docs/hr/leave.md", SICKNESS))
    assert stored(cli) == {"Leave": [SICKNESS]}
    add("docs/hr")
    add("docs")
    add("docs", "--name", "Handbook")
    assert stored(cli) == {"Handbook/hr/leave": [SICKNESS]}


def test_a_given_name_replaces_what_has_that_name(cli, add):
    add(file("2026.md", GIFTS), "--name", "Code")
    assert "2026.md" in add(file("2027.md", MEALS), "--name", "Code")
    add(file("A/docs/a.md", TRAINS).parent)
    add(file("B/docs/b.md", SCREENS).parent, "--name", "docs")
    assert stored(cli) == {"Code": [MEALS], "docs/b": [SCREENS]}


def test_a_moved_folder_and_a_file_saved_in_another_format_are_not_doubled(cli, add):
    add(file("A/docs/a.md", TRAINS).parent)
    add(Path("A").rename("B") / "docs")
    add(file("code.md", GIFTS))
    Path("code.md").unlink()
    add(file("code.txt", MEALS))
    assert stored(cli) == {"code": [MEALS], "docs/a": [TRAINS]}


def test_an_asker_is_shown_no_path(cli, add, tmp_path):
    add(file("hr/policy.md", HOLIDAYS))
    add(file("private-folder/policy.md", GIFTS))
    outcome = cli("ask", "--yes", "Must I declare this present from our supplier?")
    assert "policy (2), version" in outcome.out
    shown = outcome.out + outcome.err + cli("export").out
    assert "private-folder" not in shown
    assert str(tmp_path) not in shown


@pytest.mark.usefixtures("upgraded")
def test_documents_without_paths_open_whole_and_are_replaced_by_their_next_versions(cli, add):
    assert stored(cli) == BEFORE_UPGRADE
    assert GIFTS in cli("search", "--source", "policy", "Must I declare a supplier?").out
    reworded = HOLIDAYS.replace("ahead", "early")
    assert HOLIDAYS in add(file("hr/policy.md", reworded, SICKNESS))
    add(file("conduct.txt", GIFTS))
    assert "meals: removed" in add(file("A/docs/travel.md", TRAINS).parent)
    assert stored(cli) == {
        "Code of conduct": [GIFTS],
        "policy": [reworded, SICKNESS],
        "docs/travel": [TRAINS],
    }
    assert HANDBOOK in cli("policy", "list").out


@pytest.mark.usefixtures("upgraded")
def test_documents_without_paths_survive_unrelated_namesakes(cli, add):
    assert "quandary policy remove policy" in add(file("it/policy.txt", SCREENS))
    assert "quandary policy remove docs" in add(file("B/docs/meals.md", GIFTS).parent)
    assert stored(cli) == BEFORE_UPGRADE | {"policy (2)": [SCREENS], "docs (2)/meals": [GIFTS]}
