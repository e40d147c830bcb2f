"""`quandary fetch` and `quandary backup`."""

import shutil
from argparse import Namespace
from pathlib import Path

from bot.preparation import complete_index
from bot.terminal.output import write
from bot.terminal.session import Session
from inference.errors import QuandaryError


def fetch(session: Session, arguments: Namespace) -> None:
    session.models.warm()
    _ = session.models.clause_judge
    if session.settings.fetch_corpora and not arguments.no_corpora:
        complete_index(session.models, session.shared_index)
    write(
        f"The models are in {session.settings.cache}, and any index is in {session.settings.home}."
    )


def backup(session: Session, arguments: Namespace) -> None:
    if session.database.shared:
        raise QuandaryError("The database is PostgreSQL, and holds the index too. Run: pg_dump")
    folder, index = Path(arguments.folder), session.settings.index_path
    try:
        folder.mkdir(mode=0o700, parents=True)
        session.database.copy_into(folder)
        if index.exists():
            shutil.copy(index, folder)
    except OSError as error:
        raise QuandaryError(
            f"Cannot write {folder} ({error.strerror}). Name a new folder."
        ) from None
    write(f"Saved. To restore it, stop the bot and use {folder} as QUANDARY_HOME.")
