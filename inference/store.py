"""Keeps the folder of converted models.

Each model is fetched and converted once, in a separate process.
"""

import errno
import hashlib
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from filelock import FileLock

from inference import integrity
from inference.disk import naming_full_disk
from inference.errors import ModelError
from inference.revisions import revision_of

Kind = Literal["encoder", "scorer", "classifier", "decoder", "weights"]
RECIPE = 1  # raise it when a conversion changes, so that older results are not reused

_ONNX_FILES = ("model.onnx", "tokenizer.json")
_CHAT_FILES = ("tokenizer.json", "tokenizer_config.json", "chat_template.jinja")
# What a folder that has no manifest must hold.
_REQUIRED_FILES: dict[Kind, tuple[str, ...]] = {
    "encoder": _ONNX_FILES,
    "scorer": _ONNX_FILES,
    "classifier": _ONNX_FILES,
    "decoder": ("model.onnx", "genai_config.json", *_CHAT_FILES),
    "weights": ("model*.safetensors", "config.json", *_CHAT_FILES),
}
_OTHER_DISKS = "set QUANDARY_CACHE and HF_HOME, which holds the download, to folders with room"


@dataclass(frozen=True)
class ModelStore:
    root: Path

    def folder(self, kind: Kind, model: str, adapter: Path | None = None) -> Path:
        return self.root / f"{kind}-{Path(model).name}-{_fingerprint(model, adapter)}"

    def holds(self, kind: Kind, model: str, adapter: Path | None = None) -> bool:
        """Return whether the model has been converted, with no file truncated or missing."""
        return integrity.is_whole(self.folder(kind, model, adapter), _REQUIRED_FILES[kind])

    def converted(self, kind: Kind, model: str, adapter: Path | None = None) -> Path:
        """Return the folder that holds `model`, a hub name or a folder, ready for ONNX Runtime.

        A model that is already here is found without touching the network. A damaged one is
        converted again.
        """
        folder = self.folder(kind, model, adapter)
        if not self.holds(kind, model, adapter):
            with naming_full_disk(f"the model {model} in {self.root}", _OTHER_DISKS):
                self.root.mkdir(parents=True, exist_ok=True)
                with FileLock(f"{folder}.lock"):
                    if not self.holds(kind, model, adapter):
                        self._install(kind, model, adapter)
        integrity.remove_damaged_arrays(folder)
        return folder

    def _install(self, kind: Kind, model: str, adapter: Path | None) -> None:
        folder = self.folder(kind, model, adapter)
        if folder.exists():
            print(f"A file in {folder} is damaged or missing.", file=sys.stderr)
        with tempfile.TemporaryDirectory(dir=self.root) as scratch:
            draft = Path(scratch) / "model"
            _convert(kind, model, adapter, draft)
            integrity.write_manifest(draft)
            if folder.exists():
                folder.rename(Path(scratch) / "damaged")
            draft.rename(folder)


def _fingerprint(model: str, adapter: Path | None) -> str:
    files = sorted(Path(model).glob("*.safetensors"))
    weights = [(file.name, file.stat().st_size, file.stat().st_mtime) for file in files]
    digest = hashlib.sha256(repr((RECIPE, model, revision_of(model), weights)).encode())
    if adapter:
        digest.update(adapter.read_bytes())
    return digest.hexdigest()[:12]


def _convert(kind: Kind, model: str, adapter: Path | None, folder: Path) -> None:
    """Fetch and convert the model in a subprocess.

    Conversion needs torch and several gigabytes of memory, which are freed when the process exits.
    """
    print(f"Fetching and converting {model} (once only)...", file=sys.stderr)
    command = [sys.executable, "-P", "-m", "inference.convert", kind, model, str(folder)]
    done = subprocess.run(
        [*command, str(adapter or "")], stdout=subprocess.PIPE, text=True, check=False
    )
    if done.returncode == errno.ENOSPC:
        raise OSError(errno.ENOSPC, done.stdout.strip())
    if done.returncode:
        cause = done.stdout.strip() or "the converter was killed, perhaps for want of memory"
        raise ModelError(
            f"Could not prepare the model {model} ({cause}). Check the name and the connection "
            "to huggingface.co, or set it to a folder that holds the model."
        )
