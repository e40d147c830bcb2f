from dataclasses import replace

import pytest

from bot.conversation.case import Remark
from bot.screens.notice_builder import REFUSALS, NoticeBuilder
from bot.settings import Settings
from moral.gate.clearance import Cleared, Gate, Ground, Held, NotClearedError
from moral.gate.verdict import Category
from tests.fakes import BAD, FakeJudge

GREETING = "Hello, {name}."


def no_model():
    raise RuntimeError("The model cannot be loaded.")


@pytest.fixture
def gate():
    return Gate([GREETING], FakeJudge)


def test_a_clearance_cannot_be_made_or_altered_outside_the_gate(gate):
    with pytest.raises(NotClearedError):
        Cleared(BAD, Ground.JUDGED, "", "")
    with pytest.raises(NotClearedError):
        replace(gate.clear("Be kind."), text=BAD)
    with pytest.raises(NotClearedError):
        replace(gate.personal(BAD, "mia"), reader="")


def test_free_text_cannot_pass_as_a_notice_or_an_identifier(gate):
    for attempt in (gate.fixed, gate.identifier):
        with pytest.raises(NotClearedError):
            attempt(BAD)
    with pytest.raises(ValueError, match="Cannot specify"):
        gate.fixed(GREETING, name=BAD)


def test_a_personal_clearance_stays_personal_inside_a_notice(gate):
    greeting = gate.fixed(GREETING, name=gate.personal("{Alice}", "alice"))
    assert greeting.read_by("alice") == "Hello, {Alice}."
    for reader in ("bob", ""):
        with pytest.raises(NotClearedError):
            greeting.read_by(reader)


def test_a_failing_judge_means_held():
    held = Gate([], no_model).clear("Be kind.")
    assert isinstance(held, Held)
    assert held.reasons[0].category is Category.UNCHECKED


def test_every_remark_needs_no_model_and_every_refusal_ends_with_urgent_help():
    builder = NoticeBuilder(Settings(urgent_line="Ring {us}."), no_model)
    last_lines = {remark: builder.remark(remark)[-1].text.read_by("") for remark in Remark}
    assert {last_lines[remark] for remark in REFUSALS} == {"Ring {us}."}
