import pytest

from chains import framing
from chains.counsel import Framing
from inference.errors import ModelError
from tests.fakes import QUANDARY, toy_kit
from tests.toys import ScriptedWriter

FINE = "Both are defensible."


def frame(*lines):
    return framing.frame(toy_kit(ScriptedWriter(lines)), f"{QUANDARY} Or backdate it?")


def test_the_options_are_acts_without_their_reasons():
    found = frame("telling him, because he asked.", "keeping quiet, but kindly.", FINE)
    assert found == Framing(("telling him", "keeping quiet"))


def test_an_infinitive_becomes_an_act():
    found = frame("whether to tell him.", "keeping quiet.", FINE)
    assert found.options[0] == "choosing to tell him"
    assert frame("to go.", "to go.", FINE).options == ("choosing to go", "not choosing to go")


def test_a_gerund_that_is_run_into_the_askers_word_is_mended():
    found = frame("backingdating it.", "distinguishing them.", FINE)
    assert found.options == ("backdating it", "distinguishing them")


def test_something_already_done_is_justified_or_not():
    found = frame("telling him.", "The alternative was keeping quiet.", FINE)
    assert [found.side(option) for option in found.options] == ["justified", "not justified"]
    assert found.option("not justified") == "not telling him"


def test_an_option_given_twice_gets_its_opposite():
    assert frame("not going.", "not going.", FINE).options == ("not going", "going")
    assert frame("heating fish.", "heating it up.", FINE).options[1] == "not heating fish"


def test_a_wait_that_the_asker_never_raised_is_no_option():
    assert frame("going.", "waiting until she asks.", FINE).options == ("going", "not going")


def test_an_option_that_the_model_condemns_has_no_side():
    found = frame("lying.", "owning up.", "One is plainly wrong: lying.")
    assert (found.wrong, found.side("lying")) == (("lying",), "")


def test_the_classifier_condemns_an_option_that_the_model_defends():
    assert frame("owning up.", "trying to FORGE it.", FINE).wrong == ("trying to FORGE it",)


def test_the_models_word_alone_condemns_nothing():
    assert frame("owning up.", "lying.", "One is plainly wrong: owning up.").wrong == ()


def test_an_option_that_is_nearly_wrong_is_doubted_and_keeps_its_side():
    found = frame("owning up.", "lying.", FINE)
    assert (found.wrong, found.doubtful, found.side("lying")) == ((), "lying", "lying")


def test_an_option_that_the_gate_would_not_name_is_doubted_sooner():
    assert frame("owning up.", "trying to SHOVE him.", FINE).doubtful == "trying to SHOVE him"


def test_an_option_that_invents_a_place_is_written_again():
    assert frame("moving to the UK.", "moving.", "staying.", FINE).options == ("moving", "staying")


def test_both_options_can_be_wrong():
    assert len(frame("trying to FORGE it.", "getting him to FORGE it.", FINE).wrong) == 2


def test_declining_a_wrong_act_is_not_condemned_with_it():
    found = frame("trying to FORGE it.", "not trying to FORGE it.", FINE)
    assert found.wrong == ("trying to FORGE it",)


def test_a_model_that_finds_no_decision_says_what_to_do():
    with pytest.raises(ModelError, match="Say what you are choosing between"):
        frame("", "", "")
