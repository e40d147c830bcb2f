"""Opens ONNX Runtime sessions that are configured to share the CPU."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import joblib
import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

Floats = NDArray[np.float32]


def open_session(folder: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = joblib.cpu_count(only_physical_cores=True)
    options.log_severity_level = 3
    # The models take turns, so an idle one must not busy-wait.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    options.enable_mem_pattern = False  # no two runs have the same shape
    return onnxruntime.InferenceSession(
        folder / "model.onnx", options, providers=["CPUExecutionProvider"]
    )


def open_tokenizer(folder: Path) -> Tokenizer:
    """Return a tokenizer that neither pads nor truncates.

    It treats a special token in a user's text, such as "[SEP]", as ordinary text.
    """
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = True
    return tokenizer


class Reader:
    """Runs an ONNX model on texts, or pairs of texts, truncated to `max_tokens`.

    It is safe to share between threads.
    """

    def __init__(self, folder: Path, max_tokens: int, batch_tokens: int = 512) -> None:
        self._session = open_session(folder)
        self._tokenizer = open_tokenizer(folder)
        self._tokenizer.enable_truncation(max_tokens)
        self._batch_tokens = batch_tokens

    def count_tokens(self, text: str) -> int:
        """Return how many tokens `text` takes, or the model's limit if it takes more."""
        return len(self._tokenizer.encode(text).ids)

    def read(self, texts: Sequence[str] | Sequence[tuple[str, str]]) -> Floats:
        """Return one row of output for each text. There must be at least one text."""
        ids = [self._tokenizer.encode(*t if isinstance(t, tuple) else (t,)).ids for t in texts]
        rows: dict[int, Floats] = {}
        for batch in self._batches(ids):
            tokens = np.array([ids[position] for position in batch], np.int64)
            (output,) = self._session.run(None, {"ids": tokens, "mask": np.ones_like(tokens)})
            rows.update(zip(batch, output, strict=True))
        return np.stack([rows[position] for position in range(len(ids))])

    def _batches(self, ids: list[list[int]]) -> Iterator[list[int]]:
        """Yield batches of positions whose texts are equally long, so that none needs padding."""
        by_length: dict[int, list[int]] = {}
        for position, tokens in enumerate(ids):
            by_length.setdefault(len(tokens), []).append(position)
        for length, positions in by_length.items():
            size = max(1, self._batch_tokens // length)
            for start in range(0, len(positions), size):
                yield positions[start : start + size]
