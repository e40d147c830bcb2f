"""Files that share a name, or a rule, in one index."""

import shutil
from pathlib import Path

import pytest

from index.file import IndexFile
from index.library import BUILT_IN
from index.manager import IndexManager
from index.ranking import Ranker
from inference.errors import QuandaryError
from tests.toys import BagEncoder, IndifferentScorer

BEES = "Warn neighbours before keeping honeybees."
KITES = "Never launch kites beside airports."
LADDERS = "Return borrowed ladders promptly."
PLANTS = "It is kind to water a friend's plants."
SCREENS = "Lock your screen when you leave."


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture
def manager(tmp_path, cache, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return IndexManager(tmp_path / "index.sqlite", cache, "bag", BagEncoder)


@pytest.fixture
def upgraded(manager):
    """The release that recorded no paths built this from hr/rules.csv and stories.jsonl."""
    shutil.copy(Path(__file__).with_name("without_paths.sqlite"), "index.sqlite")
    return manager


def add(manager, name, *texts, heading="text"):
    (path := Path(name)).parent.mkdir(exist_ok=True)
    path.write_text("\n".join([heading, *texts]))
    return "\n".join(manager.build([path], only=False).notes)


def held():
    principles = (rule.principle for rule in IndexFile(Path("index.sqlite")).rules())
    return sorted(p.text for p in principles if p.source not in BUILT_IN)


def test_files_that_share_a_name_are_kept_and_replaced_apart(manager):
    add(manager, "hr/rules.csv", BEES)
    assert "hr/rules.csv) is kept" in add(manager, "it/rules.csv", KITES)
    add(manager, "hr/rules.csv", LADDERS)
    assert held() == [KITES, LADDERS]
    (found,) = Ranker(manager.current, BagEncoder(), IndifferentScorer()).search(KITES, 1)
    assert (found.text, found.credit) == (KITES, "rules.csv")


def test_two_files_of_one_public_corpus_are_both_kept(manager):
    add(manager, "train.csv", BEES, heading="norm")
    add(manager, "test.csv", KITES, heading="norm")
    assert held() == [KITES, BEES]


def test_a_rule_in_two_files_stays_until_both_drop_it(manager):
    add(manager, "a.csv", BEES, KITES)
    add(manager, "b.csv", BEES, LADDERS)
    assert held() == [KITES, LADDERS, BEES]
    add(manager, "a.csv", KITES)
    assert BEES in held()
    add(manager, "b.csv", LADDERS)
    assert BEES not in held()


@pytest.mark.parametrize("spelling", ["hr/../hr/rules.csv", "link/rules.csv", "hard.csv"])
def test_any_spelling_of_a_path_replaces_the_file(manager, spelling):
    add(manager, "hr/rules.csv", BEES)
    Path("link").symlink_to("hr")
    Path("hard.csv").hardlink_to("hr/rules.csv")
    add(manager, spelling, KITES)
    assert held() == [KITES]


def test_a_link_that_now_points_to_a_newer_file_replaces_the_older(manager):
    for version, rule in [("v1.csv", BEES), ("v2.csv", KITES)]:
        Path("current.csv").unlink(missing_ok=True)
        Path("current.csv").symlink_to(version)
        add(manager, "current.csv", rule)
    assert held() == [KITES]


def test_a_moved_file_is_followed_but_a_deleted_namesake_is_kept(manager):
    add(manager, "hr/rules.csv", BEES)
    Path("hr").rename("people")
    add(manager, "people/rules.csv", BEES)
    add(manager, "people/rules.csv", KITES)
    shutil.rmtree("people")
    add(manager, "it/rules.csv", SCREENS)
    assert held() == [SCREENS, KITES]


def test_a_file_is_removed_by_its_path_and_a_shared_name_is_refused(manager):
    add(manager, "hr/rules.csv", BEES)
    add(manager, "it/rules.csv", KITES)
    with pytest.raises(QuandaryError, match=r"Name one of: .*hr/rules.csv, .*it/rules.csv"):
        manager.remove("rules.csv")
    manager.remove("hr/rules.csv")
    assert held() == [KITES]


def test_an_index_without_paths_opens_whole(upgraded):
    files = [(file.name, file.count) for file in upgraded.summary().files]
    assert files == [("rules.csv", 3), ("moral-stories", 1)]
    (found,) = Ranker(upgraded.current, BagEncoder(), IndifferentScorer()).search(KITES, 1)
    assert found.text == KITES


def test_a_file_without_a_path_is_replaced_by_its_next_version(upgraded):
    add(upgraded, "other.csv", SCREENS)
    assert LADDERS in add(upgraded, "hr/rules.csv", BEES, KITES)
    assert held() == [PLANTS, SCREENS, KITES, BEES]


def test_a_file_without_a_path_survives_an_unrelated_namesake(upgraded):
    assert "quandary index remove rules.csv" in add(upgraded, "it/rules.csv", SCREENS)
    assert held() == [PLANTS, SCREENS, KITES, LADDERS, BEES]
    upgraded.remove("rules.csv")
    assert held() == [PLANTS, SCREENS]
