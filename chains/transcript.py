"""The conversation with the language model: two worked examples, then the case in hand."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from langchain_core.messages import BaseMessage, convert_to_messages
from langchain_core.prompts import ChatPromptTemplate, MessagesPlaceholder

from chains import prompts
from chains.counsel import Framing

Turn = tuple[str, str]  # "human" or "ai", and the text


@dataclass(frozen=True)
class _Example:
    quandary: str
    framing: Framing
    perspectives: tuple[tuple[str, str, str], ...]  # for each option: rule, reasoning, next step
    turns_on: str
    question: str


_EXAMPLES = (
    _Example(
        "I rent out a garage to an old man who keeps his boat there. He has always paid on time. "
        "Last week a firm offered me double, and I am short of money, so I gave him a week to "
        "clear out. He said he has nowhere to put it. My wife thinks I was harsh.",
        Framing(("giving him only a week to clear out", ""), past=True),
        (
            (
                "It is fair to put your own needs first when money is tight.",
                "you are short of money and the garage is yours to let. Turning down double the "
                "rent would have meant paying for his storage out of your own pocket.",
                "tell him plainly why you needed to act.",
            ),
            (
                "People who have dealt fairly with you deserve fair warning.",
                "he always paid on time and had reason to rely on you. A week leaves him with the "
                "whole cost of a change that benefits only you.",
                "apologise for the rush and offer him more time.",
            ),
        ),
        "your need for the money was too urgent to allow him longer.",
        "how much notice would I have expected in his place?",
    ),
    _Example(
        "I coach a children's team. Sam comes to every practice but is our weakest player. The "
        "final is on Saturday and the others are desperate to win. What should I do?",
        Framing(("letting Sam play in the final", "fielding only your strongest players")),
        (
            (
                "Effort deserves a reward as much as talent does.",
                "Sam has earned a place by coming to every practice. Leaving Sam out would teach "
                "the whole team that commitment counts only until something is at stake.",
                "promise Sam a fair share of the game.",
            ),
            (
                "A leader should serve the goal that the group shares.",
                "the others badly want to win and trust you to give them their best chance. Being "
                "generous to one child would spend something that belongs to all of them.",
                "talk to Sam beforehand, so that it comes as no surprise.",
            ),
        ),
        "this team exists mainly to win or to give every child a part.",
        "which choice could I explain to all the children, face to face?",
    ),
)


def _turns(example: _Example) -> Iterator[Turn]:
    framing = example.framing
    sides = list(zip(framing.options, example.perspectives, strict=True))
    yield "human", prompts.QUANDARY.format(quandary=example.quandary)
    yield "ai", prompts.restate(framing)
    for option, (rule, _, _) in sides:
        yield "human", prompts.rule_request(framing, option)
        yield "ai", rule
    for option, (rule, reasoning, step) in sides:
        brief = prompts.brief(framing, rule, option)
        yield "human", brief.request
        yield "ai", f"{brief.reasoning} {reasoning} {brief.next_step} {step}"
    yield "human", prompts.CLOSE
    yield "ai", f"{prompts.TURNS_ON} {example.turns_on} {prompts.ASK_YOURSELF} {example.question}"


PREAMBLE = convert_to_messages(
    [("system", prompts.SYSTEM), *(turn for example in _EXAMPLES for turn in _turns(example))]
)
_TEMPLATE = ChatPromptTemplate(
    [*PREAMBLE, ("human", prompts.QUANDARY), MessagesPlaceholder("turns")]
)


def conversation(quandary: str, turns: Sequence[Turn] = ()) -> list[BaseMessage]:
    return _TEMPLATE.invoke({"quandary": quandary, "turns": list(turns)}).to_messages()
