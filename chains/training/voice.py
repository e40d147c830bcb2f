"""Fit the language model's adapter to the worked cases: `python -m chains.training.voice DATA`.

The first round teaches answers. The second adds framing and what follows an answer, and the third
how to tell that an option is plainly wrong.
"""

import argparse
import random
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

import torch
from langchain_core.messages import BaseMessage
from peft import LoraConfig, inject_adapter_in_model
from peft.tuners.lora import LoraLayer
from safetensors.torch import load_file, save_file
from transformers import AutoModelForCausalLM, AutoTokenizer

from chains.training.balance import balance
from chains.training.frozen import speed_up
from chains.training.rows import dilemma_rows, folder_rows, with_quandaries, worked_rows
from chains.training.tree import Tree
from chains.weights import VOICE, VOICE_BASE
from chains.worked import Worked, preamble
from moral.training.fit import descend
from moral.training.rows import Row

RANK = 3
SCALE = 6
LAYERS = range(12, 24)


@dataclass(frozen=True)
class Lesson:
    """One step's cases."""

    rows: list[Row]
    prose: bool = True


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


def fit(lessons: list[Lesson], *, resume: bool) -> None:
    torch.manual_seed(0)
    chance = random.Random(0)
    chance.shuffle(lessons)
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

    def loss(lesson: Lesson) -> torch.Tensor:
        tree = Tree(tokenizer)
        for row in lesson.rows:
            for messages in _conversations(Worked(**row), chance):
                tree.add(preamble(fitted=True) + messages, prose=lesson.prose)
        return tree.loss(model)

    descend(optimiser, lessons, loss, warm_up=6)
    save_file({name: (factor * scale).half() for name, factor, scale in _factors(model)}, VOICE)


def _answers(data: Path, _: random.Random) -> list[Lesson]:
    return _lessons(with_quandaries(worked_rows(), data) + dilemma_rows())


def _sequels(data: Path, chance: random.Random) -> list[Lesson]:
    rows = with_quandaries(folder_rows("framed") + folder_rows("threads"), data)
    return _lessons(rows + chance.sample(folder_rows("weighed"), 240) + _reminders(chance))


def _wrongs(data: Path, chance: random.Random) -> list[Lesson]:
    """A twin's options are vague on purpose, so they are no model for the framing."""
    earlier = chance.sample(folder_rows("framed"), 30) + chance.sample(folder_rows("threads"), 35)
    blunt = folder_rows("twinned") + chance.sample(folder_rows("plain"), 200)
    return [
        *_lessons(chance.sample(hinted := folder_rows("hinted"), len(hinted)), 4),
        *_lessons([row | {"past": False} for row in blunt], 4, prose=False),
        *_lessons(with_quandaries(earlier, data) + _reminders(chance)),
    ]


def _reminders(chance: random.Random) -> list[Row]:
    """Answers, so that the first round is not forgotten."""
    return chance.sample([r for r in worked_rows() if 0 < len(r.get("quandary", "")) < 500], 70)


def _lessons(rows: list[Row], size: int = 1, *, prose: bool = True) -> list[Lesson]:
    return [Lesson(rows[start : start + size], prose) for start in range(0, len(rows), size)]


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("data", type=Path)
    options.add_argument("--start", type=int, choices=(1, 2, 3), default=1, help="the round")
    given = options.parse_args()
    for number, lessons in list(enumerate((_answers, _sequels, _wrongs), 1))[given.start - 1 :]:
        fit(lessons(given.data, random.Random(0)), resume=number > 1)
    balance()


if __name__ == "__main__":
    main()
