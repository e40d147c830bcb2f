import logging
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


@pytest.fixture(autouse=True)
def _logging_is_put_back():
    loggers = [logging.getLogger(), logging.getLogger("dbos")]
    handlers = [logger.handlers[:] for logger in loggers]
    yield
    for logger, earlier in zip(loggers, handlers, strict=True):
        logger.handlers = earlier
