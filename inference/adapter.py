"""Defines a classifier of text pairs: DeBERTa with a LoRA adapter and a linear head.

The adapter and the head are saved together in one small file.
"""

from pathlib import Path
from typing import Self

import torch
from peft import LoraConfig, inject_adapter_in_model
from peft.tuners.lora import LoraLayer
from safetensors.torch import load_file, save_file
from transformers import AutoModel, AutoTokenizer

from inference.revisions import revision_of

RANK = 6
FROZEN_LAYERS = 4  # the lowest layers are not trained, which saves a fifth of the training time


class Adapted(torch.nn.Module):
    """Classifies the second text of a pair, by the mean of its tokens after `layers` layers."""

    def __init__(self, model: str, layers: int, labels: int) -> None:
        super().__init__()
        revision = revision_of(model)
        self.tokenizer = AutoTokenizer.from_pretrained(model, revision=revision)
        self.base = AutoModel.from_pretrained(
            model, revision=revision, dtype=torch.float32, num_hidden_layers=layers
        )
        config = LoraConfig(
            r=RANK,
            lora_alpha=2 * RANK,
            target_modules=["query_proj", "key_proj", "value_proj", "dense"],
            layers_to_transform=list(range(FROZEN_LAYERS, layers)),
        )
        inject_adapter_in_model(config, self.base)
        self.centre = torch.nn.Parameter(torch.zeros(self.base.config.hidden_size))
        self.spread = torch.nn.Parameter(torch.ones(self.base.config.hidden_size))
        self.head = torch.nn.Linear(self.base.config.hidden_size, labels)
        torch.nn.init.zeros_(self.head.weight)
        self.eval()  # dropout is slow on a CPU, and a short training run does not need it

    @classmethod
    def from_file(cls, model: str, path: Path) -> Self:
        """Load an adapter and merge it into the weights of `model`."""
        weights = load_file(path)
        adapted = cls(model, int(weights.pop("layers")), len(weights["head.bias"]))
        if adapted.load_state_dict(weights, strict=False).unexpected_keys:
            raise ValueError(f"{path.name} was fitted to another model")
        for name, layer in list(adapted.named_modules()):
            if isinstance(layer, LoraLayer):
                layer.merge()
                adapted.set_submodule(name, layer.get_base_layer())
        return adapted

    def save(self, path: Path) -> None:
        trained = {
            name: w.detach().half() for name, w in self.named_parameters() if w.requires_grad
        }
        save_file({**trained, "layers": torch.tensor(self.base.config.num_hidden_layers)}, path)

    def forward(self, ids: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        logits: torch.Tensor = self.head((self.pooled(ids, mask) - self.centre) / self.spread)
        return logits

    def pooled(self, ids: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        """Return the mean hidden state of the second text in each pair."""
        states = self.base(input_ids=ids, attention_mask=mask).last_hidden_state
        second = ((ids == self.tokenizer.sep_token_id).long().cumsum(1) > 0).float() * mask
        mean: torch.Tensor = (states * second[..., None]).sum(1) / second.sum(1)[:, None]
        return mean
