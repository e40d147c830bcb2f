"""How a local model expects a conversation to be laid out."""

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
    """The model's own chat template, without the seconds that importing transformers takes."""

    def __init__(self, folder: Path) -> None:
        template = folder / "chat_template.jinja"
        if not template.exists():
            raise ModelError("The model has no chat template. Set QUANDARY_MODEL to a chat model.")
        jinja = ImmutableSandboxedEnvironment(
            trim_blocks=True, lstrip_blocks=True, extensions=[loopcontrols, _Generation]
        )
        config = json.loads((folder / "tokenizer_config.json").read_bytes())
        # Some templates ask for the date, and some let the model think aloud unless told not to.
        config |= {"strftime_now": time.strftime, "enable_thinking": False}
        self._template = jinja.from_string(template.read_text(encoding="utf-8"), globals=config)
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        added = self._tokenizer.get_added_tokens_decoder().values()
        self._markers = [token.content for token in added if token.special]

    def prompt(self, turns: Sequence[tuple[str, str]], reply: str | None) -> list[int]:
        """The tokens of (role, text) `turns`, then of the start of a `reply` if there is one."""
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
        """Nobody may end their turn, or start the system's, by typing a marker."""
        for marker in self._markers:
            text = text.replace(marker, " ")
        return text
