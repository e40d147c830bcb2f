"""The asker's own facts. The program quotes them, since a small model garbles who did what."""

from chains import prompts
from inference.models import Encoder
from moral.sentences import plain, sentences
from moral.verdict import Judge

LETTER_SENTENCES = 6  # a shorter quandary is still in the reader's mind
FACT_WORDS = range(8, 36)
BEARING = 0.42


class Facts:
    def __init__(self, quandary: str, encoder: Encoder, judge: Judge) -> None:
        self._quandary, self._encoder, self._judge = quandary, encoder, judge
        told = [plain(sentence) for sentence in sentences(quandary)]
        usable = list(filter(_quotable, told)) if len(told) >= LETTER_SENTENCES else []
        self._left = dict(zip(usable, encoder.encode(usable), strict=True)) if usable else {}

    def take(self, principle: str, option: str | None) -> str:
        """The sentence that bears most on them, or "" if none does. None is given twice."""
        if not self._left:
            return ""
        (topic,) = self._encoder.encode([f"{principle} {option or ''}"])
        fact = max(self._left, key=lambda sentence: float(self._left[sentence] @ topic))
        if self._left[fact] @ topic < BEARING:
            return ""
        del self._left[fact]
        cleared = self._judge.judge(prompts.heading(principle, fact), self._quandary).passed
        return fact if cleared else ""


def _quotable(sentence: str) -> bool:
    return len(sentence.split()) in FACT_WORDS and not {"?", '"', ":"} & set(sentence)
