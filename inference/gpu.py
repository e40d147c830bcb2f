"""The language model on a GPU, in half precision through transformers."""

import shutil
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from inference.decoder import MAX_CONTEXT, shared_length
from inference.session import Floats

BYTES_NEEDED = 6 * 2**30


def present() -> bool:
    """Importing torch takes seconds, so it is asked only if there is a driver."""
    if not shutil.which("nvidia-smi"):
        return False
    import torch

    return torch.cuda.is_available() and torch.cuda.mem_get_info()[0] >= BYTES_NEEDED


class TorchDecoder:
    """What `Decoder` does. Not safe to share between threads."""

    def __init__(self, folder: Path, device: str = "cuda") -> None:
        from transformers import AutoModelForCausalLM

        self._model = AutoModelForCausalLM.from_pretrained(folder, dtype="float16")
        self._model.to(device).requires_grad_(False)
        self.context: int = min(self._model.config.max_position_embeddings, MAX_CONTEXT)
        self.endings: set[int] = set(np.ravel(self._model.config.eos_token_id).tolist())
        self.erase()

    def erase(self) -> None:
        from transformers import DynamicCache

        self._cache = DynamicCache()
        self._tokens: list[int] = []

    def logits(self, tokens: Sequence[int]) -> Floats:
        import torch

        kept = shared_length(self._tokens, tokens[:-1])
        if surplus := len(self._tokens) - kept:
            self._cache.crop(-surplus)
        new = torch.tensor([tokens[kept:]], device=self._model.device)
        try:
            found = self._model(new, cache=self._cache, logits_to_keep=1)
        except RuntimeError:  # out of memory, with some layers' caches ahead of the others
            self.erase()
            raise
        self._tokens = list(tokens)
        scores: Floats = found.logits[0, -1].float().cpu().numpy()
        return scores

    def recall(self, tokens: list[int]) -> None:
        """A GPU reads a fixed prompt faster than a disk could give its cache back."""
