"""Runs the language model on a GPU, in half precision, through transformers."""

import shutil
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from inference.decoder import MAX_CONTEXT, shared_length
from inference.session import Floats

if TYPE_CHECKING:
    from torch import Tensor

BYTES_NEEDED = 8 * 2**30


def present() -> bool:
    """Return whether there is a CUDA GPU with enough free memory.

    Importing torch takes seconds, so it is imported only if an NVIDIA driver is installed.
    """
    if not shutil.which("nvidia-smi"):
        return False
    import torch

    return torch.cuda.is_available() and torch.cuda.mem_get_info()[0] >= BYTES_NEEDED


class TorchDecoder:
    """The GPU equivalent of `Decoder`. It is not safe to share between threads."""

    def __init__(self, folder: Path, device: str = "cuda") -> None:
        import torch
        from transformers import AutoModelForCausalLM, StaticCache

        # cuDNN would plan its attention afresh for each length of text.
        torch.backends.cuda.enable_cudnn_sdp(False)
        self._model = AutoModelForCausalLM.from_pretrained(folder, dtype="float16")
        self._model.to(device).requires_grad_(False)
        self.context: int = min(self._model.config.max_position_embeddings, MAX_CONTEXT)
        self.endings: set[int] = set(np.ravel(self._model.config.eos_token_id).tolist())
        self._cache = StaticCache(self._model.config, self.context)
        self._step = self._recorded() if device == "cuda" else self._feed
        self.erase()

    def erase(self) -> None:
        self._cache.reset()  # type: ignore[no-untyped-call]
        self._tokens: list[int] = []

    def logits(self, tokens: Sequence[int], expected: Sequence[int] = ()) -> Floats:
        """Return scores for the token after `tokens`, computing only what the cache lacks.

        `expected` is ignored, because a step on a GPU is quick enough without reading ahead.
        """
        import torch

        kept = shared_length(self._tokens, tokens[:-1])
        if surplus := len(self._tokens) - kept:
            self._cache.crop(-surplus)
        new = torch.tensor([tokens[kept:]], device=self._model.device)
        try:
            found = self._step(new) if new.numel() == 1 else self._feed(new)
        except RuntimeError:  # out of memory, with some layers' caches ahead of the others
            self.erase()
            raise
        self._tokens = list(tokens)
        scores: Floats = found.float().cpu().numpy()
        return scores

    def recall(self, tokens: list[int]) -> None:
        """Do nothing, since a GPU processes a fixed prompt faster than a disk loads its cache."""

    def _feed(self, tokens: "Tensor") -> "Tensor":
        scores: Tensor = self._model(tokens, cache=self._cache, logits_to_keep=1).logits[0, -1]
        return scores

    def _recorded(self) -> Callable[["Tensor"], "Tensor"]:
        """Return a function that processes one token by replaying a CUDA graph.

        Without the graph, launching kernels takes most of a step's time.
        """
        import torch

        token = torch.zeros((1, 1), dtype=torch.long, device="cuda")
        self._feed(token)  # this allocates the cache
        with torch.cuda.graph(graph := torch.cuda.CUDAGraph()):
            scores = self._feed(token)

        def step(new: "Tensor") -> "Tensor":
            token.copy_(new)
            graph.replay()
            return scores

        return step
