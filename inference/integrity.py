"""Checks that the files of a converted model are all there, at their full length."""

import json
import tempfile
from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path

MANIFEST = "manifest.json"
_CACHED_ARRAYS = "*.npy"  # written after the conversion, and computed again when they are absent


def write_manifest(folder: Path) -> None:
    """Record the size of each file in the folder."""
    sizes = {str(file.relative_to(folder)): file.stat().st_size for file in _model_files(folder)}
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        draft = Path(scratch, MANIFEST)
        draft.write_text(json.dumps(sizes, indent=1))
        draft.replace(folder / MANIFEST)


def is_whole(folder: Path, required: Collection[str]) -> bool:
    """Return whether the folder matches its manifest, which costs one `stat` a file.

    A folder without a readable manifest must hold the `required` files, and each of its files must
    parse. It is then given a manifest, so that the slower check is made only once.
    """
    try:
        sizes = json.loads((folder / MANIFEST).read_bytes())
    except (FileNotFoundError, NotADirectoryError, ValueError):
        if not all(any(folder.glob(pattern)) for pattern in required):
            return False
        if not all(_parses(file) for file in _model_files(folder)):
            return False
        with suppress(OSError):  # the cache may be read-only
            write_manifest(folder)
        return True
    return all(_size(folder / name) == size for name, size in sizes.items())


def remove_damaged_arrays(folder: Path) -> None:
    """Delete any cached array that is truncated or cannot be parsed."""
    for file in folder.glob(_CACHED_ARRAYS):
        if not _parses(file):
            file.unlink(missing_ok=True)


def _model_files(folder: Path) -> list[Path]:
    files = (path for path in sorted(folder.rglob("*")) if path.is_file())
    return [file for file in files if file.name != MANIFEST and not file.match(_CACHED_ARRAYS)]


def _size(file: Path) -> int | None:
    return file.stat().st_size if file.is_file() else None


def _parses(file: Path) -> bool:
    try:
        if read := _READERS.get(file.suffix):
            read(file)
    except PermissionError:
        raise  # the file may be intact, and converting again would not help
    except Exception:  # noqa: BLE001 - each format's library has errors of its own
        return False
    return bool(_size(file))


def _read_json(file: Path) -> None:
    content = json.loads(file.read_bytes())
    if file.name.endswith(".safetensors.index.json"):
        for shard in set(content["weight_map"].values()):
            file.with_name(shard).stat()


def _read_onnx(file: Path) -> None:
    import onnx
    from onnx.external_data_helper import ExternalDataInfo, uses_external_data

    model = onnx.load(file, load_external_data=False)
    if not model.opset_import:  # stored after the graph, so a truncated file lacks it
        raise EOFError(file)
    constants = (attribute.t for node in model.graph.node for attribute in node.attribute)
    for tensor in filter(uses_external_data, [*model.graph.initializer, *constants]):
        data = ExternalDataInfo(tensor)
        if (data.offset or 0) + (data.length or 0) > (file.parent / data.location).stat().st_size:
            raise EOFError(data.location)


def _read_safetensors(file: Path) -> None:
    from safetensors import safe_open

    safe_open(file, "numpy")


def _read_array(file: Path) -> None:
    import numpy as np

    np.load(file, mmap_mode="r")


def _read_template(file: Path) -> None:
    import jinja2

    jinja2.Environment(autoescape=True).parse(file.read_text(encoding="utf-8"))


_READERS: dict[str, Callable[[Path], None]] = {
    ".json": _read_json,
    ".onnx": _read_onnx,
    ".safetensors": _read_safetensors,
    ".npy": _read_array,
    ".jinja": _read_template,
}
