"""The `quandary fetch` and `quandary backup` commands."""

from argparse import Namespace
from pathlib import Path

from bot.runtime.preparation import complete_index
from bot.store.backup import back_up
from bot.terminal.output import write
from bot.terminal.session import Session
from index.sources import printable


def fetch(session: Session, arguments: Namespace) -> None:
    session.models.warm()
    _ = session.models.clause_judge
    if session.settings.fetch_corpora and not arguments.no_corpora:
        complete_index(session.models, session.shared_index)
    write(
        f"The models are in {session.settings.cache}, and any index is in {session.settings.home}."
    )


def backup(session: Session, arguments: Namespace) -> None:
    folder = Path(arguments.folder)
    saved = back_up(session.settings, folder)
    cases = f"{saved.cases:,} case{'s' * (saved.cases != 1)}"
    write(
        f"Saved. It holds the database of {session.settings.home}, with {cases}"
        f"{', and its index' * saved.has_index}. "
        f"To restore it, stop the bot and use {printable(folder)} as QUANDARY_HOME."
    )
