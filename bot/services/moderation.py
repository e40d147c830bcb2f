"""Moderator operations that Slack and the terminal share: reading reviews, retiring principles."""

from dataclasses import dataclass

from bot.conversation.case import Case, Remark, Review
from bot.conversation.effects import Act, Record
from bot.conversation.review import barred, is_moderator
from bot.screens import moderator
from bot.screens.notice_builder import NoticeBuilder
from bot.screens.screen import Screen
from bot.services.cases import CaseService
from bot.store import audit, retired


class BarredError(Exception):
    """A moderator operation was refused, for the reason in `remark`."""

    def __init__(self, remark: Remark) -> None:
        self.remark = remark


@dataclass(frozen=True)
class Moderation:
    """The moderator operations of one user. Every method checks their permission again."""

    case_service: CaseService
    builder: NoticeBuilder
    workspace: str
    user: str

    def open(self, case_id: str, number: int) -> tuple[Case, Review]:
        """Return a case and its review, or raise `BarredError` if the user may not read them."""
        case = self.case_service.case(case_id)
        if remark := barred(case, number, self.user, self.case_service.settings.moderators):
            raise BarredError(remark)
        if case is None or (review := case.review(number)) is None:
            raise BarredError(Remark.GONE)
        return case, review

    def screen(self, case_id: str, number: int) -> Screen:
        case, review = self.open(case_id, number)
        with self.case_service.database.reading() as db:
            return moderator.item(self.builder, case, review, self.user, retired.listed(db))

    def retire(self, case_id: str, number: int, key: str) -> None:
        """Retire the principle with this key, which must be one chosen for the reviewed turn."""
        case, review = self.open(case_id, number)
        offers = filter(moderator.can_retire, case.turns[review.turn].approved)
        texts = {retired.key(offer.principle.text): offer.principle.text for offer in offers}
        if key not in texts:
            raise BarredError(Remark.CHANGED)
        workspace, now = case.place.workspace, self.case_service.clock()
        with self.case_service.database.writing(key) as db:
            retired.add(db, workspace, texts[key], now)
            audit.add(db, workspace, Record(Act.RETIRED, key, self.user), now)

    def restore(self, key: str) -> bool:
        """Restore a retired principle, and return whether it had been retired."""
        if not is_moderator(self.user, self.case_service.settings.moderators):
            raise BarredError(Remark.NOT_MODERATOR)
        with self.case_service.database.writing(key) as db:
            if found := retired.remove(db, key):
                record = Record(Act.RESTORED, key, self.user)
                audit.add(db, self.workspace, record, self.case_service.clock())
        return found
