"""What comes after an answer: a reply to a follow-up, the other person's side, or a draft."""

import re
from collections.abc import Sequence

from chains import prompts
from chains.checks import Checks
from chains.counsel import Exchange, Framing, Passage, Purpose, Request
from chains.draft import Draft, Need
from chains.framing import phrase
from chains.kit import Kit
from chains.transcript import conversation, recap
from chains.writer import Slot

_SPEECHES = (Purpose.THEIR_SIDE, Purpose.DRAFT)
# The gate lets a small lie pass. The bot should still not script one.
_DENIAL = re.compile(
    r"\b(?:pretend|deny|not sure who|the other person is"  # the last is another prompt's opening
    r"|(?:tell|say)\b[^.]{0,30}\b(?:you|it) (?:are|were|was|did|do|had|have)(?:n't| no| never))"
)


def follow(
    kit: Kit, quandary: str, framing: Framing, history: Sequence[Exchange], request: Request
) -> Passage:
    asked = prompts.request(framing, request)
    if not kit.fluent:  # it would mix up the voices
        history = [past for past in history if past.request.purpose not in _SPEECHES]
    turns = [*recap(framing, history, len(quandary) + len(asked)), ("human", asked)]
    checks = Checks(kit, framing, quandary, " ".join([quandary, *(text for _, text in turns)]))
    messages = conversation(quandary, turns)
    draft = Draft(kit.writer, kit.judge, request.context(quandary), messages, request.attempt)

    def honest(sentence: str) -> bool:
        return not _DENIAL.search(sentence) and checks.of("", None)(sentence)

    if request.purpose is Purpose.FOLLOW_UP:
        checks.remember(
            [past.reply for past in history if past.request.purpose is request.purpose][-2:]
        )
        draft.add(prompts.REPLIES, honest, 3 if kit.fluent else 1, Need.WANTED)
        draft.add((prompts.STEP,), honest, need=Need.WANTED if draft.written else Need.ESSENTIAL)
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
        draft.add(("I",), honest, 4 if kit.fluent else 3)
    return draft.passage(None)
