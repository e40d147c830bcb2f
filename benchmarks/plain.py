"""Quandary's language model and its system prompt alone, with no retrieval, checks or gate."""

import re

from bot.models import Models
from chains.local import LocalChat
from chains.prompts import WRITER

MAX_TOKENS = 360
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
    prompt = layout.prompt([("system", WRITER), ("user", quandary)], "")
    new: list[int] = []
    while len(new) < MAX_TOKENS:
        token = int(decoder.logits(prompt + new).argmax())
        if token in decoder.endings:
            return layout.decode(new).strip()
        new.append(token)
    text = layout.decode(new).strip()
    return whole[0] if (whole := _TO_LAST_SENTENCE.match(text)) else text
