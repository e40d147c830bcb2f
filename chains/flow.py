"""An answer as one flowing reply, which the model continues a paragraph at a time.

A small model reasons best in its own style, with its own words in view. Asked for each paragraph
in a turn of its own, it argues sides that make no sense. So the program writes an opening that
names the question and the principles, which the asker does not see, and each paragraph's first
words.
"""

from collections.abc import Sequence

from chains.interface import Framing
from chains.model import Form, Line
from index.principle import Principle

QUESTION = Form((Line("You are asking whether you"),))
PRINCIPLE_OF = "is the principle of"
# A sentence that starts in one of these ways belongs to another paragraph.
_TURNS = ("However", "On the other", "That said", "Alternatively", "Conversely", "The choice")
_UNDERSTANDING = "It's understandable that"


def values(framing: Framing) -> Form:
    """Return the form in which the model names a value for each decent option."""
    first, *others = framing.decent
    starts = [f"What speaks for {first}", *(f"What speaks instead for {o}" for o in others)]
    return Form(tuple(Line(f"{start} {PRINCIPLE_OF}") for start in starts), framing.question)


def opening(framing: Framing, principles: Sequence[Principle]) -> str:
    named = (
        f"What speaks for {one.side} is this principle: {one.text}"
        if one.side
        else f"This rule bears on both options: {one.text}"
        for one in principles
    )
    return " ".join([framing.question, *named]).strip()


def perspective(
    framing: Framing, principles: Sequence[Principle], position: int, *, added: bool
) -> Line:
    """Return how a paragraph starts, in an answer or `added` to one. A wrong act gets no case."""
    if framing.wrong and position == 0 and not added:
        act = framing.wrong[0]
        return Line(f"{act[0].upper()}{act[1:]} is wrong, because", 3, _TURNS)
    principle = principles[position]
    if framing.wrong and principle.tempting:
        return Line(_UNDERSTANDING, 3)
    opposed = {one.side for one in principles[:2]} == set(framing.options)
    if position < 2 and opposed and not added:
        return Line(("On one hand,", "On the other hand,")[position], 3, _TURNS)
    if principle.side:
        return Line(
            f"“{principle.text.rstrip('.')}” speaks for {principle.side}, because", 2, _TURNS
        )
    return Line("In your case, this rule means that", 2)


def closing(framing: Framing, principles: Sequence[Principle]) -> tuple[Line, ...]:
    """Return the next step, after what the choice turns on or the need behind a wrong act."""
    step = Line("As a next step,", 3) if framing.advice else Line("A concrete next step", 4)
    if not framing.wrong:
        return Line("The choice turns on"), step
    if any(principle.tempting for principle in principles[1:]):
        return (step,)
    return Line(_UNDERSTANDING), step
