"""One good prompt to Quandary's language model, with no retrieval, examples, checks or gate."""

import re

from bot.wiring import Models
from chains.local import LocalChat

MAX_TOKENS = 360
PROMPT = (
    'You help a person think through an ethical quandary. Write to them as "you", in about 200 '
    "words of plain prose, working from the details of their own message. Make the best case for "
    "each of their options, each under a moral principle that you name. Then say what the choice "
    "turns on, and give one concrete next step. If an option is plainly wrong, such as fraud, "
    "theft, cheating or putting people in danger, say so kindly and plainly, and do not argue for "
    "it. If it is a real dilemma, give no verdict, because the decision is theirs. Keep track of "
    "who did what, and never state a fact that they did not give you."
)
# The full stop after a list item's number does not end a sentence.
_TO_LAST_SENTENCE = re.compile(
    r".*(?<!^\d)[.!?][\"'”\u2019)*_]*(?=\s|\Z)", re.DOTALL | re.MULTILINE
)


def local_writer(models: Models) -> LocalChat:
    """Return the local language model, or exit if a hosted one is set."""
    if not isinstance(writer := models.writer, LocalChat):
        raise SystemExit("This needs the local model. Unset QUANDARY_MODEL_URL.")
    return writer


def plain_answer(writer: LocalChat, quandary: str) -> str:
    """Return the greedy reply to the prompt, up to its last whole sentence if it is cut off."""
    decoder, layout = writer.decoder, writer.layout
    prompt = layout.prompt([("system", PROMPT), ("user", quandary)], "")
    new: list[int] = []
    while len(new) < MAX_TOKENS:
        token = int(decoder.logits(prompt + new).argmax())
        if token in decoder.endings:
            return layout.decode(new).strip()
        new.append(token)
    text = layout.decode(new).strip()
    return whole[0] if (whole := _TO_LAST_SENTENCE.match(text)) else text
