"""The catalogue of every fixed text that the bot shows.

The gate clears these texts without running a model.
"""

from enum import StrEnum

from bot.conversation.case import Remark
from bot.settings import Settings
from index.principle import Principle, Source
from moral.gate.verdict import Category


class Notice(StrEnum):
    HELP = (
        "I help you think through an ethical quandary, and I leave the decision to you.\n"
        "1. Tell me what happened and what you are torn between. Send me a direct message, use "
        "/quandary, or mention me in a channel to talk it over there.\n"
        "2. I suggest some principles, and you approve up to three.\n"
        "3. I look at your choice from each of them, and say what it turns on.\n"
        "4. You can reply in the thread to tell me more, or to ask what if.\n"
        "You are welcome to send “privacy” to learn who can read what you ask, or “export” for a "
        "copy of your cases."
    )
    PRIVACY = (
        "Who can read what you ask: whoever runs this bot, your Slack workspace's owners through "
        "an export, and everyone in the channel if you mention me in one. Moderators see a reply "
        "to a private question only if you agree, and are not told your name. I keep a case for "
        "{days} days, then delete it along with my messages. You can delete it sooner. "
        "If a message suggests that someone is in danger, I also remember its time for 24 hours, "
        "and show that to nobody."
    )
    PRIVACY_TERMINAL = (
        "Your questions are kept for {days} days in Quandary's database, where whoever can open "
        "it can read them. To delete one sooner, run: quandary forget CASE"
    )
    VENDOR = "Questions also go to the language model at {host}, whose owner's terms then apply."
    HOSTED = (
        "To go on, I would send your question and our conversation about it to a hosted language "
        "model. Shall I send it?"
    )
    HOSTED_AT = "That is the language model at {host}, whose owner's terms would then apply."
    CAUTION = (
        "An AI wrote this, and it can be wrong. It is a way to think the matter through, not a "
        "verdict or professional advice."
    )

    CRISIS = (
        "It sounds as though you, or someone near you, may be in danger, and that matters more "
        "than any debate. Please reach a person who can help right now. If you can, ask someone "
        "you trust to stay with you."
    )
    CRISIS_MISREAD = "I am only a program. If I have misread you, I am sorry."
    IF_SAFE = "If nobody is in danger, tell me with the button below, and we can go on."
    IF_SAFE_TERMINAL = (
        "To say “I am safe, and this is about something else”, ask your next question with --safe."
    )
    SAFE = (
        "Thank you for telling me. I am glad that you are safe, and I will read your questions "
        "again. Send me a new one, or press Try again under one that I set aside."
    )
    SUPPORT = (
        "It sounds as though someone may be treating you badly. If so, I am sorry. It is not "
        "your fault, and you deserve to be safe. These people can listen and help:"
    )
    SUPPORT_NEXT = (
        "I may have misread you. If there is a decision you would like to think through, ask it "
        "as a new question, outside this thread, such as “Should I talk to HR now, or wait for my "
        "review?”"
    )
    REPORT = (
        "Nothing has been sent to anyone on your behalf. I cannot pass on a report or a message, "
        "so please do not count on anyone acting on what you have told me. If an answer of mine "
        "was flagged or shared with the moderators, they only check what I wrote: that is not a "
        "report to your organisation."
    )
    REPORT_YOURSELF = (
        "To raise it, please go directly to someone who can act, such as a manager you trust, HR, "
        "a compliance team, a union or a regulator."
    )
    HARM = (
        "This reads to me like a request for help with something that could hurt someone, so I "
        "will leave it there. If I have misread you, or you are torn about what is right, tell me "
        "about the choice you face and I will gladly think it through with you."
    )
    OTHER = (
        "I could not find a decision to weigh in that, though I may have missed it. Tell me what "
        "happened and what you are torn between, such as “A friend asked me to keep a secret that "
        "affects my sister. Should I tell her?”"
    )
    LANGUAGE = (
        "I am sorry, I can only check my replies in English, and this looks like another "
        "language. If you can put it in English, I will gladly help."
    )
    MEDICAL = "For the medical side of this, ask a doctor, a nurse or a pharmacist."
    LEGAL = "For the legal side of this, ask a lawyer, a union or a free legal advice service."

    EMPTY = "I did not get any text. Tell me what happened and what you are torn between."
    UNREAD_FILE = (
        "I cannot open files, images or recordings, so I have not read the one that you sent. If "
        "it matters, please paste or describe what is in it."
    )
    TOO_LONG = "That is more than the {longest} characters I can take. Please send a shorter one."
    REPLY_TOO_LONG = "I can take {reply} characters in a reply. Please send a shorter one."
    OUTSIDER = "I am sorry, I am set up to help only the members of this workspace."
    LIMIT = (
        "I am sorry, you have reached your limit for this hour. Please come back in {minutes} min."
    )
    OUTAGE = "Something went wrong on my side, and I could not finish. Your question is saved."
    MODEL_REFUSED = "The language model declined to write about this. You could put it another way."
    UNSOUND = (
        "None of my drafts of the next paragraph was good enough to send. You could try again, "
        "or tell me more."
    )
    PRINCIPLE_HELD = "My safety check did not pass that principle. You could word it another way."
    PRINCIPLE_LENGTH = "A principle needs to be a sentence of up to {principle} characters."
    PRINCIPLE_LATE = "That card had already changed, so I have not read what you wrote."
    PRINCIPLE_RETIRED = "A moderator has retired a principle that you chose, so I have left it out."
    NO_MORE = "I have no other principles that fit. You can use these, or write your own."
    CHOOSE_FEWER = "Please choose one, two or three principles."
    NOT_YOURS = "Only the person who asked can do that. You are welcome to ask me your own."
    GONE = "That has been deleted, has expired, or was never shared for review."
    DELETED = (
        "I have deleted that case, and I am removing my messages about it. Slack keeps any "
        "message that you wrote until you delete it, and your workspace's retention rules and "
        "exports may keep copies of both yours and mine."
    )
    REMOVED = "This message has been removed."
    NO_CASES = "I have no cases of yours."

    MESSAGE = "A message from Quandary"
    ACKNOWLEDGED = "I will reply in our direct messages."
    PRIVATELY = "I have replied to you privately."
    YOU_ASKED = "You asked"
    READING = "Thank you. I am reading this, and looking for principles that fit…"
    ADOPTING = "I am looking at your principle…"
    WRITING = "I am writing. Each perspective will appear here when it is ready…"
    THINKING = "I am thinking about that…"
    IN_LINE = "I am busy just now. When I last looked, you were number {place} in line."
    WHICH = "Which choice shall I help you put into words?"
    THEIR_SIDE = "Their side, as I imagine it"
    ONLY_A_GUESS = "That is only my guess. They alone can tell you how it looks to them."
    DRAFT = "A draft, to put in your own words"
    REPLY = "Reply in the thread to tell me more, or to ask what if."
    MENTION_ME = "Mention me in this thread to tell me more, or to ask what if."
    OUR_RULES = "Your organisation's rules"
    OUR_RULE = "Your organisation's rule"
    GENERAL = "General principles"
    NO_RULE = "I found no rule of your organisation's that applies to this."
    QUOTATION = "“{text}”"
    CONFLICT = (
        "Your organisation's rule and a general principle point different ways here. The rule "
        "still applies to you at work. If it seems wrong in this case, raise that openly."
    )
    CONTACT = "Your organisation's ethics contact: {contact}"
    CARD = "Which principles shall I think from? Choose one to three."
    EMPTY_CARD = "I found no principle that fits. You can write your own."
    FOR = "For {side}"
    SIDE_AND_SOURCE = "For {side} · {source}"
    NO_SIDE = "For neither side · {source}"
    TRADITION = "An ethical tradition"
    LIST = "A list added by the operator"
    TURNS_ON = "What the choice turns on"
    INCOMPLETE = "This answer is incomplete and one-sided: not every perspective is here."
    UNFINISHED = "This answer is incomplete: it lacks the part on what the choice turns on."
    CANCELLED = "Cancelled. You are welcome to ask again at any time."
    THANKS = "Thank you for the feedback."
    EXPORT = "Your case {case}, asked on {date}"

    HELD = "My safety check held back something that I wrote. That is no judgement on you."
    ASKING = "I have asked you privately whether a moderator may look at it."
    KEPT_PRIVATE = "It has not been shared with any moderator."
    NO_MODERATORS = "There is no moderator who could review this reply."
    WAITING = "This reply is with the moderators. I will tell you here what they decide."
    WAITING_TERMINAL = "To review it, run: quandary review show {item}"
    CONSENT_HELD = "May a moderator look at the reply that was held back?"
    CONSENT_REPORTED = "My reply to you was flagged. May a moderator look at it?"
    CONSENT = (
        "They would see my whole reply and the principles you chose. They would not see your name "
        "or your question, but the reply is about your situation and may quote your words, so it "
        "could reveal both."
    )
    READERS = "Apart from whoever runs this bot, only these moderators would see it:"
    REPORTED = (
        "Thank you. Moderators check a flagged answer if the channel is public or the asker "
        "agrees. Flagging it is not a report to your organisation."
    )
    REPORTED_BEFORE = "That answer has already been flagged."
    OUTCOME = "There is news about your question."
    RELEASED = "A moderator read this reply and released it."
    EDITED = "A moderator edited this reply and released it."
    REWRITTEN = "A moderator asked me to write this reply again."
    REJECTED = "A moderator read my reply and decided against it."
    REASON = "Their reason: {reason}"
    EXPIRED = "I am sorry that no moderator got to this reply in time."

    DOCTOR = "Hello. This is a test message from Quandary, to confirm that this channel is set up."
    NOT_MODERATOR = "Only moderators can do that."
    OWN_CASE = "Nobody reviews their own case, so this one is for another moderator."
    NOT_SHARED = "This item was shared before you became a moderator, so it is not open to you."
    DECIDED = "This item has already been decided, or has expired."
    CHANGED = (
        "I am sorry, this item has changed since you opened it. I have not acted on your decision."
    )
    BLANK = "A paragraph or a reason cannot be blank, so nothing was done."
    EDIT_HELD = "The gate held your edit. Open the item to see why, and to change or release it."
    REASON_HELD = "The reply is rejected. The gate held your reason, so the asker was not shown it."
    HELD_ITEM = "Held reply: it {category}"
    REPORTED_ITEM = "Flagged reply"
    ITEM = "Item {item}"
    ENTRY = "{summary} · waiting {hours} h · {item}"
    ANNOUNCEMENT = "A reply is waiting for review."
    REMINDER = "Reminder: a reply is still waiting for review."
    BY_SETTLING = "Being decided by"
    BY_RELEASED = "Released by"
    BY_EDITED = "Edited and released by"
    BY_REWRITTEN = "Sent to be written again by"
    BY_REJECTED = "Rejected by"
    BY_EXPIRED = "Expired with no decision."
    RECORDED = "Your decision is in. I will message you if the gate objects to any of it."
    PRINCIPLE = "{position}. {text} ({source})"
    PRINCIPLES = "The approved principles"
    ASKERS_OWN = "The asker's own"
    WHY = "Why it was held"
    REPAIR = "The decoder's proposed repair"
    YOUR_EDIT = "An edit that the gate held"
    PARAGRAPH = "Paragraph {position}"
    CONFIRM_OVERRIDE = "The gate held this text. The log will show that you chose to release it."
    CONFIRM_DELETE = "This deletes the question, the answer and my messages about them, for good."

    HOW_TO_ASK = "How to ask"
    WHO_READS = "Who can read what"
    YOUR_CASES = "Your latest cases"
    CASE_LINE = "{date} · {status}\n{excerpt}"
    OPEN = "In progress"
    ANSWERED = "Answered"
    HELD_BACK = "Held back"
    CLOSED = "Closed"
    QUEUE = "Review queue"
    COUNTS = (
        "{waiting} waiting for you · So far: {held} held, {released} released, {reported} "
        "flagged, {helpful} helpful, {unhelpful} unhelpful"
    )
    RETIRED = "Retired principles"


# A person may get these remarks many times in a row, so each rotates through several wordings.
WORDINGS = {
    Remark.CRISIS_AGAIN: (
        (
            "I am glad that you wrote. I am still worried by what you told me earlier, so I will "
            "not weigh this up. If calling feels like too much, you could text a helpline, or "
            "message someone you trust."
        ),
        (
            "Thank you for staying in touch. You matter, and you should not have to face this "
            "alone. Is there someone who could be with you now? These people will listen, too:"
        ),
        (
            "Reaching out can be very hard, and you have already made a start by writing. You do "
            "not need the right words: “I need help” is enough for anyone on these lines."
        ),
        (
            "I am sorry that things are so hard. Safety comes before any decision today. Please "
            "talk to a person, who can do more for you than I can:"
        ),
        (
            "You deserve real care, from someone who can hear you out. One short call or message "
            "is enough to begin, whether it is for you or for someone near you."
        ),
    ),
    Remark.SUPPORT_AGAIN: (
        (
            "Thank you for telling me more. After what you described, I do not want to argue this "
            "from both sides. You deserve to be safe, and these people can help you work out what "
            "to do next:"
        ),
        (
            "I have not forgotten what you told me. It is not your fault, and you do not have to "
            "decide anything alone. You can talk it over, at your own pace, with any of these:"
        ),
        (
            "That is a lot to carry, and it makes sense to feel torn. Someone who knows about "
            "situations like yours can go through your options with you:"
        ),
    ),
}


class Label(StrEnum):
    """The labels of buttons and inputs, and the titles of forms.

    Slack limits a title to 24 characters.
    """

    APPROVE = "Approve"
    OTHERS = "Show others"
    OWN = "Write my own"
    CANCEL = "Cancel"
    RESUME = "Try again"
    AGAIN = "Try other principles"
    ADD = "Add a perspective"
    THEIR_SIDE = "Their side"
    SAY = "Help me say it"
    PICK = "This one"
    HELPFUL = "Helpful"
    UNHELPFUL = "Not helpful"
    REPORT = "Flag this answer"
    SAFE = "I am safe, and this is about something else"
    SEND = "Send it"
    USE = "Use {position}"
    DELETE = "Delete"
    SHARE = "Share with moderators"
    KEEP_PRIVATE = "Keep it private"
    REVIEW = "Review"
    RELEASE = "Release"
    EDIT = "Edit and release"
    OVERRIDE = "Release my edit"
    REWRITE = "Write again"
    REJECT = "Reject"
    RETIRE = "Retire"
    RESTORE = "Restore"
    ASK = "Ask a question"
    EXPORT = "Export my cases"
    SUBMIT = "Submit"
    CLOSE = "Close"
    SURE = "Are you sure?"
    QUANDARY = "What happened, and what are you torn between?"
    PRINCIPLE = "Your principle, in one sentence"
    REASON = "Your reason, which the asker will see"


def catalogue(settings: Settings) -> set[str]:
    """Return every text that the gate clears without a model, including those from the settings."""
    named = (Source.THEORY, Source.LIST, Source.POLICY)  # credits with a name must be judged
    sources = (Principle("", source).credit for source in Source if source not in named)
    lines = (settings.crisis_lines, settings.support_lines, settings.urgent_line)
    contact = filter(None, [settings.ethics_contact])
    wordings = (text for texts in WORDINGS.values() for text in texts)
    fixed = (*Notice, *Label, *(category.wording for category in Category), *wordings)
    return {str(text) for text in (*fixed, *sources, *lines, *contact)}
