import logging
import os

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "quick",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("quick")

NOWHERE = "http://127.0.0.1:9/"


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.get_closest_marker("models"):
            item.add_marker(pytest.mark.xdist_group("models"))


@pytest.fixture(autouse=True)
def home(monkeypatch, tmp_path):
    """No test sees the developer's settings or data, or can reach Slack or a corpus's host."""
    for name in list(os.environ):
        if name.startswith("QUANDARY_") and name != "QUANDARY_CACHE":
            monkeypatch.delenv(name)
    for name in ("SLACK_URL", "SOCIAL_CHEM_URL", "MORAL_STORIES_URL"):
        monkeypatch.setenv(f"QUANDARY_{name}", NOWHERE)
    monkeypatch.setenv("QUANDARY_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(autouse=True)
def _logging_is_put_back():
    loggers = [logging.getLogger(), logging.getLogger("dbos")]
    handlers = [logger.handlers[:] for logger in loggers]
    yield
    for logger, earlier in zip(loggers, handlers, strict=True):
        logger.handlers = earlier
