"""Fits an adapter to labelled pairs of texts, on a CPU."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import torch
from tqdm import tqdm
from transformers import get_scheduler

from inference.adapter import Adapted

BASE = "cross-encoder/nli-deberta-v3-base"
BATCH = 16
Rows = list[tuple[list[int], int]]  # tokens and label
_Batch = TypeVar("_Batch")


@dataclass(frozen=True)
class Example:
    """A labelled pair of texts."""

    first: str
    second: str
    label: str


def fit(
    examples: Sequence[Example],
    labels: Sequence[str],
    path: Path,
    layers: int = 10,
    max_tokens: int = 80,
) -> None:
    """Train an adapter for one pass over `examples`, and save it to `path`.

    List an example twice to train on it twice. By default only ten of the base model's twelve
    layers are used, because the last two are specialised for entailment.
    """
    torch.manual_seed(0)
    model = Adapted(BASE, layers, len(labels))
    tokenizer = model.tokenizer.backend_tokenizer
    tokenizer.enable_truncation(max_tokens)
    tokenizer.no_padding()
    rows = [(tokenizer.encode(e.first, e.second).ids, labels.index(e.label)) for e in examples]
    batches = _batches(rows)
    for layer in model.base.encoder.layer:
        layer.attention.self.register_forward_pre_hook(_nearby_positions, with_kwargs=True)
    with torch.no_grad():  # the raw states differ too little for a head to learn from quickly
        pooled = torch.cat([model.pooled(*_padded(batch)) for batch in batches[:8]])
        model.centre.copy_(pooled.mean(0))
        model.spread.copy_(3 * pooled.std(0))
    weights = [w for name, w in model.named_parameters() if "lora" in name or "head" in name]

    def loss(batch: Rows) -> torch.Tensor:
        with torch.autocast("cpu", enabled=torch.cpu.get_capabilities().get("avx512_bf16", False)):
            logits = model(*_padded(batch)).float()
        return torch.nn.functional.cross_entropy(logits, torch.tensor([y for _, y in batch]))

    descend(torch.optim.AdamW(weights, lr=1e-3), batches, loss, warm_up=len(batches) // 20)
    model.save(path)


def descend(
    optimiser: torch.optim.Optimizer,
    batches: Sequence[_Batch],
    loss_of: Callable[[_Batch], torch.Tensor],
    warm_up: int,
) -> None:
    """Take an optimiser step for each batch, with a linear warm-up and then a decay to zero."""
    schedule = get_scheduler("linear", optimiser, warm_up, len(batches))
    mean_loss = 1.0
    for batch in (progress := tqdm(batches, desc="Fitting", mininterval=10)):
        torch.autograd.backward(loss := loss_of(batch))
        torch.nn.utils.clip_grad_norm_(optimiser.param_groups[0]["params"], 1.0)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
        mean_loss += (loss.item() - mean_loss) / 15
        progress.set_postfix(loss=mean_loss, refresh=False)


def _padded(batch: Rows) -> tuple[torch.Tensor, torch.Tensor]:
    ids = torch.nn.utils.rnn.pad_sequence([torch.tensor(ids) for ids, _ in batch], batch_first=True)
    return ids, (ids != 0).long()


def _batches(rows: Rows) -> list[Rows]:
    """Return shuffled batches, each with rows of about the same length."""
    chance = random.Random(0)
    ordered = sorted(rows, key=lambda row: len(row[0]) + chance.uniform(0, 3))
    batches = [ordered[start : start + BATCH] for start in range(0, len(ordered), BATCH)]
    chance.shuffle(batches)
    return batches


def _nearby_positions(attention: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
    """Trim DeBERTa's relative position embeddings to those that the batch needs.

    DeBERTa attends over 512 relative positions, of which a short text uses only the middle ones.
    """
    length, middle = args[0].shape[1], len(kwargs["rel_embeddings"]) // 2
    attention.pos_ebd_size = length
    kwargs["rel_embeddings"] = kwargs["rel_embeddings"][middle - length : middle + length]
