import json
from dataclasses import replace

import pytest

from chains.interface import Framing
from index.manager import IndexManager
from index.principle import Source
from index.ranking import Ranker
from tests.fakes import NOTE, toy_adviser
from tests.toys import BagEncoder, IndifferentScorer, ScriptedChat

QUANDARY = "My honeybees keep stinging walkers. Moving or staying?"
FRAMING = Framing(("moving", "staying"))
WRITTEN = "It is the principle of thinking of moving.\nIt is the principle of remaining at home."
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
    manager = IndexManager(folder / "index.sqlite", folder, "bag", BagEncoder)
    manager.build([folder / "rules.jsonl"], only=False)
    ranker = Ranker(manager.current, BagEncoder(), IndifferentScorer())

    def card(framing=FRAMING, exclude=(), written=WRITTEN):
        adviser = toy_adviser(ScriptedChat(replies=[written]), ranker=ranker)
        return adviser.suggest(QUANDARY, framing, exclude)

    return card


def test_the_notes_principles_lead_and_a_found_rule_has_a_place(suggest):
    card = suggest(replace(FRAMING, note=NOTE))
    assert [card.principles[n].text for n in card.preselected] == [
        o.principle for o in NOTE.options
    ]
    assert Source.LIST in {principle.source for principle in card.principles}


def test_every_row_has_a_side_and_the_preselected_ones_disagree(suggest):
    card = suggest()
    assert all(principle.side in FRAMING.options for principle in card.principles)
    assert {card.principles[n].side for n in card.preselected} == set(FRAMING.options)


def test_rules_that_are_held_trivial_alike_or_on_no_side_are_left_out(suggest):
    shown = {principle.text for principle in suggest().principles}
    assert len(shown & set(RULES[:2])) == 1
    assert shown.isdisjoint(RULES[3:])


def test_a_second_card_repeats_nothing_and_the_model_fills_an_empty_side(suggest):
    framing = replace(FRAMING, note=NOTE)
    first = [principle.text for principle in suggest(framing).principles]
    second = suggest(framing, exclude=first).principles
    assert {p.text for p in second}.isdisjoint(first)
    assert {p.side for p in second if p.source is Source.GENERATED} == set(FRAMING.options)


def test_a_value_that_the_library_has_is_offered_in_its_words(suggest):
    card = suggest(written="It is the principle of integrity, which matters.\nBeekeeping lore.")
    library, named = (card.principles[n] for n in card.preselected)
    assert (library.source, library.side) == (Source.LIBRARY, "moving")
    assert (named.text, named.source, named.side) == (
        "Beekeeping lore.",
        Source.GENERATED,
        "staying",
    )


def test_no_principle_favours_a_wrong_option(suggest):
    card = suggest(replace(FRAMING, wrong=("staying",)))
    assert {principle.side for principle in card.principles} == {"moving"}
    assert not any(word in p.text for p in card.principles for word in ("staying", "remaining"))
