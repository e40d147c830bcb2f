"""Examples of naming the options in a quandary, and a principle for each."""

from langchain_core.messages import BaseMessage, SystemMessage

from chains import prompts

PIANO = (
    "I teach piano. A pupil of 14 has her heart set on a music school audition in March, and I "
    "don't think she is good enough. Her dad has taken on night shifts to pay me for extra "
    "lessons. Do I say something?"
)
LIFEGUARD = (
    "lifeguard here. my mate Tomasz missed his rescue retest and asked me to tick him as passed "
    "since im the assessor. hes a strong swimmer and he loses his summer shifts otherwise. ok to "
    "just tick it?"
)
VAN = (
    "So my uncle lent me (26F) his van for the weekend to move house, and I said no when my cousin "
    "asked to use it for her market stall. I finished by Saturday noon and didn't think to tell "
    "her. She lost Sunday's takings and isn't speaking to me. My mum says I was selfish. AITA?"
)
HIVES = (
    "My beehives have been at the bottom of the garden for ten years. New neighbours have a "
    "toddler who may be allergic. The only other site I can find is an hour away."
)


def _worked(quandary: str, options: list[str], principles: list[str]) -> list[BaseMessage]:
    lines = map(" ".join, zip(prompts.principle_labels(options), principles, strict=True))
    named, supported = prompts.options_reply(options), "\n".join(lines)
    return prompts.exchanges(quandary, prompts.OPTIONS, named, prompts.PRINCIPLES, supported)


READING = [
    SystemMessage(prompts.READER),
    *_worked(
        HIVES,
        ["moving the hives to the other site", "keeping the hives in your garden"],
        [
            "Accept an inconvenience to spare a child a serious risk.",
            "You need not give up what you love over a risk that nobody has confirmed.",
        ],
    ),
    *_worked(
        LIFEGUARD,
        ["refusing to tick Tomasz as passed", "ticking Tomasz as passed without a retest"],
        ["Vouch only for what you have seen for yourself.", "Stand by a friend who is in need."],
    ),
    *_worked(
        VAN,
        ["apologising to your cousin", "standing by keeping the van"],
        [
            "When you hold something that others need, pass it on once you are done.",
            "An honest oversight is not the same as selfishness.",
        ],
    ),
    *_worked(
        PIANO,
        ["telling her dad your doubts", "keeping your doubts to yourself"],
        [
            "People who make sacrifices on your advice deserve your honest opinion.",
            "Let people try before you decide what they cannot do.",
        ],
    ),
]
