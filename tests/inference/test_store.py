import os
import shutil

import numpy as np
import pytest
from tokenizers import Tokenizer, models, pre_tokenizers

from inference.disk import DiskFullError
from inference.errors import ModelError
from inference.integrity import MANIFEST
from inference.models import Encoder
from inference.store import ModelStore
from tests.disks import files_limited_to


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """A tiny BERT with random weights, and a store that holds its conversion."""
    from transformers import BertConfig, BertModel, PreTrainedTokenizerFast

    folder = tmp_path_factory.mktemp("tiny")
    tokenizer = Tokenizer(models.WordLevel({"[UNK]": 0, "[PAD]": 1, "hello": 2}, "[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    PreTrainedTokenizerFast(tokenizer_object=tokenizer, pad_token="[PAD]").save_pretrained(folder)
    sizes = {"vocab_size": 200, "hidden_size": 32, "intermediate_size": 32}
    config = BertConfig(num_hidden_layers=1, num_attention_heads=2, **sizes)
    BertModel(config).save_pretrained(folder)
    store = ModelStore(tmp_path_factory.mktemp("cache"))
    store.converted("encoder", str(folder))
    return str(folder), store


@pytest.fixture
def model(original):
    return original[0]


@pytest.fixture
def store(original, tmp_path):
    return ModelStore(shutil.copytree(original[1].root, tmp_path / "cache"))


def cut(file):
    os.truncate(file, file.stat().st_size - 20)


def empty(file):
    os.truncate(file, 0)


def test_a_model_that_cannot_be_fetched_names_the_fix_and_leaves_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_ENDPOINT", "http://127.0.0.1:9")
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    with pytest.raises(ModelError, match=r"nobody/nothing.*Check the name") as caught:
        ModelStore(tmp_path).converted("scorer", "nobody/nothing")
    assert "\n" not in str(caught.value)
    assert not [path for path in tmp_path.iterdir() if path.is_dir()]


@pytest.mark.parametrize("manifest", [True, False])
@pytest.mark.parametrize("damage", [cut, empty, os.remove])
@pytest.mark.parametrize("name", ["model.onnx", "model.onnx.data", "tokenizer.json"])
def test_a_damaged_file_is_found_with_or_without_a_manifest(store, model, name, damage, manifest):
    folder = store.folder("encoder", model)
    if not manifest:
        (folder / MANIFEST).unlink()
    damage(folder / name)
    assert not store.holds("encoder", model)


def test_a_damaged_model_is_converted_again_on_first_use(store, model):
    before = Encoder.from_store(store, model).encode(["hello"])
    cut(store.folder("encoder", model) / "model.onnx.data")
    assert np.allclose(Encoder.from_store(store, model).encode(["hello"]), before)
    assert [path for path in store.root.iterdir() if path.is_dir()] == [
        store.folder("encoder", model)
    ]


@pytest.mark.parametrize("damage", [cut, os.remove])
def test_a_whole_model_without_a_manifest_is_kept(store, model, damage, capfd):
    damage(store.folder("encoder", model) / MANIFEST)
    folder = store.converted("encoder", model)
    assert "converting" not in capfd.readouterr().err
    assert "model.onnx.data" in (folder / MANIFEST).read_text()


def test_a_cached_prompt_that_was_cut_short_is_dropped_and_the_model_kept(store, model, capfd):
    folder = store.folder("encoder", model)
    for name in ("prompt-whole.npy", "prompt-cut.npy"):
        np.save(folder / name, np.zeros(100))
    cut(folder / "prompt-cut.npy")
    store.converted("encoder", model)
    assert [file.name for file in folder.glob("*.npy")] == ["prompt-whole.npy"]
    assert "converting" not in capfd.readouterr().err


def test_a_conversion_that_runs_out_of_room_says_so_and_leaves_nothing(model, tmp_path):
    with files_limited_to(20_000), pytest.raises(DiskFullError, match="QUANDARY_CACHE"):
        ModelStore(tmp_path).converted("encoder", model)
    assert not [path for path in tmp_path.iterdir() if path.is_dir()]
