"""Decides whether a casebook note fits a quandary. One that does not is worse than none."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from chains.counsel import Framing
from chains.sides import Sides
from index.casebook.search import Match
from inference.models import Encoder

# The likeness that a note needs. The honest way out of a wrong act varies less from case to case.
FITS = 0.58
FITS_WRONG = 0.52
SURE = 0.5  # the chance of favouring its own option that each of a note's principles needs


def fitting_note(
    framing: Framing, matches: Sequence[Match], sides: Sides, encoder: Encoder
) -> Framing:
    """Return `framing` with the nearest note that fits, if any, and the options in its order.

    A note fits if it is near, agrees on whether an option is wrong, and has principles that
    each clearly favour one of the asker's options.
    """
    least = FITS_WRONG if framing.wrong else FITS
    for match in matches:
        noted = match.note.options
        if match.likeness < least or noted[1].wrong != bool(framing.wrong):
            continue
        # The principle of a wrong option is worded to favour the other, so it tells nothing here.
        leanings = np.array([sides.leanings(o.principle, framing) for o in noted if not o.wrong])
        alike = encoder.encode([o.text for o in noted]) @ encoder.encode(framing.options).T
        first, second = framing.options
        if not framing.wrong and np.trace((alike + leanings)[::-1]) > np.trace(alike + leanings):
            first, second, leanings = second, first, leanings[:, ::-1]
        if leanings.diagonal().min() > SURE:
            return replace(framing, options=(first, second), note=match.note)
    return framing
