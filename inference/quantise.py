"""Rounds a language model's weights to 8 bits, a matrix at a time, in little memory.

The result is a checkpoint in Olive's format, which onnxruntime-genai's builder takes as it is.
"""

import json
import math
import shutil
from collections.abc import Iterator
from pathlib import Path

import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from tqdm import tqdm

BITS = 8  # at 4 bits, the default model's replies drift 16 times as far from the original's
BLOCK = 128  # weights that share a scale and a zero point; smaller blocks run much more slowly
ROWS = 64  # rows rounded at once; this many fit in the processor's cache

_EMBEDDING = "model.embed_tokens.weight"
_OUTPUT = "lm_head.weight"


def quantise_checkpoint(source: Path, target: Path) -> None:
    """Write a quantised copy of the transformers model in `source`."""
    torch.set_num_threads(1)  # the pieces are too small to split between threads
    target.mkdir()
    for file in source.iterdir():
        if file.is_file() and ".safetensors" not in file.name:
            shutil.copyfile(file, target / file.name)
    config = json.loads((source / "config.json").read_bytes())
    if "quantization_config" in config:
        raise ValueError("it is quantised already, and Quandary needs the original weights")
    block = math.gcd(BLOCK, config["hidden_size"], config["intermediate_size"])
    # A file for each tensor, so that neither this nor the builder holds two copies of them all.
    for name, weight in _weights(source):
        quantised = name == _OUTPUT or (".layers." in name and weight.dim() == 2)
        tensors = _quantised(name, weight, block) if quantised else {name: weight}
        save_file(tensors, target / f"{name}.safetensors")
    if not (output := target / f"{_OUTPUT}.safetensors").exists():  # it is tied to the embeddings
        embedding = load_file(target / f"{_EMBEDDING}.safetensors")[_EMBEDDING]
        save_file(_quantised(_OUTPUT, embedding, block), output)
    config["quantization_config"] = {"quant_method": "olive", "bits": BITS, "group_size": block}
    (target / "config.json").write_text(json.dumps(config), encoding="utf-8")


def round_blocks(blocks: torch.Tensor) -> tuple[torch.Tensor, ...]:
    """Quantise each block of weights, and return the codes, scales and zero points."""
    top = 2**BITS - 1
    low, high = blocks.amin(-1, keepdim=True).clamp(max=0), blocks.amax(-1, keepdim=True).clamp(0)
    scales = (high - low).clamp(min=1e-12) / top
    zeros = (-low / scales).round()
    codes = ((blocks / scales).round_() + zeros).clamp_(0, top)
    return codes.to(torch.uint8), scales[..., 0], zeros[..., 0].to(torch.uint8)


def _weights(folder: Path) -> Iterator[tuple[str, torch.Tensor]]:
    """Yield the name and value of each tensor in the checkpoint.

    The file is reopened for each tensor, since an open file keeps all that was read in memory.
    """
    places = [
        (file, name)
        for file in sorted(folder.glob("model*.safetensors"))
        for name in safe_open(file, "pt").offset_keys()  # type: ignore[no-untyped-call]
    ]
    if not places:
        raise ValueError("it has no weights in the safetensors format")
    for file, name in tqdm(places, desc="Quantising", unit=" tensors"):
        with safe_open(file, "pt") as opened:
            yield name, opened.get_tensor(name)


def _quantised(name: str, weight: torch.Tensor, block: int) -> dict[str, torch.Tensor]:
    layer = name.removesuffix(".weight")
    parts = (
        round_blocks(rows.float().view(len(rows), -1, block)) for rows in torch.split(weight, ROWS)
    )
    codes, scales, zeros = map(torch.cat, zip(*parts, strict=True))
    return {
        f"{layer}.qweight": codes.flatten(1),
        f"{layer}.scales": scales,
        f"{layer}.qzeros": zeros,
    }
