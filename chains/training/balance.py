"""Ready the language model for 4 bits: `python -m chains.training.balance`.

As in AWQ (Lin et al., 2023), the weights that meet large activations are scaled up, and the layer
before scales those activations down. That changes nothing until they are rounded, and then rounding
costs less.
"""

from collections.abc import Iterator
from functools import partial

import torch
from langchain_core.messages import convert_to_openai_messages
from safetensors.torch import load_file, save_file
from transformers import AutoModelForCausalLM, AutoTokenizer

from chains.weights import VOICE, VOICE_BASE
from chains.worked import preamble

POWER = 0.2  # of each activation's mean square
READERS = {
    "input_layernorm": ("self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj"),
    "self_attn.v_proj": ("self_attn.o_proj",),
    "post_attention_layernorm": ("mlp.gate_proj", "mlp.up_proj"),
    "mlp.up_proj": ("mlp.down_proj",),
}


@torch.no_grad()
def scales() -> Iterator[tuple[str, torch.Tensor]]:
    """Measured on the two worked examples."""
    model = AutoModelForCausalLM.from_pretrained(VOICE_BASE, dtype=torch.float32)
    squares: dict[str, torch.Tensor] = {}

    def note(name: str, _: torch.nn.Module, given: tuple[torch.Tensor]) -> None:
        squares[name] = given[0][0, 1:].square().mean(0)  # the first token's are freakish

    for name, layer in model.named_modules():
        if isinstance(layer, torch.nn.Linear):
            layer.register_forward_pre_hook(partial(note, name))
    turns = convert_to_openai_messages(preamble(fitted=False))
    tokenizer = AutoTokenizer.from_pretrained(VOICE_BASE)
    model(**tokenizer.apply_chat_template(turns, return_tensors="pt"))  # type: ignore[arg-type]
    for block in (f"model.layers.{n}" for n in range(model.config.num_hidden_layers)):
        for writer, readers in READERS.items():
            square = squares[f"{block}.{readers[0]}"]
            scale = (square / square.median() + 0.1) ** POWER
            yield f"{block}.{writer}.weight:rows", 1 / scale
            yield from ((f"{block}.{reader}.weight:columns", scale) for reader in readers)


def balance() -> None:
    save_file(load_file(VOICE) | {name: scale.half() for name, scale in scales()}, VOICE)


if __name__ == "__main__":
    balance()
