"""Decides which casebook notes fit a quandary. One that does not is worse than none."""

from collections.abc import Sequence
from dataclasses import replace

from chains import prompts
from chains.dialogue import Dialogue
from chains.interface import Framing
from index.casebook.search import Match

APTNESS_WEIGHT = 0.0125  # of the model's opinion of a note's title, beside the note's likeness
# The scores that a note needs for its principles to be offered, and for its advice to be read.
FITS = 0.36
NEAR = 0.17
LONG_HANDICAP = 0.1  # a long letter is more like every note than a short message is
ADVISERS = 2  # with two notes in view, the model leans less on what only one of them assumes
RIVAL = 0.08  # how far behind the best note the second may be


def reranked(dialogue: Dialogue, matches: Sequence[Match]) -> list[Match]:
    """Add how well each note's kind would do as the quandary's title, and put the best first.

    Likeness finds the subject. The model can also tell who is in which position.
    """
    titles = [prompts.title_reply(match.note.kind) for match in matches]
    handicap = LONG_HANDICAP * prompts.is_long(dialogue.quandary)
    scored = [
        replace(match, score=match.score + APTNESS_WEIGHT * aptness - handicap)
        for match, aptness in zip(matches, dialogue.aptness(prompts.TITLE, titles), strict=True)
    ]
    return sorted(scored, key=lambda match: match.score, reverse=True)


def near_notes(matches: Sequence[Match], *, wrong: bool) -> list[Match]:
    """Return the best few matches that agree on whether an option is wrong."""
    near = [m for m in matches if m.score >= NEAR and m.note.options[1].wrong == wrong]
    return [match for match in near[:ADVISERS] if match.score >= near[0].score - RIVAL]


def with_notes(framing: Framing, matches: Sequence[Match]) -> Framing:
    """Return `framing` with the advice of the near notes, and with the best one if it fits.

    A note that fits also names the options, so that each of its principles is on the right side.
    A wrong act keeps the model's name for it, which is closer to what the asker has in mind.
    """
    near = near_notes(matches, wrong=bool(framing.wrong))
    framing = replace(framing, advice=tuple(match.note.advice for match in near))
    if not near or near[0].score < FITS:
        return framing
    first, second = (option.text for option in near[0].note.options)
    options = framing.options if framing.wrong else (first, second)
    return replace(framing, options=options, note=near[0].note)
