import pytest

from inference.errors import ModelError
from inference.store import ModelStore


def test_a_model_that_cannot_be_fetched_names_the_fix_and_leaves_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_ENDPOINT", "http://127.0.0.1:9")
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    with pytest.raises(ModelError, match=r"nobody/nothing.*Check the name") as caught:
        ModelStore(tmp_path).converted("scorer", "nobody/nothing")
    assert "\n" not in str(caught.value)
    assert not [path for path in tmp_path.iterdir() if path.is_dir()]
