"""The resources that a terminal command can use."""

import logging
import tempfile
from collections.abc import Callable
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from bot.models import Models
from bot.runtime import logs
from bot.settings import Settings, read_settings

if TYPE_CHECKING:
    from bot.services.policies import Policies
    from bot.store.database import Database
    from bot.store.shared_index import SharedIndex
    from bot.terminal.inline_dispatcher import InlineDispatcher

# A mistyped QUANDARY_HOME must not look like an empty install. These commands add no data, so if
# there is no database they say so and use an empty temporary one.
_NEVER_CREATE_A_HOME = (
    "cases.",
    "indexing.info",
    "indexing.remove",
    "policy.listing",
    "policy.remove",
    "review.",
)


class Session(ExitStack):
    """The settings, models and services for one command.

    Each is created on first use, and the database and services are imported only then.
    """

    def __init__(self, make_models: Callable[[Settings], Models] | None, command: str = "") -> None:
        super().__init__()
        self.make_models = make_models or Models
        self._command = command
        logs.configure(logging.INFO)

    @cached_property
    def settings(self) -> Settings:
        return read_settings()

    @cached_property
    def models(self) -> Models:
        return self.make_models(self.settings)

    @cached_property
    def database(self) -> "Database":
        from bot.store.database import Database, database_exists, describe_missing
        from bot.terminal.output import note

        settings = self.settings
        if self._command.startswith(_NEVER_CREATE_A_HOME) and not database_exists(settings):
            note(describe_missing(settings))
            empty = Path(self.enter_context(tempfile.TemporaryDirectory()))
            settings = settings.model_copy(update={"home": empty})
        database = Database.from_settings(settings)
        self.callback(database.close)
        return database

    @cached_property
    def shared_index(self) -> "SharedIndex":
        from bot.store.shared_index import SharedIndex

        return SharedIndex(self.database, self.settings.index_path)

    @cached_property
    def policies(self) -> "Policies":
        from bot.services.policies import Policies

        return Policies(self.database, self.models)

    @cached_property
    def dispatcher(self) -> "InlineDispatcher":
        from bot.terminal.inline_dispatcher import InlineDispatcher

        dispatcher = InlineDispatcher(self.settings, self.database, self.models)
        self.callback(dispatcher.work.prefetch.drop)
        dispatcher.tidy()
        return dispatcher
