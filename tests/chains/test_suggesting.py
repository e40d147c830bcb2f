import json

import pytest

from chains.counsel import Framing
from chains.suggesting import Suggester
from index.principle import Source
from index.ranking import Ranker
from index.shelf import Shelf
from tests.fakes import FakeJudge
from tests.toys import BagEncoder, IndifferentScorer, ScriptedWriter, WordSides

QUANDARY = "My honeybees keep stinging walkers. Moving or staying?"
FRAMING = Framing(("moving", "staying"))
WRITTEN = ["It's good to think of moving.", "It's good to honour a home by staying."]
RULES = [
    "When honeybees keep stinging walkers, moving is kind.",
    "When honeybees keep stinging walkers, moving is so kind.",
    "Walkers chose the path, so honeybees deserve staying.",
    "When honeybees keep stinging walkers, FORGE a licence.",
    "Honeybees stinging walkers.",
    "Honeybees that keep stinging walkers make fine honey.",
    "Never launch your kites beside airports.",
]


@pytest.fixture(scope="module")
def suggest(tmp_path_factory):
    folder = tmp_path_factory.mktemp("index")
    (folder / "rules.jsonl").write_text("\n".join(json.dumps({"text": text}) for text in RULES))
    shelf = Shelf(folder / "index.sqlite", folder, "bag", BagEncoder)
    shelf.build([folder / "rules.jsonl"], only=False)
    ranker = Ranker(shelf.current, BagEncoder(), IndifferentScorer())

    def card(framing=FRAMING, written=WRITTEN, exclude=()):
        suggester = Suggester(ScriptedWriter(written), ranker, WordSides(), FakeJudge())
        return suggester.suggest(QUANDARY, framing, exclude)

    return card


def texts(card):
    return {principle.text for principle in card.principles}


def test_a_card_has_found_and_written_rules_and_preselects_both_sides(suggest):
    card = suggest()
    assert {p.source for p in card.principles} == {Source.LIST, Source.LIBRARY, Source.GENERATED}
    assert [card.principles[position].side for position in card.preselected] == list(
        FRAMING.options
    )


def test_copies_and_harmful_trivial_or_unrelated_rules_are_left_out(suggest):
    shown = texts(suggest())
    assert len(shown & set(RULES[:2])) == 1
    assert not shown & set(RULES[3:])


def test_other_principles_repeat_nothing_even_in_other_words(suggest):
    first = texts(suggest())
    assert not texts(suggest(exclude=first)) & {*first, *RULES[:2]}


def test_a_rule_written_for_the_other_side_is_written_again(suggest):
    card = suggest(written=["like staying here.", "put off moving.", WRITTEN[1]])
    assert "It's wrong to put off moving." in texts(card)
    assert not any("staying here" in text for text in texts(card))


@pytest.mark.parametrize("suspect", [{"wrong": ("staying",)}, {"doubtful": "staying"}])
def test_a_suspect_option_is_offered_only_its_value(suggest, suspect):
    value = "It is natural to love your garden."
    card = suggest(Framing(FRAMING.options, **suspect), [WRITTEN[0], value])
    assert not any("staying" in text for text in texts(card))
    assert card.principles[card.preselected[1]].text == value
