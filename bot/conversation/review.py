"""The rules for sending a reply to the moderators, and for applying their decisions."""

from dataclasses import replace

from bot.conversation.case import (
    OPERATOR,
    QUEUED,
    Case,
    Decision,
    Hold,
    Paragraph,
    Remark,
    Review,
    Stage,
    Status,
    Turn,
    Via,
)
from bot.conversation.effects import Act, Do, Effect, Record, RefreshHome, Step, Task, Tell
from bot.conversation.events import (
    Circumstances,
    Consented,
    Decided,
    Located,
    ReviewEvent,
    Settled,
)
from bot.conversation.turns import begin, refuse_bystander
from moral.gate.clearance import Cleared, Ground, Held
from moral.gate.verdict import Category


def is_moderator(user: str, moderators: tuple[str, ...]) -> bool:
    """Return whether the user is one of `moderators` or the terminal's operator.

    The operator always counts, because whoever runs the terminal can read the database.
    """
    return user in moderators or user.startswith(OPERATOR)


def barred(case: Case | None, number: int, user: str, moderators: tuple[str, ...]) -> Remark | None:
    """Return why `user` may not read or decide a review, or None if they may."""
    if not is_moderator(user, moderators):
        return Remark.NOT_MODERATOR
    if case is None or (review := case.review(number)) is None or review.queued_at is None:
        return Remark.GONE
    if user == case.asker:
        return Remark.OWN_CASE
    if not is_moderator(user, review.readers):
        return Remark.NOT_SHARED
    # The moderator who decided may decide again, in case the process checking their text died.
    if review.stage is Stage.WAITING or (review.stage, review.moderator) == (Stage.SETTLING, user):
        return None
    return Remark.DECIDED


def hold(case: Case, turn: Turn, held: Hold, world: Circumstances) -> Step:
    """Open a review of a held paragraph, under the most serious category that the gate found."""
    categories = (reason.category for reason in held.held.reasons)
    worst = min(categories, key=list(Category).index, default=Category.UNCHECKED)
    return _open(case, turn, worst, world)


def report(case: Case, turn: Turn, user: str, world: Circumstances) -> Step:
    """Open a review of an answer that `user` flagged, or tell them why none is opened."""

    def tell(remark: Remark) -> Tell:
        return Tell(user, remark, in_place=user != case.asker)

    stages = {review.stage for review in case.reviews_of(turn) if review.category is None}
    open_already = stages & {Stage.LOCATING, Stage.ASKING, *QUEUED}
    # A bystander could otherwise ask for the asker's consent over and over.
    if open_already or (Stage.KEPT_PRIVATE in stages and user != case.asker):
        return Step(case, (tell(Remark.REPORTED_BEFORE),))
    if not _readers(case, world):
        return Step(case, (tell(Remark.NO_MODERATORS),))
    step = _open(case, turn, None, world)
    return step.also(tell(Remark.REPORTED)) if case.place.shared else step


def age(case: Case, world: Circumstances) -> Step:
    """Expire the queued reviews that have waited too long, and mark those due a reminder."""
    records = []
    for review in case.reviews:
        if review.stage not in QUEUED or review.queued_at is None:
            continue
        waited = world.now - review.queued_at
        if waited >= world.expire_after:
            case = case.reviewed(_closed(replace(review, moderator=""), Stage.EXPIRED))
            records.append(Record(Act.EXPIRED, case.item(review), category=review.category))
        elif waited >= world.remind_after:
            case = case.noted(replace(review, reminded=True))
    return Step(case, tuple(records))


def apply(case: Case, event: ReviewEvent, world: Circumstances) -> Step:
    if isinstance(event, Decided):
        return _decide(case, event, world)
    if isinstance(event, Consented) and event.user != case.asker:
        return refuse_bystander(case, event.user)
    review = case.review(event.review)
    if review is None or review.revision != event.revision:
        return Step(case)
    match event, review.stage:
        case (Located(public=True), Stage.LOCATING) | (Consented(agreed=True), Stage.ASKING):
            return _queue(case, review, world)
        case Located(), Stage.LOCATING:
            return Step(case.reviewed(replace(review, stage=Stage.ASKING)))
        case Consented(), Stage.ASKING:
            return Step(case.reviewed(replace(review, stage=Stage.KEPT_PRIVATE)))
        case Settled(texts=texts), Stage.SETTLING:
            if review.decision is Decision.REJECT:
                return _reject(case, review, texts)
            return _release(case, review, texts, world)
    return Step(case)


def _readers(case: Case, world: Circumstances) -> tuple[str, ...]:
    if case.place.via is Via.TERMINAL:
        return ()
    return tuple(dict.fromkeys(user for user in world.moderators if user != case.asker))


def _open(case: Case, turn: Turn, category: Category | None, world: Circumstances) -> Step:
    readers = _readers(case, world)
    review = Review(case.revision + 1, turn.number, category, Stage.ASKING, readers=readers)
    if case.place.via is Via.TERMINAL:
        step = _queue(case, review, world)
    elif not readers:
        step = Step(case.reviewed(replace(review, stage=Stage.NO_MODERATORS)))
    elif case.place.shared:
        case = case.reviewed(replace(review, stage=Stage.LOCATING))
        step = Step(case, (Do(Task.LOCATE, review.number, case.revision),))
    else:
        step = Step(case.reviewed(review))
    opened = Record(Act.HELD if category else Act.REPORTED, case.item(review), category=category)
    return Step(step.case, (opened, *step.effects))


def _queue(case: Case, review: Review, world: Circumstances) -> Step:
    if review.readers and not set(review.readers) & set(world.moderators):
        return Step(case.reviewed(replace(review, stage=Stage.NO_MODERATORS)))
    case = case.reviewed(replace(review, stage=Stage.WAITING, queued_at=world.now))
    return Step(case, (Record(Act.QUEUED, case.item(review), category=review.category),))


def _decide(case: Case, event: Decided, world: Circumstances) -> Step:
    review = case.review(event.review)
    remark = barred(case, event.review, event.user, world.moderators)
    if remark or review is None:
        return Step(case, refusal=remark or Remark.GONE)
    turn = case.turns[review.turn]
    draft = {
        Decision.RELEASE: tuple(text for _, text in turn.reply),
        Decision.OVERRIDE: review.draft if review.objections else (),
    }.get(event.decision, event.draft)
    expected = {Decision.REWRITE: 0, Decision.REJECT: 1}.get(event.decision, len(turn.reply))
    if review.revision != event.revision or len(draft) != expected:
        return Step(case, refusal=Remark.CHANGED)
    if not all(text.strip() for text in draft):
        return Step(case, refusal=Remark.BLANK)
    review = replace(review, moderator=event.user, decision=event.decision, draft=draft)
    if event.decision is Decision.REWRITE:
        fresh = replace(turn, paragraphs=(), hold=None, helpful=None, attempt=turn.attempt + 1)
        case = case.reviewed(_closed(review, Stage.REWRITTEN))
        step = begin(case, replace(fresh, status=Status.ANSWERING), world)
        return step.also(*_recorded(case, review, Act.REWRITTEN))
    case = case.reviewed(replace(review, stage=Stage.SETTLING, objections=()))
    return Step(case, (Do(Task.SETTLE, review.number, case.revision),))


def _reject(case: Case, review: Review, texts: tuple[Cleared | Held, ...]) -> Step:
    reason = texts[0] if isinstance(texts[0], Cleared) else None
    turn = case.turns[review.turn]
    shown = turn.paragraphs if turn.hold else ()
    case = case.advanced(replace(turn, status=Status.WITHDRAWN, paragraphs=shown, hold=None))
    case = case.reviewed(_closed(replace(review, reason=reason), Stage.REJECTED))
    step = Step(case, _recorded(case, review, Act.REJECTED))
    return step if reason else step.also(Tell(review.moderator, Remark.REASON_HELD))


def _release(
    case: Case, review: Review, texts: tuple[Cleared | Held, ...], world: Circumstances
) -> Step:
    if objections := tuple(text for text in texts if isinstance(text, Held)):
        case = case.reviewed(replace(review, stage=Stage.WAITING, objections=objections))
        return Step(case, (Tell(review.moderator, Remark.EDIT_HELD, number=review.number),))
    turn = case.turns[review.turn]
    paragraphs = tuple(
        Paragraph(offer, text)
        for (offer, _), text in zip(turn.reply, texts, strict=True)
        if isinstance(text, Cleared)
    )
    edited = review.decision is not Decision.RELEASE
    acts = [Act.EDITED if edited else Act.RELEASED]
    shown = [paragraph.text for paragraph in turn.paragraphs]
    if any(p.text.ground is Ground.OVERRIDE and p.text not in shown for p in paragraphs):
        acts.append(Act.OVERRODE)
    released = replace(turn, status=Status.ANSWERED, paragraphs=paragraphs, hold=None)
    case = begin(case, released, world).case
    case = case.reviewed(_closed(review, Stage.EDITED if edited else Stage.RELEASED))
    return Step(case, _recorded(case, review, *acts))


def _closed(review: Review, stage: Stage) -> Review:
    return replace(review, stage=stage, draft=(), objections=())


def _recorded(case: Case, review: Review, *acts: Act) -> tuple[Effect, ...]:
    records = (Record(act, case.item(review), review.moderator, review.category) for act in acts)
    return (*records, RefreshHome(review.moderator))
