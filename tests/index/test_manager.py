import json

import pytest

from index.library import read_library
from index.manager import IndexManager
from index.principle import Source
from index.ranking import Ranker
from inference.errors import QuandaryError
from tests.toys import BagEncoder, IndifferentScorer

BEES = "Warn neighbours before keeping honeybees."
KITES = "Never launch kites beside airports."


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture
def open_shelf(tmp_path, cache):
    def opened(encoder=None):
        encoder = encoder or BagEncoder()
        return IndexManager(tmp_path / "index.sqlite", cache, encoder.name, lambda: encoder)

    return opened


@pytest.fixture
def listing(tmp_path):
    def write(name, *texts):
        (tmp_path / name).write_text("".join(f"{json.dumps({'text': t})}\n" for t in texts))
        return tmp_path / name

    return write


def search(manager, text, top=1, source=None):
    return Ranker(manager.current, BagEncoder(), IndifferentScorer()).search(text, top, source)


def test_the_library_is_large_distinct_and_names_its_traditions():
    principles = [rule.principle for rule in read_library()]
    theories = [p for p in principles if p.source is Source.THEORY]
    assert len({p.text for p in principles}) == len(principles) >= 500 + len(theories)
    assert len(theories) >= 60
    assert all(theory.origin for theory in theories)


def test_a_fresh_install_answers_from_the_library_and_knows_what_is_missing(open_shelf):
    manager = open_shelf()
    assert manager.summary().missing == [Source.SOCIAL_CHEM, Source.MORAL_STORIES]
    assert {p.source for p in search(manager, "a secret", 5)} <= {Source.LIBRARY, Source.THEORY}


def test_a_running_bot_picks_up_a_new_index(open_shelf, listing):
    running = open_shelf()
    search(running, "keeping honeybees")
    open_shelf().build([listing("mine.jsonl", BEES)], only=False)
    (found,) = search(running, "keeping honeybees")
    assert (found.text, found.credit) == (BEES, "mine.jsonl")


def test_a_build_keeps_other_lists_and_replaces_the_one_given_again(open_shelf, listing):
    manager = open_shelf()
    manager.build([listing("a.jsonl", BEES), listing("b.jsonl", "An old rule.")], only=False)
    manager.build([listing("b.jsonl", KITES)], only=False)
    assert {p.text for p in search(manager, "anything", 9, Source.LIST)} == {BEES, KITES}


def test_only_leaves_out_the_library(open_shelf, listing):
    manager = open_shelf()
    summary = manager.build([listing("a.jsonl", BEES)], only=True)
    assert (summary.counts, summary.only) == ({Source.LIST: 1}, True)
    assert [p.text for p in search(manager, "anything", 9)] == [BEES]
    assert search(manager, "anything", 9, Source.THEORY) == []


def test_a_broken_corpus_leaves_the_old_index(open_shelf, listing, tmp_path):
    manager = open_shelf()
    manager.build([listing("a.jsonl", BEES)], only=True)
    (tmp_path / "broken.jsonl").write_text('{"text": "Fine."}\n{"text": ')
    with pytest.raises(QuandaryError, match=r"broken\.jsonl"):
        manager.build([listing("b.jsonl", KITES), tmp_path / "broken.jsonl"], only=True)
    assert [p.text for p in search(manager, "anything", 9)] == [BEES]


def test_an_index_from_another_encoder_is_refused_until_it_is_rebuilt(open_shelf, listing):
    open_shelf().build([listing("a.jsonl", BEES)], only=False)
    manager = open_shelf(BagEncoder("other"))
    with pytest.raises(QuandaryError, match="built with bag, but the encoder is now other"):
        manager.current()
    manager.build([listing("b.jsonl", KITES)], only=False)
    assert search(manager, "keeping honeybees")[0].text == BEES


def test_a_damaged_index_names_the_fix(open_shelf, tmp_path):
    (tmp_path / "index.sqlite").write_text("not a database, " * 99)
    with pytest.raises(QuandaryError, match="quandary index build"):
        open_shelf().summary()


def test_a_rebuild_embeds_only_what_is_new(open_shelf, listing):
    open_shelf().build([listing("a.jsonl", BEES)], only=False)
    encoder = BagEncoder()
    open_shelf(encoder).build([listing("b.jsonl", "A rule never seen before.")], only=False)
    assert encoder.encoded == ["A rule never seen before."]


def test_the_end_of_a_long_letter_is_read(open_shelf, listing):
    manager = open_shelf()
    manager.build([listing("a.jsonl", BEES, KITES)], only=True)
    for question, rule in [("honeybees, neighbours?", BEES), ("kites, airports?", KITES)]:
        assert search(manager, f"{'So it was. ' * 300}What of {question}")[0].text == rule
