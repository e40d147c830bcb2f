"""Loads the models and indexes the corpora while the bot is already answering."""

import logging
import threading

from bot.models import Models
from bot.store.shared_index import SharedIndex

log = logging.getLogger(__name__)

RETRY_SECONDS = (30, 60, 300, 900, 3600)


def complete_index(models: Models, index: SharedIndex) -> None:
    """Pull the shared index, and index the corpora if any is missing.

    An index that was built with `--only` is left as it is.
    """
    index.pull()
    summary = models.index_summary()
    if summary.missing and not summary.only:
        with index.changing():
            models.build_index()


def prepare(models: Models, index: SharedIndex | None, ended: threading.Event) -> None:
    """Load triage, then the other models, then complete the index, retrying steps that fail.

    Until the corpora are indexed, principles come from the built-in library.
    """
    steps = [lambda: models.triage, models.warm]
    steps += [lambda: complete_index(models, index)] if index else []
    for pause in RETRY_SECONDS:
        for step in steps[:]:
            try:
                step()
                steps.remove(step)
            except Exception:
                log.exception("Preparing the models failed.")
        if not steps or ended.wait(pause):
            return
