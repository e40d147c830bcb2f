import re
from pathlib import Path

from bot.settings import Settings, read_settings


def test_the_docs_name_every_setting_and_no_other():
    page = (Path(__file__).parents[2] / "docs" / "settings.md").read_text(encoding="utf-8")
    named = set(re.findall(r"^\| `QUANDARY_(\w+)`", page, re.MULTILINE))
    assert named == {name.upper() for name in Settings.model_fields}


def test_moderators_are_listed_with_commas_or_spaces(monkeypatch):
    monkeypatch.setenv("QUANDARY_MODERATORS", "U1, W2 U3,")
    assert read_settings().moderators == ("U1", "W2", "U3")
