"""Write this schema version's fixture: `python -m tests.bot.databases.write`.

It holds an answer, an open card, a reply in review, and a question whose jobs have not run.
"""

import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from bot.conversation.case import Place, Via
from bot.conversation.events import Asked
from bot.fake_slack.entities import TEAM
from bot.jobs.queues import Queues
from bot.services.cases import CaseService
from bot.settings import Settings
from bot.store.database import Database
from tests.bot.harness import slack_bot
from tests.fakes import BAD, QUANDARY, FakeModels

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        with slack_bot(FakeModels(), home=home) as bot:
            bot.answer()
            bot.ask(text="Should I lend my brother the car?")
            bot.models.adviser.script = {1: BAD}
            bot.answer(text="Should I sign the report?")
            bot.share()
        settings = Settings(**bot.settings)
        with closing(Database.from_settings(settings)) as database:
            asked = Asked(bot.slack.user("bob"), Place(TEAM, Via.COMMAND), QUANDARY)
            CaseService(settings, database, Queues(database)).submit("unanswered", asked)
        with closing(sqlite3.connect(Path(home, "quandary.sqlite"))) as db:
            db.execute("PRAGMA foreign_keys=ON")
            db.execute("DELETE FROM workflow_status WHERE status = 'SUCCESS'")
            db.commit()
            (version,) = db.execute("SELECT * FROM alembic_version").fetchone()
            db.execute("VACUUM INTO ?", [str(Path(__file__).with_name(f"v{version}.sqlite"))])
