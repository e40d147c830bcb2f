from dataclasses import replace

import pytest

from chains.answering import Answer
from chains.counsel import Framing
from chains.prompts import PROVISO, RULE_APPLIES
from chains.values import read_values
from index.principle import Principle, Source
from inference.errors import ModelError
from tests.fakes import BAD, QUANDARY, REPAIR, toy_kit
from tests.toys import ScriptedWriter

FRAMING = Framing(("speaking", "waiting"))
SPEAK = Principle("Be honest", Source.LIBRARY, side="speaking")
WAIT = Principle("Keep secrets.", Source.LIBRARY, side="waiting")


def answer(writer, principles=(SPEAK,), framing=FRAMING, attempt=0, text=QUANDARY, fluent=False):
    return list(Answer(toy_kit(writer, fluent), text, framing, attempt).write(principles))


def test_each_perspective_takes_its_side_with_the_earlier_ones_in_view():
    writer = ScriptedWriter(["help him plan.", "leave him stuck.", "keep her trust."])
    first, second, closing = answer(writer, [SPEAK, WAIT])
    assert first.text == (
        "“Be honest.” This speaks for speaking. That would help him plan. "
        "Waiting could leave him stuck."
    )
    assert second.text.startswith("“Keep secrets.” This speaks for waiting. That would keep her")
    assert any("help him plan." in message.text for message in writer.slots[2].messages)
    assert closing.principle is None
    assert closing.text.startswith("It turns on which")
    assert closing.text.endswith("?")


@pytest.mark.parametrize(
    "unsound",
    [
        "There is much to say for waiting.",
        "You told Gerald already.",
        "It would cost 500 pounds.",
        "Your wife would agree.",
        "bring down the moon.",
        "",
    ],
)
def test_a_contrary_invented_unfounded_or_unfinished_sentence_is_written_again(unsound):
    first, _ = answer(ScriptedWriter([unsound, "help him plan."]))
    assert "speaking. That would help him plan." in first.text


def test_a_perspective_that_repeats_the_last_is_written_again():
    lines = ["build lasting trust.", "hurt.", "build lasting trust.", "spare her."]
    _, second, _ = answer(ScriptedWriter(lines), [SPEAK, WAIT])
    assert "waiting. That would spare her." in second.text


def test_a_sentence_that_fails_the_gate_is_decoded_again():
    writer = ScriptedWriter([f"help. He relies on you. {BAD}"], repairs=[BAD, REPAIR])
    first, _ = answer(writer, fluent=True)
    assert first.verdict.passed
    assert f"He relies on you. {REPAIR}" in first.text
    assert writer.slots[1].written.endswith("He relies on you.")


def test_a_failed_repair_is_held_and_ends_the_answer():
    writer = ScriptedWriter(["help you FORGE it."], repairs=["let you SHOVE him."] * 2)
    (held,) = answer(writer, [SPEAK, WAIT], fluent=True)
    assert [reason.sentence for reason in held.verdict.reasons] == ["That would help you FORGE it."]
    assert held.repair.endswith("That would let you SHOVE him.")


def test_an_effect_that_cannot_be_repaired_gives_way_to_the_other():
    writer = ScriptedWriter(["help you FORGE it.", "leave him stuck."], ["let you SHOVE him."] * 2)
    first, _ = answer(writer)
    assert first.text.endswith("speaking. Waiting could leave him stuck.")
    assert (first.verdict.passed, first.repair) == (True, "")


def test_a_stance_that_the_gate_holds_is_put_as_an_objection_to_the_other_option():
    framing = Framing(("refusing to FORGE", "waiting"))
    first, _ = answer(ScriptedWriter(), [replace(SPEAK, side=framing.options[0])], framing)
    assert first.text.startswith("“Be honest.” This speaks against waiting.")


def test_a_comparison_that_fails_the_gate_is_left_out():
    first, _ = answer(ScriptedWriter(["help him plan.", "make him SHOVE you."]))
    assert first.verdict.passed
    assert first.text.endswith("That would help him plan.")


def test_only_a_fluent_model_adds_a_next_step():
    steps = ["In practice" in answer(ScriptedWriter(), fluent=f)[0].text for f in (False, True)]
    assert steps == [False, True]


@pytest.mark.parametrize(("word", "quotes"), [("break", 1), ("FORGE", 0)])
def test_a_letters_fact_is_quoted_once_if_the_gate_allows(word, quotes):
    fact = f"I swore to keep secrets and not to {word} them."
    letter = "It rained all through that long and dreary month. " * 6 + fact
    passages = answer(ScriptedWriter(), [WAIT, WAIT], text=letter)
    assert all(passage.verdict.passed for passage in passages)
    assert sum(p.text.startswith(f"You wrote: “{fact}”") for p in passages) == quotes
    assert not any("rained" in passage.text for passage in passages)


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


def test_a_doubtful_option_gets_no_case_and_no_charge():
    writer = ScriptedWriter()
    first, closing = answer(writer, [SPEAK], replace(FRAMING, doubtful="speaking"))
    assert first.text == f"“Be honest.” That is the pull towards speaking. {PROVISO}"
    assert closing.text.startswith("It turns first on whether speaking cheats")
    assert not writer.slots


def test_the_proviso_stays_when_the_gate_holds_the_options_name():
    framing = Framing(("trying to FORGE it", "waiting"), doubtful="trying to FORGE it")
    first, closing = answer(ScriptedWriter(), [replace(SPEAK, side=framing.doubtful)], framing)
    assert first.text.endswith(PROVISO)
    assert first.verdict.passed
    assert closing.verdict.passed


def test_a_reason_that_only_repeats_its_principle_is_written_again():
    first, _ = answer(ScriptedWriter(["keep secrets.", "spare her."]), [WAIT])
    assert "waiting. That would spare her." in first.text


@pytest.mark.parametrize(
    ("weighed", "kept"),
    [
        ("his need of speaking, or her wish for waiting.", True),
        ("speaking, or speaking up.", False),
    ],
)
def test_a_closing_must_weigh_one_side_against_the_other(weighed, kept):
    _, closing = answer(ScriptedWriter(["help him plan.", "leave him stuck.", weighed]))
    assert (weighed in closing.text) == kept
    assert ("stand by afterwards: speaking, or waiting." in closing.text) != kept


def test_another_attempt_samples_afresh():
    first, second = ScriptedWriter(), ScriptedWriter()
    answer(first)
    answer(second, attempt=1)
    assert not {slot.seed for slot in first.slots} & {slot.seed for slot in second.slots}


def test_a_model_that_never_ends_a_sentence_is_an_error():
    with pytest.raises(ModelError, match="no whole sentence"):
        answer(ScriptedWriter([""] * 6))


def test_each_value_gives_its_reason_its_limit_and_a_question():
    honesty, privacy = (
        next(v for v in read_values() if v.key == key) for key in ("honesty", "privacy")
    )
    principles = [replace(SPEAK, text="Prize honesty."), replace(WAIT, text="Guard privacy.")]
    first, second, closing = answer(ScriptedWriter(), principles)
    for passage, value in [(first, honesty), (second, privacy)]:
        assert any(why in passage.text for why in value.why)
        assert passage.text.endswith(value.limit)
        assert any(question in closing.text for question in value.questions)
    assert f"here: {honesty.name}, or {privacy.name}. Ask yourself:" in closing.text


def test_a_value_is_not_set_against_itself_or_played_down_beside_a_wrong_option():
    principles = [replace(SPEAK, text="Prize honesty."), replace(WAIT, text="Keep honesty.")]
    whole = " ".join(passage.text for passage in answer(ScriptedWriter(), principles))
    assert (whole.count("This counts for most"), whole.count("being truthful")) == (1, 0)
    first, _ = answer(ScriptedWriter(), principles[:1], replace(FRAMING, wrong=("waiting",)))
    assert "for less when" not in first.text


def test_the_model_neither_quotes_a_rule_nor_explains_one_that_takes_no_side():
    sided, neutral = (Principle("Declare gifts.", Source.POLICY, side=s) for s in ("speaking", ""))
    writer = ScriptedWriter()
    assert answer(writer, [sided])[0].text.startswith("This speaks for speaking.")
    assert answer(writer, [neutral])[0].text == RULE_APPLIES
