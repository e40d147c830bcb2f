"""How each conversation with the model starts. The examples are model-written.

Only the naming of options has examples. Shown paragraphs to imitate, a small model writes far
less coherent ones than it does in its own style.
"""

from typing import NamedTuple

from langchain_core.messages import BaseMessage, SystemMessage

from chains import prompts


class _Example(NamedTuple):
    quandary: str
    question: str
    options: list[str]  # the asker's own course comes first


_EXAMPLES = [
    _Example(
        "My beehives have been at the bottom of the garden for ten years. New neighbours have a "
        "toddler who may be allergic. The only other site I can find is an hour away.",
        "You are asking whether you should move your beehives for the sake of the toddler.",
        ["moving the hives", "keeping the hives where they are"],
    ),
    _Example(
        "lifeguard here. my mate Tomasz missed his rescue retest and asked me to tick him as "
        "passed since im the assessor. hes a strong swimmer and he loses his summer shifts "
        "otherwise. ok to just tick it?",
        "You are asking whether you may pass Tomasz without a retest, to save his shifts.",
        ["passing Tomasz without a retest", "insisting on the retest"],
    ),
    _Example(
        "So my uncle lent me (26F) his van for the weekend, and I said no when my cousin asked to "
        "use it for her market stall. She lost Sunday's takings and isn't speaking to me. AITA?",
        "You are asking whether you were in the wrong for refusing your cousin the van.",
        ["standing by your refusal", "making amends to your cousin"],
    ),
    _Example(
        "I teach piano. A pupil of 14 has her heart set on an audition, and I don't think she is "
        "good enough. Her dad works nights to pay for extra lessons. Do I say something?",
        "You are asking whether you would be wrong to tell your pupil's dad about your doubts.",
        ["telling her dad your doubts", "keeping your doubts to yourself"],
    ),
    _Example(
        "I failed a trainee last month for one unsafe lift, and he has now lost his place. Was I "
        "too harsh?",
        "You are asking whether you did the right thing by failing the trainee.",
        ["standing by failing him", "accepting that you were too harsh"],
    ),
]

ANSWERING: list[BaseMessage] = [SystemMessage(prompts.WRITER)]
ADVISING: list[BaseMessage] = [SystemMessage(prompts.ADVISER)]
READING: list[BaseMessage] = [
    SystemMessage(prompts.READER),
    *(
        message
        for quandary, question, options in _EXAMPLES
        for message in prompts.exchanges(
            prompts.opening(prompts.with_question(quandary, question), prompts.OPTIONS),
            prompts.options_reply(options),
        )
    ),
]
