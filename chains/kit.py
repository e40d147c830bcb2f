"""The models that the chains share."""

from dataclasses import dataclass

from chains.sides import Sides
from chains.values import Values
from chains.weighing import Weigher
from chains.writer import Writer
from inference.models import Encoder
from moral.verdict import Judge


@dataclass(frozen=True)
class Kit:
    writer: Writer
    judge: Judge
    sides: Sides
    weigher: Weigher
    values: Values
    encoder: Encoder
    fluent: bool  # a small model wanders after one sentence, and its next steps serve any side
