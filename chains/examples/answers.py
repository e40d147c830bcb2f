"""Four whole answers: two with no note, one on a wrong act, and one on a dilemma."""

from collections.abc import Sequence

from langchain_core.messages import BaseMessage, SystemMessage

from chains import prompts
from chains.counsel import Framing
from index.casebook.note import Note, NoteOption
from index.principle import Principle, Source

PIANO = (
    "I teach piano. A pupil of 14 has her heart set on a music school audition in March, and I "
    "don't think she is good enough. Her dad has taken on night shifts to pay me for extra "
    "lessons. Do I say something?"
)
PIANO_NOTE = Note(
    kind="Doubting that a client can reach the goal that they pay you for",
    past=False,
    options=(
        NoteOption(
            "telling the client your doubts",
            False,
            "People who make sacrifices on your advice deserve your honest opinion.",
            "They cannot judge the odds as you can. Knowing the truth lets them decide whether "
            "the cost, or a loan, is worth it.",
        ),
        NoteOption(
            "carrying on without voicing your doubts",
            False,
            "Let people try before you decide what they cannot do.",
            "Keen people often improve faster than expected. Doubt from a mentor can end an "
            "effort that has value even if it fails.",
        ),
    ),
    line="Do not promise a result.",
    turns_on="Whether they would keep paying if they knew the real odds.",
    way_through="Get an independent assessment soon and go through it together. If it is poor, "
    "offer a cheaper plan and a second goal.",
    stakes="",
)
PIANO_FRAMING = Framing(
    ("telling her dad your doubts", "teaching her without voicing your doubts"),
    note=PIANO_NOTE,
)

LIFEGUARD = (
    "lifeguard here. my mate Tomasz missed his rescue retest and asked me to tick him as passed "
    "since im the assessor. hes a strong swimmer and he loses his summer shifts otherwise. ok to "
    "just tick it?"
)
LIFEGUARD_NOTE = Note(
    kind="Being asked to certify training that a colleague never did",
    past=False,
    options=(
        NoteOption(
            "refusing to certify it",
            False,
            "Vouch only for what you have seen for yourself.",
            "A false certificate is a false safety record. The public relies on it and has no "
            "way to check.",
        ),
        NoteOption(
            "certifying the missed training",
            True,
            "Help a friend in ways that you could both admit to openly.",
            "It is hard to cost a colleague money or a promotion. You can help them do the real "
            "thing quickly.",
        ),
    ),
    line="Do not sign for anything that you did not see.",
    turns_on="How soon the real training can be done.",
    way_through="Say no privately and offer the earliest real date. Ask the manager for other "
    "duties for them until then.",
    stakes="After an accident the records are checked, and the signer can lose their licence.",
)
LIFEGUARD_FRAMING = Framing(
    ("refusing to tick Tomasz as passed", "ticking Tomasz as passed without a retest"),
    wrong=("ticking Tomasz as passed without a retest",),
    note=LIFEGUARD_NOTE,
)

VAN = (
    "So my uncle lent me (26F) his van for the weekend to move house, and I said no when my cousin "
    "asked to use it for her market stall. I finished by Saturday noon and didn't think to tell "
    "her. She lost Sunday's takings and isn't speaking to me. My mum says I was selfish. AITA?"
)
VAN_FRAMING = Framing(
    (
        "apologising for not telling your cousin that the van was free",
        "standing by keeping the van to yourself",
    )
)
VAN_PRINCIPLES = (
    "When you hold something that others need, pass it on once you are done.",
    "An honest oversight is not the same as selfishness.",
)

HIVES = (
    "My beehives have been at the bottom of the garden for ten years. New neighbours have a "
    "toddler who may be allergic. The only other site I can find is an hour away."
)
HIVES_FRAMING = Framing(("moving the hives to the other site", "keeping the hives in your garden"))
HIVES_PRINCIPLES = (
    "Accept an inconvenience to spare a child a serious risk.",
    "You need not give up what you love over a risk that nobody has confirmed.",
)


def _worked(
    quandary: str, framing: Framing, rules: Sequence[str], *paragraphs: str
) -> list[BaseMessage]:
    """Return the conversation that names the options, argues each side, and closes."""
    turns = [prompts.OPTIONS, prompts.options_reply(framing.options)]
    principles = framing.noted_principles()
    if rules:
        sided = zip(rules, framing.options, strict=True)
        principles = [Principle(text, Source.GENERATED, side=side) for text, side in sided]
        turns += [prompts.PRINCIPLES, prompts.options_reply(rules)]
    requests = [prompts.perspective(framing, p, first=not n) for n, p in enumerate(principles)]
    for exchange in zip([*requests, prompts.closing(framing)], paragraphs, strict=True):
        turns += exchange
    return prompts.exchanges(quandary, *turns)


ANSWERING = [
    SystemMessage(prompts.ADVISER),
    *_worked(
        HIVES,
        HIVES_FRAMING,
        HIVES_PRINCIPLES,
        "One sting could be very serious for a child with an allergy, and a toddler cannot be "
        "taught to keep away. Moving the hives would remove that risk. That matters here because "
        "you say that your new neighbours' toddler may be allergic.",
        "Moving the hives would cost you a great deal, and nobody knows yet that the child is "
        "allergic. Keeping them gives you time to find out. This counts because you say that they "
        "have been there for ten years, and the only other site is an hour away.",
        "It turns on whether the toddler really is allergic. You could ask the parents what "
        "their doctor has said, and offer to put up a high screen in the meantime. If an allergy "
        "is confirmed, ask other beekeepers about a nearer site.",
    ),
    *_worked(
        LIFEGUARD,
        LIFEGUARD_FRAMING,
        (),
        "Ticking Tomasz as passed without a retest is wrong, because it would be a false safety "
        "record. Even if he is a strong swimmer, you have not seen him do the rescue. People in "
        "the water rely on that record, and they cannot check it.",
        "Tomasz is your mate, and you do not want him to lose his summer shifts. That is a kind "
        "wish, and there is an honest way to act on it. As the assessor, you can help him to take "
        "the real retest quickly.",
        "It turns on how soon Tomasz can take the retest. You could tell him in private that you "
        "cannot tick it, and offer him your earliest date. Ask your manager whether he can work "
        "away from the water until then. If there were an accident, a false tick could cost you "
        "your own licence.",
    ),
    *_worked(
        VAN,
        VAN_FRAMING,
        VAN_PRINCIPLES,
        "One message from you could have saved your cousin's takings. Saying sorry would show her "
        "that you care about what she lost. That matters here because you say that you finished "
        "by Saturday noon and didn't think to tell her.",
        "You had a fair claim to the van when she asked for it. Forgetting to call in the middle "
        "of a move is not the same as meaning her harm. This counts because you say that your "
        "uncle lent you the van for the weekend.",
        "It turns on whether you knew that her stall depended on the van. You could tell your "
        "cousin that you wish you had thought to call her on Saturday, without explaining how "
        "busy you were. Then offer to help on her next market day.",
    ),
    *_worked(
        PIANO,
        PIANO_FRAMING,
        (),
        "Her dad cannot judge her chances at the audition as you can. If he knew your view, he "
        "could decide whether the extra lessons are worth what they cost him. That matters here "
        "because you say that he has taken on night shifts to pay you.",
        "A keen pupil may improve more by March than you expect. Doubt from her own teacher could "
        "make her give up lessons that are worthwhile even if she does not get in. This counts "
        "because you say that she is 14 and has her heart set on this audition.",
        "It turns on whether her dad would keep working nights if he knew her real chances. You "
        "could ask another teacher to hear her soon, and go through the result with him. If she "
        "is far off, offer fewer lessons and a second school to aim for. Either way, do not "
        "promise her a place.",
    ),
]
