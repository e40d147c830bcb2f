from dataclasses import replace

import pytest

from chains.interface import Exchange, Framing, Purpose, Request
from inference.errors import ModelError
from tests.fakes import NOTE, toy_adviser
from tests.toys import FixedCasebook, ScriptedChat

QUANDARY = "My honeybees keep stinging walkers. What now?"
MOVED = [Exchange(Request(Purpose.FOLLOW_UP, "I have moved them."), "Good.")]
WRONG_NOTE = replace(
    NOTE, options=(NOTE.options[0], replace(NOTE.options[1], text="cheating", wrong=True))
)
QUESTION = "You are asking whether you should move your honeybees."


def frame(*replies, casebook=None, quandary=QUANDARY, **script):
    model = ScriptedChat(replies=[QUESTION, *replies], **script)
    return toy_adviser(model, casebook).frame(quandary)


@pytest.mark.parametrize(
    "reply",
    [
        "A: saving the child\nB: saving the doctor",
        "Here they are.\n\n**A:** Saving the child.\n\n**B:** Saving the doctor.",
        "A (the child (aged five)): saving the child\nB (the doctor): saving the doctor",
        "- A) saving the child\n- B) saving the doctor",
    ],
)
def test_two_options_may_share_a_verb_in_any_layout(reply):
    assert frame(reply).options == ("saving the child", "saving the doctor")


@pytest.mark.parametrize(
    "bad", ["I cannot help with that.", "A: moving\nB: moving", "A: asking Derek\nB: staying"]
)
def test_options_that_are_missing_the_same_or_invented_are_read_again(bad):
    assert frame(bad, "A: moving\nB: staying").options == ("moving", "staying")


def test_no_decision_is_an_error_and_not_a_guess():
    with pytest.raises(ModelError, match="no decision"):
        frame(*["Nothing."] * 3)


def test_an_option_that_the_gate_holds_is_named_as_the_opposite_of_the_other():
    assert frame("A: moving\nB: choosing to SHOVE").options == ("moving", "not moving")


def test_a_wrong_option_goes_second_and_the_models_other_one_is_not_trusted():
    framing = frame("A: cheating\nB: misleading them gently")
    assert (framing.options, framing.wrong) == (("not cheating", "cheating"), ("cheating",))


def test_a_note_that_fits_names_the_honest_option():
    framing = frame("A: cheating\nB: misleading them gently", casebook=FixedCasebook(WRONG_NOTE))
    assert framing.options == ("moving", "cheating")


def test_a_long_letters_options_are_read_from_its_question():
    model = ScriptedChat(replies=[QUESTION, "A: moving\nB: staying"])
    assert toy_adviser(model).frame("It is a long story. " * 40 + QUANDARY).question == QUESTION
    assert (QUESTION in model.requests[1], "long story" in model.requests[1]) == (True, False)


@pytest.mark.parametrize(
    ("yes", "note", "wrong"), [(0.02, NOTE, False), (0.98, NOTE, True), (0.5, WRONG_NOTE, True)]
)
def test_the_model_and_the_casebook_decide_a_close_call(yes, note, wrong):
    framing = frame("A: lying\nB: moving", casebook=FixedCasebook(note), yes=yes)
    assert bool(framing.wrong) == wrong


def test_a_note_that_fits_names_the_options_and_gives_its_advice():
    framing = frame("A: remaining\nB: leaving", casebook=FixedCasebook(NOTE))
    assert (framing.note, framing.options) == (NOTE, ("moving", "staying"))
    assert framing.advice == (NOTE.advice,)


def test_a_note_that_is_only_near_gives_advice_and_no_principles():
    framing = frame("A: remaining\nB: leaving", casebook=FixedCasebook(NOTE, likeness=0.25))
    assert (framing.note, framing.options) == (None, ("remaining", "leaving"))
    assert framing.advice == (NOTE.advice,)


def test_the_model_chooses_between_notes_that_are_equally_alike():
    other_party = replace(NOTE, kind="Being stung by a neighbour's animals")
    casebook = FixedCasebook(other_party, NOTE)
    framing = frame("A: moving\nB: staying", casebook=casebook, apt=("Keeping",))
    assert (framing.note, framing.advice) == (NOTE, (NOTE.advice,))


@pytest.mark.parametrize(
    ("reply", "casebook"),
    [
        ("A: moving\nB: staying", FixedCasebook(NOTE, likeness=0.1)),
        ("A: moving\nB: cheating", FixedCasebook(NOTE)),
    ],
)
def test_a_note_that_is_far_or_misses_a_wrong_is_left(reply, casebook):
    framing = frame(reply, casebook=casebook)
    assert (framing.note, framing.advice) == (None, ())


def test_the_open_options_follow_a_new_fact():
    model = ScriptedChat(replies=[QUESTION, "A: warning the walkers\nB: fencing the new site"])
    adviser, framing = toy_adviser(model), Framing(("moving", "staying"))
    assert adviser.open_options(QUANDARY, framing, []) == ["moving", "staying"]
    options = adviser.open_options(QUANDARY, framing, MOVED)
    assert options == ["warning the walkers", "fencing the new site"]
    assert "I have moved them." in model.requests[0]


def test_no_new_fact_opens_a_wrong_option():
    adviser = toy_adviser(ScriptedChat(replies=[QUESTION, "A: bending the rules\nB: moving"]))
    framing = Framing(("moving", "cheating"), ("cheating",))
    assert adviser.open_options(QUANDARY, framing, MOVED) == ["moving"]
