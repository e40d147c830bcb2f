"""Exports a torch module that reads token ids as an 8-bit ONNX graph."""

import tempfile
from pathlib import Path

import torch
from onnxruntime.quantization import QuantType, quantize_dynamic


class _RowScaled(torch.nn.Module):
    """A linear layer that first scales each token's activations to the same range.

    ONNX Runtime quantises a whole batch of activations on one scale, so one token with a large
    activation would leave no precision for the others.
    """

    def __init__(self, linear: torch.nn.Linear) -> None:
        super().__init__()
        self.weight, self.bias = linear.weight, linear.bias

    def forward(self, rows: torch.Tensor) -> torch.Tensor:
        scale = rows.abs().amax(-1, keepdim=True) + 1e-9
        product = torch.nn.functional.linear(rows / scale, self.weight) * scale
        return product if self.bias is None else product + self.bias


def export(module: torch.nn.Module, folder: Path) -> None:
    for name, layer in list(module.named_modules()):
        if isinstance(layer, torch.nn.Linear):
            module.set_submodule(name, _RowScaled(layer))
    ids = torch.full((2, 9), 100)
    mask = torch.ones_like(ids)
    mask[1, 5:] = 0  # with no padding in the example, the trace would leave masking out
    folder.mkdir()
    with tempfile.TemporaryDirectory(dir=folder) as scratch, torch.no_grad():
        exact = Path(scratch) / "model.onnx"
        torch.onnx.export(
            module.eval(),
            (ids, mask),
            str(exact),
            input_names=["ids", "mask"],
            dynamic_axes={name: {0: "batch", 1: "length"} for name in ("ids", "mask")},
            dynamo=False,  # tracing takes seconds where torch.export takes minutes
        )
        quantize_dynamic(
            exact,
            folder / "model.onnx",
            op_types_to_quantize=["MatMul"],
            per_channel=True,
            reduce_range=True,  # full-range weights overflow on processors without VNNI
            weight_type=QuantType.QInt8,
            use_external_data_format=True,  # memory-mapped, so unused embeddings take no memory
        )
