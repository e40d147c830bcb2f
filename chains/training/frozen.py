"""Frozen linear layers in 8 bits, both ways, which nearly halves training time on a processor."""

from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from scipy.linalg import hadamard

Product = Callable[[torch.Tensor], torch.Tensor]

# The model has a few huge channels. Turning each block spreads them, so that rounding is mild.
_TURN = torch.tensor(hadamard(64), dtype=torch.float32) / 8


def _turned(rows: torch.Tensor) -> torch.Tensor:
    return (rows.reshape(-1, len(_TURN)) @ _TURN).view(rows.shape)


def _product(weight: torch.Tensor) -> Product:
    """`rows @ weight.T`, with a scale for each row of either."""
    weight = _turned(weight)
    steps = weight.abs().amax(1) / 127
    zeros = torch.zeros(len(steps), dtype=torch.long)
    rounded = torch.quantize_per_channel(weight, steps, zeros, 0, torch.qint8)
    packed = torch.ops.quantized.linear_prepack(rounded, None)

    def multiply(rows: torch.Tensor) -> torch.Tensor:
        rows = _turned(rows)
        sizes = torch.maximum(rows.amax(-1, True), -rows.amin(-1, True)).clamp_min(1e-20)
        product: torch.Tensor = torch.ops.quantized.linear_dynamic(rows.div_(sizes), packed, True)
        return product.mul_(sizes)

    return multiply


class _Linear(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, there: Product, back: Product, rows: torch.Tensor) -> torch.Tensor:
        ctx.back = back
        return there(rows)

    @staticmethod
    def backward(ctx: Any, *gradients: torch.Tensor) -> tuple[None, None, torch.Tensor]:
        return None, None, ctx.back(*gradients)


def speed_up(model: torch.nn.Module) -> None:
    """For layers with no bias."""
    for layer in model.modules():
        if isinstance(layer, torch.nn.Linear) and not layer.weight.requires_grad:
            forward = partial(_Linear.apply, _product(layer.weight), _product(layer.weight.T))
            vars(layer)["forward"] = forward
