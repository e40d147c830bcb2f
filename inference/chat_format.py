"""Formats a conversation in the way that a local model expects."""

import json
import time
from collections.abc import Sequence
from pathlib import Path

from jinja2.ext import Extension, loopcontrols
from jinja2.nodes import Node
from jinja2.parser import Parser
from jinja2.sandbox import ImmutableSandboxedEnvironment
from tokenizers import Tokenizer

from inference.errors import ModelError


class _Generation(Extension):
    """Renders the `generation` block with which some templates mark replies for training."""

    tags = {"generation"}  # noqa: RUF012 - Jinja declares it

    def parse(self, parser: Parser) -> list[Node]:
        next(parser.stream)
        return parser.parse_statements(("name:endgeneration",), drop_needle=True)


class ChatFormat:
    """Applies the model's own chat template and tokenizer.

    It avoids transformers, which takes seconds to import.
    """

    def __init__(self, folder: Path) -> None:
        template = folder / "chat_template.jinja"
        if not template.exists():
            raise ModelError("The model has no chat template. Set QUANDARY_MODEL to a chat model.")
        jinja = ImmutableSandboxedEnvironment(
            trim_blocks=True, lstrip_blocks=True, extensions=[loopcontrols, _Generation]
        )
        config = json.loads((folder / "tokenizer_config.json").read_bytes())
        # Some templates ask for the date, and some turn on the model's thinking mode by default.
        config |= {"strftime_now": time.strftime, "enable_thinking": False}
        self._template = jinja.from_string(template.read_text(encoding="utf-8"), globals=config)
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        added = self._tokenizer.get_added_tokens_decoder().values()
        self._markers = [token.content for token in added if token.special]

    def prompt(self, turns: Sequence[tuple[str, str]], reply: str | None) -> list[int]:
        """Return the tokens of the (role, text) `turns`, then of the start of `reply` if given."""
        messages = [{"role": role, "content": self._inert(text)} for role, text in turns]
        text = self._template.render(messages=messages, add_generation_prompt=reply is not None)
        return self.encode(text + self._inert(reply or ""))

    def encode(self, text: str) -> list[int]:
        tokens: list[int] = self._tokenizer.encode(text, add_special_tokens=False).ids
        return tokens

    def decode(self, tokens: Sequence[int]) -> str:
        text: str = self._tokenizer.decode(list(tokens))
        return text

    def _inert(self, text: str) -> str:
        """Replace the special tokens in `text` with spaces.

        Otherwise a user could type one to end their turn or to start a system turn.
        """
        for marker in self._markers:
            text = text.replace(marker, " ")
        return text
