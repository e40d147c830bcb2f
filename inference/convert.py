"""Converts a model in its own process: `python -m inference.convert KIND MODEL FOLDER ADAPTER`.

Progress goes to stderr. Stdout holds nothing but the cause of a failure.
"""

import contextlib
import errno
import gc
import importlib
import io
import logging
import runpy
import shutil
import sys
import textwrap
import warnings
from pathlib import Path
from unittest import mock

import torch
from huggingface_hub import snapshot_download
from huggingface_hub.utils.tqdm import enable_progress_bars
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer
from transformers.utils.logging import disable_progress_bar

from inference.adapter import Adapted
from inference.disk import is_disk_full
from inference.export import export
from inference.quantise import quantise_checkpoint
from inference.revisions import revision_of
from inference.rotate import rotate_model


class _Embed(torch.nn.Module):
    def __init__(self, model: torch.nn.Module) -> None:
        super().__init__()
        self.model = model

    def forward(self, ids: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        features = self.model({"input_ids": ids, "attention_mask": mask})
        return torch.nn.functional.normalize(features["sentence_embedding"])


def _encoder(model: str, folder: Path) -> None:
    from sentence_transformers import SentenceTransformer

    encoder = SentenceTransformer(
        model, device="cpu", revision=revision_of(model), model_kwargs={"dtype": torch.float32}
    )
    export(_Embed(encoder), folder)
    encoder.tokenizer.save_pretrained(folder)


def _classifier(model: str, folder: Path, adapter: Path) -> None:
    classifier = Adapted.from_file(model, adapter)
    export(classifier, folder)
    classifier.tokenizer.save_pretrained(folder)


class _YesOrNo(torch.nn.Module):
    """Wraps a seq2seq model to give the log-odds that its reply starts with "yes", not "no"."""

    def __init__(self, model: torch.nn.Module, start: int) -> None:
        super().__init__()
        self.model, self.start = model, start

    def forward(self, ids: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        start = torch.full_like(ids[:, :1], self.start)
        reply = self.model(ids, attention_mask=mask, decoder_input_ids=start, use_cache=False)
        yes, no = reply.logits[:, 0].chunk(2, dim=1)
        odds: torch.Tensor = yes.logsumexp(1) - no.logsumexp(1)
        return odds


def _scorer(model: str, folder: Path) -> None:
    revision = revision_of(model)
    tokenizer = AutoTokenizer.from_pretrained(model, revision=revision)
    scorer = AutoModelForSeq2SeqLM.from_pretrained(model, revision=revision, dtype=torch.float32)
    words = [tokenizer.encode(word)[0] for word in ("yes", "Yes", "no", "No")]
    scorer.lm_head.weight = torch.nn.Parameter(scorer.lm_head.weight[words])
    export(_YesOrNo(scorer, scorer.config.decoder_start_token_id), folder)
    tokenizer.save_pretrained(folder)


def _fetched(model: str) -> Path:
    """Return the folder that holds a language model, downloading it unless it is a folder."""
    if Path(model).is_dir():
        return Path(model)
    wanted = ["*.json", "*.jinja", "*.model", "*.txt", "model*.safetensors"]
    return Path(
        snapshot_download(
            model, revision=revision_of(model), allow_patterns=wanted, ignore_patterns=["*/*"]
        )
    )


def _weights(model: str, folder: Path) -> None:
    """Copy the language model without quantising it, for use on a GPU."""
    shutil.copytree(_fetched(model), folder, ignore=shutil.ignore_patterns(".*", "onnx"))
    AutoTokenizer.from_pretrained(folder).save_pretrained(folder)  # this writes the chat template


def _decoder(model: str, folder: Path) -> None:
    importlib.import_module("onnxruntime_genai.models")  # this puts `builders` on the path
    quantise_checkpoint(_fetched(model), quantised := folder.parent / "quantised")
    sys.argv = ["builder", "-i", str(quantised), "-o", str(folder), "-p", "int4", "-e", "cpu"]
    sys.argv += ["-c", str(folder.parent / "cache"), "--extra_options", "hf_token=false"]
    sys.argv += ["shared_embeddings=false", "filename=blockwise.onnx"]
    with (
        contextlib.redirect_stderr(io.StringIO()),  # the builder logs every tensor
        # Skip the builder's quantisation, which is redundant and would copy the whole model.
        mock.patch("builders.base.Model.to_nbits", lambda builder: builder.model),
    ):
        runpy.run_module("onnxruntime_genai.models.builder", run_name="__main__")
    shutil.rmtree(quantised)
    gc.collect()  # free the builder's model before a second copy is made
    rotate_model(folder / "blockwise.onnx", folder / "model.onnx")
    for file in folder.glob("blockwise.*"):
        file.unlink()


def main(kind: str, model: str, folder: str, adapter: str) -> int:
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)
    disable_progress_bar()  # type: ignore[no-untyped-call]
    enable_progress_bars()  # restore the download bars, which the line above also disabled
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            if kind == "classifier":
                _classifier(model, Path(folder), Path(adapter))
            elif kind in ("decoder", "weights"):
                (_decoder if kind == "decoder" else _weights)(model, Path(folder))
            else:
                {"encoder": _encoder, "scorer": _scorer}[kind](model, Path(folder))
    except Exception as error:  # noqa: BLE001 - the parent turns any cause into one line
        print(textwrap.shorten(f"{type(error).__name__}: {error}", 160))
        return errno.ENOSPC if is_disk_full(error) else 1
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
