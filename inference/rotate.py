"""Rewrites a language model's graph to multiply in 8-bit integers, with one scale for each row.

ONNX Runtime's plain integer kernel is far quicker than its blockwise one, but a few large
activations would leave no precision for the rest. Rotating each layer's input spreads those out,
and rotating its weights in the same way leaves the product unchanged (QuaRot, Ashkboos et al.).
"""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import onnx_ir as ir
import scipy.linalg
from numpy.typing import NDArray
from tqdm import tqdm

from inference.session import Floats

LEVELS = 127  # quantisation levels on each side of zero
ZERO = 128  # the zero point, since activations are unsigned
ROWS = 512  # rows rotated at once


def rotate_model(source: Path, target: Path) -> None:
    """Write a rotated copy of `source`, whose weights are in 8-bit blocks, to `target`."""
    model = ir.load(source)
    graph = model.graph
    inputs: dict[ir.Value, tuple[ir.Value, ir.Value]] = {}
    for node in tqdm([n for n in graph if n.op_type == "MatMulNBits"], "Rotating", unit=" layers"):
        tape, (rows, *stored) = ir.tape.Tape(), node.inputs
        assert rows is not None  # noqa: S101 - the operator requires it
        codes, scales, zeros = (_taken(graph, value) for value in stored[:3])
        if rows not in inputs:
            inputs[rows] = _quantised_rows(tape, rows, codes.shape[-1])
        levels, peaks = inputs[rows]
        weights, steps = rotate_weights(codes, scales, zeros)
        constants = (weights, np.float32(1 / LEVELS), steps, np.uint8(ZERO))
        operands = [levels, *(_constant(tape, node.name, *c) for c in enumerate(constants))]
        product = tape.op("MatMulIntegerToFloat", operands, domain="com.microsoft")
        result = tape.op("Mul", [product, peaks])
        for value in tape.initializers:
            graph.register_initializer(value)
        ir.convenience.replace_nodes_and_values(
            graph, node, [node], tape.nodes, node.outputs, [result]
        )
    ir.save(model, target, external_data=f"{target.name}.data")


def rotate_weights(
    codes: NDArray[np.uint8], scales: Floats, zeros: NDArray[np.uint8]
) -> tuple[NDArray[np.int8], Floats]:
    """Return the rotated weights as integers, a column for each output, and each column's step."""
    outputs, blocks, block = codes.shape
    scales, zeros = scales.reshape(outputs, blocks, 1), zeros.reshape(outputs, blocks, 1)
    weights, steps = np.empty((blocks * block, outputs), np.int8), np.empty(outputs, np.float32)
    for start in range(0, outputs, ROWS):
        part = slice(start, start + ROWS)
        exact = (codes[part].astype(np.float32) - zeros[part]) * scales[part]
        rotated = (exact.reshape(-1, block) @ rotation(block)).reshape(len(exact), -1)
        steps[part] = np.abs(rotated).max(1).clip(min=1e-12) / LEVELS
        weights[:, part] = np.rint(rotated / steps[part, None]).astype(np.int8).T
    return weights, steps


@cache
def rotation(size: int) -> Floats:
    """Return the orthonormal Hadamard matrix of this size."""
    matrix: Floats = (scipy.linalg.hadamard(size) / np.sqrt(size)).astype(np.float32)
    return matrix


def _quantised_rows(tape: ir.tape.Tape, rows: ir.Value, block: int) -> tuple[ir.Value, ir.Value]:
    """Add nodes that rotate and quantise each token's row, and return two of their outputs.

    The outputs are the 8-bit rows and each rotated row's largest absolute value.
    """
    constants = ([-1, block], rotation(block), [-1], np.float32(1e-12), np.float32(1 / LEVELS))
    in_blocks, matrix, last_axis, least, step, zero = (
        _constant(tape, rows.name, *constant)
        for constant in enumerate([*constants, np.uint8(ZERO)])
    )
    rotated = tape.op("MatMul", [tape.op("Reshape", [rows, in_blocks]), matrix])
    rotated = tape.op("Reshape", [rotated, tape.op("Shape", [rows])])
    peaks = tape.op("Add", [tape.op("ReduceMax", [tape.op("Abs", [rotated]), last_axis]), least])
    return tape.op("QuantizeLinear", [tape.op("Div", [rotated, peaks]), step, zero]), peaks


def _constant(tape: ir.tape.Tape, owner: str | None, position: int, value: object) -> ir.Value:
    return tape.initializer(ir.tensor(np.asarray(value), name=f"{owner}/constant_{position}"))


def _taken(graph: ir.Graph, value: ir.Value | None) -> NDArray[Any]:
    """Remove a stored tensor from the graph, and return a copy that keeps no file mapped."""
    if value is None or not isinstance(tensor := value.const_value, ir.ExternalTensor):
        raise ValueError("its weights are not stored as the converter expects")
    del graph.initializers[str(value.name)]
    array = tensor.numpy().copy()
    tensor.release()
    return array
