"""Loading the models and indexing the corpora, while the bot already answers."""

import logging
import threading

from bot.models import Models
from bot.store.shared_index import SharedIndex

log = logging.getLogger(__name__)

RETRY_SECONDS = (30, 60, 300, 900, 3600)


def complete_index(models: Models, index: SharedIndex) -> None:
    index.pull()
    summary = models.index_summary()
    if summary.missing and not summary.only:
        with index.changing():
            models.build_index()


def prepare(models: Models, index: SharedIndex | None, ended: threading.Event) -> None:
    """Triage first. Until the corpora are indexed, the built-in library serves."""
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
