import pytest

from bot.models import Models
from bot.settings import Settings
from tests.conftest import NOWHERE


@pytest.fixture(scope="session")
def models(tmp_path_factory):
    """The default models, with the built-in library alone."""
    defaults = {name: field.default for name, field in Settings.model_fields.items()}
    places = {"home": tmp_path_factory.mktemp("home"), "cache": Settings().cache}
    places |= dict.fromkeys(["slack_url", "social_chem_url", "moral_stories_url"], NOWHERE)
    found = Models(Settings(**defaults | places))
    found.warm()
    return found
