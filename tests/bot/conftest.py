from functools import partial

import pytest

from tests.bot.harness import run_cli, slack_bot
from tests.fakes import FakeModels
from tests.postgres import MISSING, PROGRAMS, postgres


@pytest.fixture(scope="session")
def postgres_server():
    if not PROGRAMS:
        pytest.skip(MISSING)
    with postgres() as server:
        yield server


@pytest.fixture(params=["sqlite", "postgres"])
def backend(request, monkeypatch, home):
    """Whatever uses it runs on each database. Parametrise it indirectly to name one."""
    if request.param == "postgres":
        url = request.getfixturevalue("postgres_server").new_database()
        monkeypatch.setenv("QUANDARY_DATABASE_URL", url)
    return request.param


@pytest.fixture
def models():
    return FakeModels()


@pytest.fixture
def bot(models, backend, request):
    """Parametrise it indirectly with settings to change."""
    with slack_bot(models, **getattr(request, "param", {})) as running:
        yield running


@pytest.fixture
def slack(bot):
    return bot.slack


@pytest.fixture
def cli(models):
    return partial(run_cli, models)
