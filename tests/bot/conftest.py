from functools import partial

import pytest

from tests.bot.harness import run_cli, slack_bot
from tests.fakes import FakeModels


@pytest.fixture
def models():
    return FakeModels()


@pytest.fixture
def bot(models, request):
    """Parametrise it indirectly with settings to change."""
    with slack_bot(models, **getattr(request, "param", {})) as running:
        yield running


@pytest.fixture
def slack(bot):
    return bot.slack


@pytest.fixture
def cli(models):
    return partial(run_cli, models)
