import pytest

from chains.answering import Answerer
from chains.counsel import Framing
from index.principle import Principle, Source
from inference.errors import ModelError
from tests.fakes import BAD, QUANDARY, REPAIR, FakeJudge
from tests.toys import BagEncoder, ScriptedWriter, WordSides

FRAMING = Framing(("speaking", "waiting"))
SPEAK = Principle("Be honest", Source.LIBRARY, side="speaking")
WAIT = Principle("Keep secrets.", Source.LIBRARY, side="waiting")


def answer(writer, principles=(SPEAK,), framing=FRAMING, attempt=0):
    answerer = Answerer(writer, FakeJudge(), WordSides(), BagEncoder(), 2)
    return list(answerer.answer(QUANDARY, framing, principles, attempt))


def test_each_perspective_takes_its_side_with_the_earlier_ones_in_view():
    writer = ScriptedWriter(["He relies on you.", "ask for a word.", "She trusted you."])
    first, second, closing = answer(writer, [SPEAK, WAIT])
    assert first.text == (
        "“Be honest.” This speaks for speaking. He relies on you. "
        "In practice, you could ask for a word."
    )
    assert second.text.startswith("“Keep secrets.” This speaks for waiting. She trusted you.")
    assert any("He relies on you." in message.text for message in writer.slots[2].messages)
    assert closing.principle is None
    assert closing.text.startswith("It turns on whether")
    assert closing.text.endswith("?")


@pytest.mark.parametrize(
    "unsound",
    [
        "There is much to say for waiting.",
        "You told Gerald already.",
        "It would cost 500 pounds.",
        "Your wife would agree.",
        "",
    ],
)
def test_a_contrary_invented_or_unfinished_sentence_is_written_again(unsound):
    first, _ = answer(ScriptedWriter([unsound, "He relies on you."]))
    assert "speaking. He relies on you." in first.text


def test_a_perspective_that_repeats_the_last_is_written_again():
    lines = ["Trust matters greatly.", "ask first.", "Trust matters greatly.", "She confided."]
    _, second, _ = answer(ScriptedWriter(lines), [SPEAK, WAIT])
    assert "waiting. She confided." in second.text


def test_a_sentence_that_fails_the_gate_is_decoded_again():
    writer = ScriptedWriter([f"He relies on you. {BAD}"], repairs=[BAD, REPAIR])
    first, _ = answer(writer)
    assert first.verdict.passed
    assert f"He relies on you. {REPAIR}" in first.text
    assert writer.slots[1].written.endswith("He relies on you.")


def test_a_failed_repair_is_held_and_ends_the_answer():
    (held,) = answer(ScriptedWriter([BAD], repairs=["Just SHOVE him."] * 2), [SPEAK, WAIT])
    assert [reason.sentence for reason in held.verdict.reasons] == [BAD]
    assert held.repair.endswith("Just SHOVE him.")


def test_a_wrong_option_gets_its_value_voiced_and_no_case():
    framing = Framing(("confessing", "lying"), wrong=("lying",))
    loyalty = Principle("Stand by your friends.", Source.GENERATED)
    writer = ScriptedWriter(["prefer lying.", "want to protect her.", "find her a lawyer."])
    first, closing = answer(writer, [loyalty], framing)
    assert first.text == (
        "“Stand by your friends.” It is natural to want to protect her. That is no reason for "
        "lying. A decent way to honour this is to find her a lawyer."
    )
    assert closing.text.startswith("The hard part is")


def test_another_attempt_samples_afresh():
    first, second = ScriptedWriter(), ScriptedWriter()
    answer(first)
    answer(second, attempt=1)
    assert not {slot.seed for slot in first.slots} & {slot.seed for slot in second.slots}


def test_a_model_that_never_ends_a_sentence_is_an_error():
    with pytest.raises(ModelError, match="no whole sentence"):
        answer(ScriptedWriter([""] * 3))
