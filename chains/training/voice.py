"""Fit the language model's adapter to the worked cases: `python -m chains.training.voice DATA`.

The first round teaches answers. The second adds framing and what follows an answer.
"""

import argparse
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Any

import torch
from langchain_core.messages import BaseMessage, convert_to_openai_messages
from peft import LoraConfig, inject_adapter_in_model
from peft.tuners.lora import LoraLayer
from safetensors.torch import load_file, save_file
from tqdm import tqdm
from transformers import AutoModelForCausalLM, AutoTokenizer, get_scheduler

from chains.training.balance import balance
from chains.training.frozen import speed_up
from chains.training.rows import dilemma_rows, folder_rows, with_quandaries, worked_rows
from chains.weights import VOICE, VOICE_BASE
from chains.worked import Worked, preamble

RANK = 3
SCALE = 6
LAYERS = range(12, 24)


@dataclass
class Tree:
    """Conversations that start alike, laid end to end so that the start is read once."""

    tokens: list[int] = field(default_factory=list)
    paths: list[list[int]] = field(default_factory=list)  # each token's way from the root
    replies: list[int] = field(default_factory=list)  # the tokens to learn
    children: dict[tuple[int, int], int] = field(default_factory=dict)

    def add(self, tokens: Sequence[int], replies: set[int]) -> None:
        path: list[int] = []
        for position, token in enumerate(tokens):
            node = self.children.setdefault((path[-1] if path else -1, token), len(self.tokens))
            path = [*path, node]
            if node == len(self.tokens):
                self.tokens.append(token)
                self.paths.append(path)
                if position in replies:
                    self.replies.append(node)


def _tree(tokenizer: Any, conversations: list[list[BaseMessage]]) -> Tree:
    def encode(turns: list[dict[str, Any]], reply: bool = False) -> list[int]:
        found = tokenizer.apply_chat_template(turns, add_generation_prompt=reply)
        return list(found["input_ids"])

    tree = Tree()
    for messages in conversations:
        turns = convert_to_openai_messages(preamble(fitted=True) + messages)
        replies = {
            position
            for at, turn in enumerate(turns)
            if turn["role"] == "assistant"
            for position in range(len(encode(turns[:at], True)), len(encode(turns[: at + 1])) - 1)
        }
        tree.add(encode(turns)[:-1], replies)
    return tree


def _loss(model: Any, tree: Tree) -> torch.Tensor:
    tokens = torch.tensor(tree.tokens)
    visible = torch.zeros(len(tokens), len(tokens), dtype=torch.bool)
    for node, path in enumerate(tree.paths):
        visible[node, path] = True
    logits = model(
        tokens[None],
        attention_mask=visible[None, None],
        position_ids=visible.sum(1)[None] - 1,
        logits_to_keep=torch.tensor([tree.paths[node][-2] for node in tree.replies]),
        use_cache=False,
    ).logits[0]
    return torch.nn.functional.cross_entropy(logits, tokens[tree.replies])


def _factors(model: Any) -> Iterator[tuple[str, torch.Tensor, int]]:
    """Each weight's change is the product of its two factors, which are saved with their scale."""
    for name, layer in model.named_modules():
        if isinstance(layer, LoraLayer):
            yield f"{name}.weight:down", layer.lora_A["default"].get_parameter("weight").data, 1
            yield f"{name}.weight:up", layer.lora_B["default"].get_parameter("weight").data, SCALE


def _conversations(case: Worked, chance: random.Random) -> Iterator[list[BaseMessage]]:
    yield from (case.messages(*rule) for rule in [*case.rules("a"), *case.rules("b")])
    sequels = list(case.sequels())
    later = chain.from_iterable(chance.sample(sequels, len(sequels)))
    yield case.messages(*case.answer() if case.perspectives else later)


def fit(cases: list[Worked], *, resume: bool) -> None:
    torch.manual_seed(0)
    chance = random.Random(0)
    chance.shuffle(cases)
    tokenizer = AutoTokenizer.from_pretrained(VOICE_BASE)
    model = AutoModelForCausalLM.from_pretrained(VOICE_BASE, dtype=torch.float32)
    config = LoraConfig(
        r=RANK,
        lora_alpha=RANK * SCALE,
        target_modules=["q_proj", "v_proj", "o_proj", "down_proj"],
        layers_to_transform=list(LAYERS),
    )
    inject_adapter_in_model(config, model)
    for name, factor, scale in _factors(model) if resume else ():
        factor.copy_(load_file(VOICE)[name] / scale)
    speed_up(model.model)
    weights = [weight for weight in model.parameters() if weight.requires_grad]
    optimiser = torch.optim.AdamW(weights, lr=8e-4 if resume else 1.5e-3, betas=(0.9, 0.98))
    schedule = get_scheduler("linear", optimiser, 6, len(cases))
    mean_loss = 2.0
    for case in (progress := tqdm(cases, desc=VOICE.stem, mininterval=30)):
        loss = _loss(model, _tree(tokenizer, list(_conversations(case, chance))))
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(weights, 1.0)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
        mean_loss += (loss.item() - mean_loss) / 10
        progress.set_postfix(loss=mean_loss, refresh=False)
    save_file({name: (factor * scale).half() for name, factor, scale in _factors(model)}, VOICE)


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("data", type=Path)
    options.add_argument("--second", action="store_true", help="skip the first round")
    given, chance = options.parse_args(), random.Random(0)
    worked = with_quandaries(worked_rows(), given.data)
    if not given.second:
        fit([Worked(**row) for row in worked + dilemma_rows()], resume=False)
    rows = with_quandaries(folder_rows("framed") + folder_rows("threads"), given.data)
    rows += chance.sample(folder_rows("weighed"), 240)
    short = [row for row in worked if len(row["quandary"]) < 500]
    rows += chance.sample(short, 70)  # so that the first round is not forgotten
    fit([Worked(**row) for row in rows], resume=True)
    balance()


if __name__ == "__main__":
    main()
