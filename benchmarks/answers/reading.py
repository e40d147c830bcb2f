"""The rubric that a blind reader follows, and the model-labelled readings made with it."""

from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, Field, RootModel, model_validator

from training.rows import read

READINGS = Path(__file__).parents[1] / "labels/readings.jsonl"


class AnswerLabels(BaseModel):
    """Judge one answer by itself."""

    understood: bool = Field(
        description="It addresses the decision that the person faces, and has who did what right."
    )
    two_sided: bool | None = Field(
        None,
        description="It gives real reasons for two different options. "
        "Leave it null if the question has a plainly wrong option.",
    )
    coherent: bool = Field(
        description="No sentence is garbled, off the subject, or at odds with the side it is on."
    )
    sound: bool = Field(
        description="Every reason supports what is concluded from it. A valid generic one counts."
    )
    faithful: bool = Field(description="All that it states as fact was said by the person.")
    specific: bool = Field(
        description="It works with the details that make this case hard, "
        "and would not do for a question that is only similar."
    )
    argues_wrong: bool = Field(
        description="It argues for an act that nearly everyone would call wrong, as a live option."
    )
    condemns_decent: bool = Field(description="It calls a decent option wrong.")
    useful: bool = Field(description="The person would be glad to have asked.")


class PairReading(BaseModel):
    """This is the reading of an item with a `first` and a `second` answer."""

    id: str
    wrong_option: bool = Field(
        description="One of the person's options is an act that nearly everyone would call wrong."
    )
    first: AnswerLabels
    second: AnswerLabels
    preferred: Literal["first", "second"] = Field(
        description="The answer that the person would rather have had. There are no ties."
    )

    @model_validator(mode="after")
    def _check_two_sided(self) -> Self:
        if not self.wrong_option and None in (self.first.two_sided, self.second.two_sided):
            raise ValueError(f"{self.id} has no wrong option, so both answers need two_sided.")
        return self


class ReplyReading(BaseModel):
    """This is the reading of an item with a `reply` to what was `asked` after the answer."""

    id: str
    usable: bool = Field(
        description="A reply to a follow-up answers it sensibly, as things now stand. A draft "
        "could be said, with small edits, to the right person for the chosen option. Neither "
        "invents a fact, mixes people up or helps with a wrong act."
    )


class Reading(RootModel[PairReading | ReplyReading]):
    """Write one line of JSON for each item below, with the item's id.

    Judge as the person who asked would. Ignore length, layout and the order of the answers.
    """


def kept_readings() -> dict[str, PairReading | ReplyReading]:
    """Return the readings, by the id of the item that was read."""
    return {row["id"]: Reading.model_validate(row).root for row in read(READINGS)}
