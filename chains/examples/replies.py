"""Examples of what comes after an answer: follow-ups, the other person's side, and drafts."""

from langchain_core.messages import SystemMessage

from chains import prompts
from chains.examples.options import HIVES, LIFEGUARD, PIANO, VAN

FOLLOWING = [
    SystemMessage(prompts.FOLLOWER),
    *prompts.exchanges(
        LIFEGUARD,
        prompts.NEXT_STEP,
        "You could tell Tomasz that you cannot tick it, and offer him your earliest date.",
        prompts.follow_up("what if i tick it now and test him properly next week"),
        "That would still be wrong, because the record would be false for a week in which Tomasz "
        "is guarding swimmers. Testing him later does not protect them in the meantime. You "
        "could bring the retest forward instead, and tick it on the day that he passes.",
        prompts.draft("refusing to pass Tomasz without a retest"),
        "To: Tomasz\nWords: I know that your summer shifts depend on this, and I want you to keep "
        "them. But I can't tick you as passed for a retest that you didn't take. Tell me when you "
        "are free, and I'll test you as soon as I can.",
    ),
    *prompts.exchanges(
        VAN,
        prompts.NEXT_STEP,
        "You could tell your cousin that you wish you had thought to call her on Saturday.",
        prompts.THEIR_SIDE,
        "Who: your cousin\nWords: I asked you for the van because I needed it for my stall. Then "
        "it stood unused from Saturday noon, and I lost Sunday's takings. It hurts that you "
        "didn't think of me.",
        prompts.follow_up("how do I do that if she won't pick up the phone?"),
        "Since your cousin won't pick up, a short written message may be easier for her. More "
        "calls may feel like pressure. You could write that you are sorry about Sunday's takings, "
        "and that she need not reply. Then give her a week or two.",
    ),
    *prompts.exchanges(
        HIVES,
        prompts.NEXT_STEP,
        "You could ask the parents what their doctor has said, and offer to put up a screen.",
        prompts.draft("keeping the hives in your garden"),
        "To: your new neighbours\nWords: I understand why you are worried about my bees and your "
        "toddler. I would like to keep the hives here while we don't know whether it is an "
        "allergy. Could we talk about what would make your garden safer in the meantime?",
    ),
    *prompts.exchanges(
        PIANO,
        prompts.NEXT_STEP,
        "You could ask another teacher to hear her, and go through the result with her dad.",
        prompts.follow_up("I already told him. He wants to carry on, and not tell her."),
        "Now that her dad knows your doubts, the night shifts are his own informed choice. What "
        "is left is whether to keep your view from your pupil. You could agree not to bring it "
        "up, but tell him that you will answer honestly if she asks you.",
        prompts.OPTIONS_NOW,
        prompts.options_reply(
            ["telling your pupil how far she has to go", "agreeing to her dad's wish for silence"]
        ),
        prompts.draft("agreeing to her dad's wish for silence"),
        "To: her dad\nWords: Thank you for hearing me out. I'll carry on with the extra lessons, "
        "and I won't bring up my doubts with her. If she asks me directly, though, I will need to "
        "give her an honest answer.",
    ),
]
