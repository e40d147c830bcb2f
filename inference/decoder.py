"""Runs a local language model, reusing its key-value cache for a shared prefix of tokens."""

import hashlib
import json
import mmap
import tempfile
from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path

import numpy as np
import onnxruntime

from inference.session import Floats, open_session

MAX_CONTEXT = 8192  # the default model's cache takes 0.16 MB a token
CHUNK = 128  # reading a prompt in pieces bounds the memory that attention needs
GUESSED = 3  # the most tokens that `guess_next` returns
_NO_SCORES: Floats = np.empty(0, np.float32)


def shared_length(*texts: Sequence[int]) -> int:
    """Return the length of the prefix that all the token sequences share."""
    return sum(1 for _ in takewhile(lambda same: len(set(same)) == 1, zip(*texts, strict=False)))


def guess_next(tokens: Sequence[int]) -> list[int]:
    """Guess the next tokens from what followed the text's last tokens earlier in the text.

    The guess is empty if the last token has not occurred before.
    """
    text = np.array(tokens)
    places = np.flatnonzero(text[:-1] == text[-1])
    longer = places[(places > 0) & (text[places - 1] == text[-2:][0])]
    if len(longer):
        return list(tokens[longer[-1] + 1 :][:GUESSED])
    return [tokens[place + 1] for place in places[-1:]]  # a one-token match is weak evidence


class Decoder:
    """A language model that runs on the CPU. It is not safe to share between threads.

    It runs onnxruntime-genai's graph on plain ONNX Runtime, so that the cache is an array that can
    be saved, loaded and erased.
    """

    def __init__(self, folder: Path) -> None:
        config = json.loads((folder / "genai_config.json").read_bytes())["model"]
        shape = config["decoder"]
        self.context: int = min(config["context_length"], MAX_CONTEXT)
        self.endings: set[int] = set(np.ravel(config["eos_token_id"]).tolist())
        self._folder = folder
        self._session = open_session(folder)
        self._inputs = {given.name for given in self._session.get_inputs()}
        layers, heads = shape["num_hidden_layers"], shape["num_key_value_heads"]
        self._shape = (2 * layers, 1, heads, self.context, shape["head_size"])
        self.erase()

    def erase(self) -> None:
        """Release the cache's memory, discarding any user text that it held."""
        # Mapped pages take no memory until they are used. NumPy would ask for huge pages.
        pages = mmap.mmap(-1, 4 * int(np.prod(self._shape)), access=mmap.ACCESS_COPY)
        self._cache = np.frombuffer(pages, np.float32).reshape(self._shape)
        self._tokens: list[int] = []
        self._scores: Floats = _NO_SCORES  # the logits after each of the last few tokens
        self._binding = self._session.io_binding()
        for position, half in enumerate(self._cache):
            name = f"{position // 2}.{('key', 'value')[position % 2]}"
            shared = onnxruntime.OrtValue.ortvalue_from_numpy(half)
            self._binding.bind_ortvalue_input(f"past_key_values.{name}", shared)
            self._binding.bind_ortvalue_output(f"present.{name}", shared)

    def logits(self, tokens: Sequence[int], expected: Sequence[int] = ()) -> Floats:
        """Return scores for the token after `tokens`, computing only what the cache lacks.

        Processing a few tokens costs little more than one, so the `expected` next tokens, or else a
        guess at them, are processed too. If the caller then picks those, their scores are ready.
        """
        shared = shared_length(self._tokens, tokens)
        if shared < len(tokens) or len(self._tokens) - shared >= len(self._scores):
            del self._tokens[min(shared, len(tokens) - 1) :]
            guess = (expected or guess_next(tokens))[: self.context - len(tokens)]
            while len(tokens) - len(self._tokens) > CHUNK:
                self._feed(tokens[len(self._tokens) :][:CHUNK])
            self._feed([*tokens[len(self._tokens) :], *guess])
            self._scores = self._binding.get_outputs()[-1].numpy()[0, -1 - len(guess) :].copy()
        scores: Floats = self._scores[len(tokens) - len(self._tokens) - 1].copy()
        return scores

    def recall(self, tokens: list[int]) -> None:
        """Put a fixed prompt in the cache, loading it from disk after the first time.

        Never pass a user's text, because the prompt's cache is saved to disk.
        """
        if self._tokens[: len(tokens)] == tokens:
            return
        path = self._folder / f"prompt-{hashlib.sha256(repr(tokens).encode()).hexdigest()[:12]}.npy"
        cached = self._cache[..., : len(tokens), :]
        if not path.exists():
            self.logits(tokens)
            with tempfile.TemporaryDirectory(dir=self._folder) as scratch:
                np.save(Path(scratch) / path.name, cached.astype(np.float16))
                Path(scratch, path.name).replace(path)
        cached[:] = np.load(path, mmap_mode="r")
        self._tokens, self._scores = list(tokens), _NO_SCORES

    def _feed(self, tokens: Sequence[int]) -> None:
        self._scores = _NO_SCORES
        total = len(self._tokens) + len(tokens)
        inputs = {
            "input_ids": np.array([tokens], np.int64),
            "attention_mask": np.ones((1, total), np.int64),
            "position_ids": np.arange(len(self._tokens), total, dtype=np.int64)[None],
        }
        for name in self._inputs & inputs.keys():
            self._binding.bind_cpu_input(name, inputs[name])
        self._binding.bind_output("logits")
        self._session.run_with_iobinding(self._binding)
        self._tokens += tokens
