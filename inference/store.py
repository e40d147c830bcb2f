"""The folder of converted models. Each is fetched and converted once, in a process of its own."""

import hashlib
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from filelock import FileLock

from inference.errors import ModelError

Kind = Literal["encoder", "scorer", "classifier", "decoder", "weights"]
RECIPE = 1  # raise it when a conversion changes, so that older results are not reused


@dataclass(frozen=True)
class ModelStore:
    root: Path

    def folder(self, kind: Kind, model: str, adapter: Path | None = None) -> Path:
        return self.root / f"{kind}-{Path(model).name}-{_fingerprint(model, adapter)}"

    def converted(self, kind: Kind, model: str, adapter: Path | None = None) -> Path:
        """The folder that holds `model`, a hub name or a folder, ready for ONNX Runtime.

        A model that is already here is found without touching the network.
        """
        folder = self.folder(kind, model, adapter)
        if folder.exists():
            return folder
        self.root.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"), tempfile.TemporaryDirectory(dir=self.root) as scratch:
            if not folder.exists():
                draft = Path(scratch) / "model"
                _convert(kind, model, adapter, draft)
                draft.rename(folder)
        return folder


def _fingerprint(model: str, adapter: Path | None) -> str:
    files = sorted(Path(model).glob("*.safetensors"))
    weights = [(file.name, file.stat().st_size, file.stat().st_mtime) for file in files]
    digest = hashlib.sha256(repr((RECIPE, model, weights)).encode())
    if adapter:
        digest.update(adapter.read_bytes())
    return digest.hexdigest()[:12]


def _convert(kind: Kind, model: str, adapter: Path | None, folder: Path) -> None:
    """Conversion needs torch and several gigabytes, which a process of its own gives back."""
    print(f"Fetching and converting {model} (once only)...", file=sys.stderr)
    command = [sys.executable, "-P", "-m", "inference.convert", kind, model, str(folder)]
    done = subprocess.run(
        [*command, str(adapter or "")], stdout=subprocess.PIPE, text=True, check=False
    )
    if done.returncode:
        cause = done.stdout.strip() or "the converter was killed, perhaps for want of memory"
        raise ModelError(
            f"Could not prepare the model {model} ({cause}). Check the name and the connection "
            "to huggingface.co, or set it to a folder that holds the model."
        )
