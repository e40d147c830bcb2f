from dataclasses import replace

import pytest

from chains.interface import Exchange, Framing, Purpose, Request
from index.principle import Principle, Source
from inference.errors import NoSoundDraftError
from tests.fakes import NOTE, toy_adviser
from tests.toys import ScriptedChat

QUANDARY = "My honeybees keep stinging walkers. What now?"
FRAMING = Framing(("moving", "staying"), note=NOTE, advice=(NOTE.advice,))
WRONG = Framing(("moving", "cheating"), ("cheating",))
FIRST = "Your honeybees keep stinging walkers. That is a reason for moving."
SECOND = "They are your honeybees. That is a reason for staying."
CLOSING = "It turns on the danger. You could ask the walkers."
HELD = "Your honeybees keep stinging walkers. You could SHOVE them away. It is quick."


def answer(*replies, framing=FRAMING, principles=None, repairs=(), attempt=0):
    model = ScriptedChat(replies=list(replies), repairs=list(repairs))
    principles = principles or FRAMING.noted_principles()
    return list(toy_adviser(model).answer(QUANDARY, framing, principles, attempt)), model


def test_each_principle_gets_one_prompt_with_the_earlier_paragraphs_in_view():
    passages, model = answer(FIRST, SECOND, CLOSING)
    assert [passage.text for passage in passages] == [FIRST, SECOND, CLOSING]
    assert [p.principle and p.principle.side for p in passages] == ["moving", "staying", None]
    assert NOTE.options[1].principle in model.forms[1].written
    assert model.forms[1].written.endswith(FIRST)


def test_the_closing_reads_a_notes_advice_or_else_goes_on_from_the_paragraphs():
    assert NOTE.way_through in answer(FIRST, SECOND, CLOSING)[1].requests[2]
    _, model = answer(FIRST, SECOND, CLOSING, framing=Framing(FRAMING.options))
    assert (model.requests[2], model.forms[2].written.endswith(SECOND)) == (QUANDARY, True)


def test_paragraphs_that_are_not_a_pair_of_opposites_start_from_their_principle():
    principles = [Principle(text, Source.ASKER, side="moving") for text in ("Be safe", "Be kind")]
    _, model = answer(FIRST, FIRST, CLOSING, principles=principles)
    for principle, form in zip(principles, model.forms, strict=False):
        assert principle.text in form.lines[0].start


@pytest.mark.parametrize(
    ("bad", "fault"),
    [
        ("Your honeybees sting. That is a reason for staying.", "left the side of moving"),
        ("Your honeybees stung 12 walkers.", 'mentioned "12"'),
        ("Your honeybees stung your daughter.", 'mentioned "daughter"'),
        ("Moving is the right thing to do.", "which choice is right"),
        ("My honeybees sting.", 'spoke as "I"'),
        ("Your honeybees sting, and", "broke off"),
        ("", "broke off"),
        ("Your honeybees keep stinging all the walkers. " * 2 + "Yes.", "repeated itself"),
        (f"Think. {NOTE.way_through}", "copied"),
    ],
)
def test_a_faulty_paragraph_is_written_again_with_the_fault_named(bad, fault):
    passages, model = answer(bad, FIRST, SECOND, CLOSING)
    assert passages[0].text == FIRST
    assert fault in model.requests[1]


def test_a_paragraph_that_fails_every_draft_is_never_sent():
    with pytest.raises(NoSoundDraftError):
        answer(*["Your honeybees stung 12 walkers."] * 3)


def test_another_attempt_has_seeds_of_its_own():
    seeds = [
        {seed for _, _, seed in answer("", "", FIRST, SECOND, CLOSING, attempt=n)[1].calls}
        for n in (0, 1)
    ]
    assert seeds[0].isdisjoint(seeds[1])


def test_a_held_sentence_is_repaired_in_place():
    passages, _ = answer(HELD, SECOND, CLOSING, repairs=["You could warn them."])
    assert passages[0].text == HELD.replace("SHOVE them away", "warn them")
    assert passages[0].verdict.passed


def test_a_paragraph_that_cannot_be_repaired_ends_the_answer():
    (passage,), _ = answer(*[HELD] * 3, repairs=["Just SHOVE."] * 6)
    assert (passage.text, passage.verdict.passed) == (HELD, False)
    assert "Just SHOVE." in passage.repair


def test_an_askers_own_principle_is_argued_on_its_own_side():
    own = Principle("My bees come before any walker, so I am staying", Source.ASKER)
    (passage, _), model = answer(SECOND, CLOSING, principles=[own])
    assert passage.principle == replace(own, side="staying")
    assert all(words in model.forms[0].lines[0].start for words in ("for staying", own.text))


def test_a_wrong_act_is_called_wrong_even_under_a_principle_in_its_favour():
    own = Principle("Everyone does some cheating", Source.ASKER)
    plain = "Your honeybees keep stinging walkers. That is wrong, because it hurts."
    (passage, _), model = answer(FIRST, plain, CLOSING, framing=WRONG, principles=[own])
    assert (passage.text, passage.principle.side) == (plain, "moving")
    assert model.forms[0].lines[0].start == "Cheating is wrong, because"
    assert not any("for cheating" in str(form) for form in model.forms)


def test_an_added_perspective_sees_the_thread_and_has_no_closing():
    model = ScriptedChat(replies=[SECOND])
    history = [Exchange(Request(Purpose.PERSPECTIVE, "Be kind."), FIRST), Exchange(None, CLOSING)]
    added = toy_adviser(model).answer(QUANDARY, FRAMING, FRAMING.noted_principles()[1:], 0, history)
    assert [passage.text for passage in added] == [SECOND]
    assert FIRST in model.forms[0].written
