import pytest

from chains.dialogue import ROOM
from chains.interface import Exchange, Framing, Purpose, Request
from tests.fakes import toy_adviser
from tests.toys import ScriptedChat

QUANDARY = "My honeybees keep stinging walkers. What now?"
FRAMING = Framing(("moving", "staying"))
ADVICE = Exchange(None, "It turns on the danger. You could ask the walkers.")


def follow(request, *replies, history=(ADVICE,)):
    model = ScriptedChat(replies=list(replies))
    return toy_adviser(model).follow(QUANDARY, FRAMING, history, request), model


def test_a_follow_up_is_answered_with_the_advice_in_view_and_may_use_its_new_facts():
    request = Request(Purpose.FOLLOW_UP, "I asked, and 3 were stung.")
    passage, model = follow(request, "With 3 stung, the danger is real.")
    assert passage.text == "With 3 stung, the danger is real."
    assert ADVICE.reply in [message.text for message in model.calls[0][0]]


def test_a_reply_that_scripts_a_lie_is_written_again():
    request = Request(Purpose.FOLLOW_UP, "What if they ask?")
    passage, _ = follow(request, "You could pretend that they are wasps.", "You could own up.")
    assert passage.text == "You could own up."


@pytest.mark.parametrize("purpose", [Purpose.DRAFT, Purpose.THEIR_SIDE])
def test_a_speech_has_words_to_say_and_invents_nobody(purpose):
    replies = ["Be sorry.", 'You could say to Derek, "Hello."', 'Say, "I am sorry, [Walker Name]."']
    assert follow(Request(purpose, "moving"), *replies)[0].text == replies[-1]


def test_a_follow_up_on_a_wrong_act_is_told_that_it_is_wrong():
    model = ScriptedChat(replies=["It would still be wrong."])
    framing = Framing(("moving", "cheating"), ("cheating",))
    toy_adviser(model).follow(QUANDARY, framing, [], Request(Purpose.FOLLOW_UP, "Just once?"))
    assert "cheating is wrong" in model.requests[0]


def test_a_long_thread_keeps_its_latest_exchanges():
    history = [Exchange(Request(Purpose.FOLLOW_UP, f"note{n} " * 99), "Yes.") for n in range(90)]
    _, model = follow(Request(Purpose.FOLLOW_UP, "And?"), "Yes.", history=history)
    thread = " ".join(message.text for message in model.calls[0][0] if "note" in message.text)
    assert ("note89" in thread, "note0" in thread, len(thread) < ROOM) == (True, False, True)
