"""Trains a model in steps that can be saved and resumed."""

import random
import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from pickle import UnpicklingError
from typing import Self

import torch
from tqdm import tqdm

from inference.errors import QuandaryError
from moral.fair.paper.corpus import Pair, Vocabulary
from moral.fair.paper.presets import Architecture, Preset
from moral.fair.paper.seq2seq import Seq2Seq

SAVE_SECONDS = 30


@dataclass
class Run:
    """A training run: the model, its optimiser and its progress."""

    model: Seq2Seq
    optimiser: torch.optim.Optimizer
    preset: Preset
    seed: int
    steps: int = 0

    @classmethod
    def start(
        cls, architecture: Architecture, preset: Preset, vocabulary: Vocabulary, seed: int
    ) -> Self:
        torch.manual_seed(seed)
        model = Seq2Seq(architecture, preset, vocabulary)
        model.to("cuda" if torch.cuda.is_available() else "cpu").eval()
        optimiser = torch.optim.Adam(model.parameters(), preset.learning_rate, fused=True)
        return cls(model, optimiser, preset, seed)

    @classmethod
    def from_file(cls, path: Path) -> Self:
        try:
            kept = torch.load(path, map_location="cpu", weights_only=True)
            preset, vocabulary = Preset(**kept["preset"]), Vocabulary(**kept["vocabulary"])
        except (OSError, RuntimeError, UnpicklingError, EOFError, LookupError, TypeError):
            raise QuandaryError(f"{path} is no saved model. Run: quandary fair train") from None
        run = cls.start(Architecture(kept["architecture"]), preset, vocabulary, kept["seed"])
        run.model.load_state_dict(kept["model"])
        run.optimiser.load_state_dict(kept["optimiser"])
        run.steps = kept["steps"]
        return run

    def save(self, path: Path) -> None:
        kept = {
            "architecture": self.model.architecture.value,
            "preset": asdict(self.preset),
            "vocabulary": asdict(self.model.vocabulary),
            "seed": self.seed,
            "steps": self.steps,
            "model": self.model.state_dict(),
            "optimiser": self.optimiser.state_dict(),
        }
        # Given a path, torch would not say why a write failed.
        with (draft := path.with_name(f"{path.name}.part")).open("wb") as file:
            torch.save(kept, file)
        draft.replace(path)

    def step(self, batch: Sequence[Pair]) -> float:
        """Train on one batch, and return its loss."""
        torch.manual_seed(hash((self.seed, self.steps)))  # makes a resumed run reproducible
        reading = self.model.train().read(batch)
        loss = self.model.loss(reading)
        self.optimiser.zero_grad()
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(self.model.parameters(), 5.0)
        self.optimiser.step()
        self.model.eval().remember(reading)
        self.steps += 1
        return loss.item()

    def train(self, pairs: Sequence[Pair], epochs: int, path: Path | None = None) -> None:
        """Train from the current step until `epochs` passes over `pairs` are complete.

        If `path` is given, the run is saved there periodically and at the end.
        """
        chance, saved = random.Random(self.seed), time.monotonic()
        plan = [batch for _ in range(epochs) for batch in batches(pairs, self.preset.batch, chance)]
        name = self.model.architecture.value
        progress = tqdm(plan[self.steps :], name, len(plan), initial=self.steps, mininterval=2)
        for batch in progress:
            progress.set_postfix(loss=self.step(batch), refresh=False)
            if path and (self.steps == len(plan) or time.monotonic() > saved + SAVE_SECONDS):
                self.save(path)
                saved = time.monotonic()


def batches(pairs: Sequence[Pair], size: int, chance: random.Random) -> list[list[Pair]]:
    """Return shuffled batches, each with targets of about the same length."""
    ordered = sorted(pairs, key=lambda pair: len(pair[1]) + chance.uniform(0, 4))
    found = [ordered[start : start + size] for start in range(0, len(ordered), size)]
    return chance.sample(found, len(found))
