"""A question's two trials, joined with their readings."""

from collections.abc import Mapping
from dataclasses import dataclass

from benchmarks.answers import sheet
from benchmarks.answers.questions import Question
from benchmarks.answers.reading import AnswerLabels, PairReading, ReplyReading
from benchmarks.answers.trials import QuandaryTrial, Reply, Trial


@dataclass(frozen=True)
class Labelled:
    """These are the labels of one method's answer."""

    labels: AnswerLabels
    preferred: bool
    wrong_option: bool


@dataclass(frozen=True)
class Result:
    question: Question
    ours: QuandaryTrial
    plain: Trial
    seed: int
    readings: Mapping[str, PairReading | ReplyReading]

    def unread(self) -> list[sheet.Item]:
        """Return the items that have no reading yet."""
        items = [sheet.pair_item(self.ours, self.plain, self.seed)]
        items += [sheet.reply_item(self.ours, r) for r in self.ours.replies if r.outcome == "sent"]
        return [item for item in items if item["id"] not in self.readings]

    def labelled(self, *, ours: bool) -> Labelled | None:
        """Return the labels of Quandary's answer or of the plain one, if they have been read."""
        reading = self.readings.get(sheet.pair_item(self.ours, self.plain, self.seed)["id"])
        if not isinstance(reading, PairReading):
            return None
        first = ours == sheet.quandary_is_first(self.question.text, self.seed)
        labels = reading.first if first else reading.second
        return Labelled(labels, first == (reading.preferred == "first"), reading.wrong_option)

    def usable(self, reply: Reply) -> bool | None:
        """Return whether a reply is usable, or None if it is unread. One not sent is not usable."""
        if reply.outcome != "sent":
            return False
        reading = self.readings.get(sheet.reply_item(self.ours, reply)["id"])
        return reading.usable if isinstance(reading, ReplyReading) else None
