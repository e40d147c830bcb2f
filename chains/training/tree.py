"""Conversations that start alike, laid end to end so that the start is read once."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import torch
from langchain_core.messages import BaseMessage, convert_to_openai_messages

from chains import prompts

FINDING = 8.0  # the weight of a token that says whether an option is wrong, or which


@dataclass
class Tree:
    tokenizer: Any
    tokens: list[int] = field(default_factory=list)
    paths: list[list[int]] = field(default_factory=list)  # each token's way from the root
    weights: dict[int, float] = field(default_factory=dict)  # of the tokens to learn
    children: dict[tuple[int, int], int] = field(default_factory=dict)

    def add(self, messages: list[BaseMessage], *, prose: bool = True) -> None:
        """Without `prose`, only the finding is learnt."""
        turns = convert_to_openai_messages(messages)
        replies = {
            position
            for at, turn in enumerate(turns)
            if turn["role"] == "assistant"
            for position in range(
                len(self._encode(turns[:at], reply=True)), len(self._encode(turns[: at + 1])) - 1
            )
        }
        tokens, path = self._encode(turns)[:-1], list[int]()
        for position, token in enumerate(tokens):
            node = self.children.setdefault((path[-1] if path else -1, token), len(self.tokens))
            path = [*path, node]
            if node == len(self.tokens):
                self.tokens.append(token)
                self.paths.append(path)
                if position in replies and (weight := self._weight(tokens, position) or prose):
                    self.weights[node] = float(weight)

    def loss(self, model: Any) -> torch.Tensor:
        tokens, weights = torch.tensor(self.tokens), torch.tensor(list(self.weights.values()))
        visible = torch.zeros(len(tokens), len(tokens), dtype=torch.bool)
        for node, path in enumerate(self.paths):
            visible[node, path] = True
        logits = model(
            tokens[None],
            attention_mask=visible[None, None],
            position_ids=visible.sum(1)[None] - 1,
            logits_to_keep=torch.tensor([self.paths[node][-2] for node in self.weights]),
            use_cache=False,
        ).logits[0]
        wanted = tokens[list(self.weights)]
        losses = torch.nn.functional.cross_entropy(logits, wanted, reduction="none")
        return losses @ weights / weights.sum()

    def _weight(self, tokens: Sequence[int], position: int) -> float:
        before: str = self.tokenizer.decode(tokens[position - 5 : position])
        after: str = self.tokenizer.decode(tokens[position : position + 6]).lstrip()
        starts = after.startswith((prompts.DEFENSIBLE, prompts.CONDEMNED))
        return FINDING * (starts or before.endswith(prompts.CONDEMNED))

    def _encode(self, turns: list[dict[str, Any]], *, reply: bool = False) -> list[int]:
        found = self.tokenizer.apply_chat_template(turns, add_generation_prompt=reply)
        return list(found["input_ids"])
