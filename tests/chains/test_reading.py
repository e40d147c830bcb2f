from dataclasses import replace

import pytest

from chains.counsel import Exchange, Framing, Purpose, Request
from inference.errors import ModelError
from tests.fakes import NOTE, toy_adviser
from tests.toys import FixedCasebook, ScriptedChat

QUANDARY = "My honeybees keep stinging walkers. What now?"
WRONG_NOTE = replace(
    NOTE, options=(NOTE.options[0], replace(NOTE.options[1], text="cheating", wrong=True))
)


def frame(*replies, casebook=None, yes=0.5):
    return toy_adviser(ScriptedChat(replies=list(replies), yes=yes), casebook).frame(QUANDARY)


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
    assert frame(*["A: moving\nB: choosing to SHOVE"] * 3).options == ("moving", "not moving")


def test_a_wrong_option_goes_second():
    framing = frame("A: cheating\nB: moving")
    assert (framing.options, framing.wrong) == (("moving", "cheating"), ("cheating",))


@pytest.mark.parametrize(
    ("yes", "note", "wrong"), [(0.02, NOTE, False), (0.98, NOTE, True), (0.5, WRONG_NOTE, True)]
)
def test_the_model_and_the_casebook_decide_a_close_call(yes, note, wrong):
    framing = frame("A: lying\nB: moving", casebook=FixedCasebook(note), yes=yes)
    assert bool(framing.wrong) == wrong


def test_a_note_that_fits_puts_the_options_in_its_order():
    framing = frame("A: staying\nB: moving", casebook=FixedCasebook(NOTE))
    assert (framing.note, framing.options) == (NOTE, ("moving", "staying"))


@pytest.mark.parametrize(
    ("reply", "casebook"),
    [
        ("A: moving\nB: staying", FixedCasebook(NOTE, likeness=0.1)),
        ("A: fencing\nB: moving", FixedCasebook(replace(NOTE, options=NOTE.options[:1] * 2))),
        ("A: moving\nB: cheating", FixedCasebook(NOTE)),
    ],
)
def test_a_note_that_is_far_or_on_the_wrong_side_or_misses_a_wrong_is_left(reply, casebook):
    assert frame(reply, casebook=casebook).note is None


def test_the_open_options_follow_a_new_fact_and_leave_out_a_wrong_one():
    model = ScriptedChat(replies=["A: cheating the walkers\nB: fencing the new site"])
    adviser, framing = toy_adviser(model), Framing(("moving", "staying"))
    assert adviser.open_options(QUANDARY, framing, []) == ["moving", "staying"]
    history = [Exchange(Request(Purpose.FOLLOW_UP, "I have moved them."), "Good.")]
    assert adviser.open_options(QUANDARY, framing, history) == ["fencing the new site"]
    assert "I have moved them." in str(model.calls[0][0])
