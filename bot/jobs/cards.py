"""Chooses what a card offers: the organisation's applicable rules, then general principles."""

from collections.abc import Iterable
from dataclasses import dataclass

from bot.conversation.case import MAX_CHOSEN, Offer
from bot.models import Models
from bot.screens.notice_builder import NoticeBuilder
from bot.screens.offers import offer
from bot.services.policies import Policies
from bot.store import retired
from bot.store.database import Database
from chains.interface import Framing
from inference.errors import ModelError

RULES = 2


@dataclass(frozen=True)
class Card:
    """The principles offered to an asker, and the positions of the preselected ones."""

    framing: Framing
    offers: tuple[Offer, ...]  # all cleared by the gate
    preselected: tuple[int, ...]
    no_rule: bool


@dataclass(frozen=True)
class Cards:
    database: Database
    builder: NoticeBuilder
    models: Models
    policies: Policies

    def draw(
        self,
        quandary: str,
        framing: Framing | None = None,
        shown: Iterable[str] = (),
        *,
        outsiders: bool = False,  # outsiders can read the card, so omit the organisation's rules
    ) -> Card:
        """Return a card for the quandary, leaving out retired principles and those in `shown`."""
        with self.database.reading() as db:
            exclude = {*shown, *retired.listed(db).values()}
        adviser = self.models.adviser
        found = adviser.suggest(quandary, framing, exclude)
        cleared = (offer(self.builder, p) for p in found.principles)
        general = {n: one for n, one in enumerate(cleared) if one}
        if found.principles and not general:
            raise ModelError("The gate cleared no principle. Try it with: quandary check TEXT")
        clauses = None if outsiders else self.policies.applicable(quandary)
        new = [clause for clause in clauses or () if clause.text not in exclude][:RULES]
        sided = (adviser.adopt(found.framing, clause) for clause in new)
        rules = [o for p in sided if (o := offer(self.builder, p, self.models.clause_judge))]
        ticked = [len(rules) + at for at, n in enumerate(general) if n in found.preselected]
        preselected = [*range(len(rules))[:1], *(ticked or [len(rules)])][:MAX_CHOSEN]
        offers = (*rules, *general.values())
        return Card(found.framing, offers, tuple(preselected), no_rule=clauses == [])
