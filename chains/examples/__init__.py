"""The worked examples that start each conversation with the model. All are model-written.

A small model imitates these more than it obeys instructions. They are literal on purpose: it can
restate facts and apply a given point to them, but its own flourishes are mostly unsound.
"""

from chains.examples.answers import ANSWERING
from chains.examples.replies import FOLLOWING

__all__ = ["ANSWERING", "FOLLOWING"]
