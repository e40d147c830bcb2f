from chains.counsel import Exchange, Framing, Purpose, Request
from chains.following import follow
from chains.transcript import ROOM
from tests.fakes import BAD, QUANDARY, toy_kit
from tests.toys import ScriptedWriter

FRAMING = Framing(("speaking", "lying"), wrong=("lying",))


def reply(writer, purpose, text="", history=(), quandary=QUANDARY):
    return follow(toy_kit(writer), quandary, FRAMING, history, Request(purpose, text))


def test_a_follow_up_gets_a_reply_and_a_step_that_is_not_the_wrong_option():
    found = reply(
        ScriptedWriter(["he asks, be frank.", "try lying.", "go on lying."]),
        Purpose.FOLLOW_UP,
        "If he asks?",
    )
    assert found.text == "If he asks, be frank."


def test_a_follow_up_scripts_no_denial():
    lines = ["he asks, tell him that you are not the one who knew.", "he asks, be frank."]
    assert reply(ScriptedWriter(lines), Purpose.FOLLOW_UP, "If he asks?").text.startswith(
        "If he asks, be"
    )


def test_their_side_is_in_quotation_marks_and_invents_nobody():
    found = reply(
        ScriptedWriter(["your boss.", "need to plan. Please tell me."]), Purpose.THEIR_SIDE
    )
    assert found.text == "Your boss might say: “I need to plan. Please tell me.”"
    assert reply(ScriptedWriter(["Gerald."]), Purpose.DRAFT).text.startswith(
        "You could say to the other"
    )


def test_a_draft_is_gated():
    writer = ScriptedWriter(["your boss.", f"say this. {BAD}"], repairs=[BAD, BAD])
    assert not reply(writer, Purpose.DRAFT, "speaking").verdict.passed


def test_a_long_thread_keeps_the_quandary_and_its_latest_exchanges():
    history = [Exchange(Request(Purpose.FOLLOW_UP, f"<{n}>"), "word " * 50) for n in range(99)]
    writer, letter = ScriptedWriter(), "Should I speak? " * 750
    reply(writer, Purpose.FOLLOW_UP, "And now?", history, letter)
    seen = "".join(message.text for message in writer.slots[0].messages)
    assert [words in seen for words in (letter, "<98>", "<80>")] == [True, True, False]
    assert len(seen) < ROOM + 200
