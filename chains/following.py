"""What comes after an answer: a reply to a follow-up, the other person's side, or a draft."""

from collections.abc import Sequence

from chains import prompts
from chains.checks import Checks
from chains.counsel import Exchange, Framing, Passage, Purpose, Request
from chains.draft import Draft
from chains.framing import phrase
from chains.kit import Kit
from chains.transcript import conversation, recap
from chains.writer import Slot


def follow(
    kit: Kit, quandary: str, framing: Framing, history: Sequence[Exchange], request: Request
) -> Passage:
    asked = prompts.request(framing, request)
    turns = [*recap(framing, history, len(quandary) + len(asked)), ("human", asked)]
    checks = Checks(kit, framing, quandary, " ".join([quandary, *(text for _, text in turns)]))
    messages = conversation(quandary, turns)
    draft = Draft(kit.writer, kit.judge, request.context(quandary), messages, request.attempt)
    if request.purpose is Purpose.FOLLOW_UP:
        draft.add(prompts.REPLIES, checks.of("", None), 3 if kit.fluent else 1)
        draft.add((prompts.STEP,), checks.of(prompts.STEP, None), optional=True)
        return draft.passage(None)
    who = phrase(
        "".join(kit.writer.write(Slot(messages, (prompts.WHO,)))).removeprefix(prompts.WHO)
    )
    who = who if who and checks.grounded(f"to {who}") else prompts.SOMEONE
    draft.unshown = f"{prompts.WHO} {who}."
    draft.before, draft.after = prompts.speech(request.purpose, who), "”"
    if request.purpose is Purpose.THEIR_SIDE:
        draft.add(("I",), checks.grounded, 3 if kit.fluent else 2)
    else:
        draft.add(("I",), checks.of("", None), 4 if kit.fluent else 3)
    return draft.passage(None)
