"""Whatever happens in whatever order, the rules keep their promises."""

from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st
from pydantic import TypeAdapter

from bot.conversation import events as e
from bot.conversation.case import (
    CLOSED,
    CRISIS_REMARKS,
    MAX_CHOSEN,
    MAX_FOLLOW_UP,
    MAX_PRINCIPLE,
    MAX_QUANDARY,
    QUEUED,
    Case,
    Decision,
    Hold,
    Paragraph,
    Place,
    Remark,
    Stage,
    Status,
    Via,
)
from bot.conversation.effects import THINKING, Do, MarkSafe, StartCrisis, Task
from bot.conversation.machine import advance
from bot.conversation.moves import allowed
from bot.conversation.thread import takes_replies
from bot.conversation.turns import WORK
from bot.screens.messages import messages
from bot.screens.notice_builder import NoticeBuilder
from bot.screens.notices import Label, Notice
from bot.screens.offers import offer
from bot.settings import Settings
from bot.slack.blocks import Blocks
from chains.interface import Framing
from moral.triage.route import TriageLabel
from tests.fakes import BAD, OPTIONS, POOL, FakeJudge

SECRET = "heliotrope"
WORLD = e.Circumstances(0, ("UMIA", "UMAX", "UALICE"), False, "", 0, 300, 10, 70)
LONG = SECRET * MAX_QUANDARY
HOSTS = ("", "one.example", "two.example")
FRAMING = Framing(OPTIONS)
JSON = TypeAdapter(Case)


def happening(gate, offers, case, rng):
    """Mostly what moves the case on, and sometimes anything at all."""
    asker = case.asker
    likely = []
    for turn in case.turns:
        at, written = (turn.number, turn.revision), len(turn.paragraphs)
        argued = [*turn.approved, None, None][written if turn.purpose != "draft" else -1]
        paragraphs = [Paragraph(argued, gate.clear(SECRET))] * 2 + [Hold(argued, gate.clear(BAD))]
        matter = (
            rng.choice(list(TriageLabel))
            if rng.random() < 0.3 * turn.number
            else TriageLabel.ORDINARY
        )
        abuse_signal, typed = rng.random() < 0.2, rng.choice([SECRET, SECRET, LONG])
        likely += [e.Started(*at)] if WORK.get(turn.status) in THINKING else []
        likely += {
            Status.TRIAGING: [
                e.Triaged(*at, matter, abuse_signal=abuse_signal, report=rng.random() < 0.05)
            ],
            Status.SUGGESTING: [e.Suggested(*at, FRAMING, offers, (0, 1))],
            Status.ADOPTING: [e.Adopted(*at, FRAMING, offers[: rng.randint(0, 1)])],
            Status.ANSWERING: [e.Written(*at, written, rng.choice(paragraphs))],
            Status.CHOOSING: [e.Moved(*at, asker, e.Move.APPROVE)] * 6,
        }.get(turn.status, [])
        likely += [e.Moved(*at, asker, move, {0: True}, typed) for move in allowed(case, turn)]
    if takes_replies(case):
        message, text = rng.choice("123"), rng.choice([SECRET, SECRET, SECRET, LONG, None])
        likely.append(
            e.FollowedUp(rng.choice([asker, "UBOB"]), message, text, "", rng.randint(0, 2))
        )
    for review in (review for review in case.reviews if review.stage not in CLOSED):
        at = (review.number, review.revision)
        draft = tuple(rng.choice([SECRET, BAD]) for _ in range(rng.randint(0, 3)))
        user = rng.choice(["UMIA", "UMAX", "UBOB", asker])
        confirmed = review.decision in (Decision.RELEASE, Decision.OVERRIDE)
        likely += [
            e.Located(*at, public=rng.random() < 0.5),
            e.Consented(*at, rng.choice([asker, asker, "UBOB"]), agreed=rng.random() < 0.8),
            e.Settled(*at, tuple(map(gate.override if confirmed else gate.clear, review.draft))),
            *(e.Decided(*at, user, decision, draft) for decision in Decision),
        ]
    if likely and rng.random() < 0.9:
        return rng.choice(likely)
    at = (0, rng.choice([case.turns[0].revision if case.turns else 0, 1]))
    ticks = {position: rng.random() < 0.5 for position in range(9)}
    return rng.choice(
        [
            e.Asked(asker, case.place, rng.choice([SECRET, LONG]), edited_at=rng.randint(0, 9)),
            e.Moved(*at, rng.choice([asker, "UBOB"]), rng.choice(list(e.Move)), ticks),
            e.Triaged(*at, rng.choice(list(TriageLabel))),
            e.Failed(*at, Remark.OUTAGE),
            e.Deleted(rng.choice([asker, "UBOB", "UBOB"])),
            e.TimePassed(),
            e.Exported(),
        ]
    )


def check_step(before, event, step):
    case = step.case
    assert SECRET not in repr(step.effects) + repr(event) + repr(case)
    assert (case != before) == (Do(Task.SHOW) in step.effects)
    assert case.deleted or not before.deleted
    if getattr(event, "user", "") == "UBOB" and getattr(event, "move", None) is not e.Move.REPORT:
        assert case == before
    for turn in case.turns:
        assert len(turn.chosen) <= MAX_CHOSEN
        assert not (
            before.guarded and turn.purpose == "their_side" and turn.number >= len(before.turns)
        )
        if turn.status is not Status.TRIAGING or turn.paused:
            assert len(turn.said) <= MAX_FOLLOW_UP
            assert all(len(text) <= MAX_PRINCIPLE for text in turn.typed)
            assert len(case.quandary) <= MAX_QUANDARY
        if turn.status in WORK and not turn.paused and not before.turn(turn.number, turn.revision):
            assert Do(WORK[turn.status], turn.number, turn.revision) in step.effects
    for review in case.reviews:
        earlier = before.review(review.number)
        assert case.asker not in (*review.readers, review.moderator)
        if earlier and earlier.stage in CLOSED:
            assert review == earlier
        if review.stage is Stage.WAITING and not (earlier and earlier.stage in QUEUED):
            at = (earlier.number, earlier.revision)
            assert event in (e.Located(*at, True), e.Consented(*at, case.asker, True))


def check_model_jobs(before, event, step, world):
    """Check what may reach the language model."""
    case = step.case
    thinks = [d.number for d in step.effects if isinstance(d, Do) and d.task in THINKING]
    if isinstance(event, e.Started) and (turn := case.turn(event.turn, event.revision)):
        thinks += [] if turn.paused else [turn.number]
    for turn in (case.turns[number] for number in thinks):
        assert world.crisis is not e.Crisis.ACTIVE
        assert world.host in ("", case.host)
        assert not turn.report
        if turn.status is Status.ANSWERING:
            assert not {offer.principle.text for offer in turn.approved} & world.retired
        if isinstance(event, e.Triaged) and turn.said:
            assert not replace(case, turns=case.turns[: turn.number]).has_disclosure
    if case.host != before.host and not case.deleted:
        assert (event.user, event.move) == (case.asker, e.Move.RESUME)
        assert case.host == before.turns[event.turn].host


def check_crisis(before, event, step, world):
    """Check what newly reaches the asker, and what starts and ends a crisis period."""
    case = step.case
    for turn in case.turns:
        old = before.turns[turn.number] if turn.number < len(before.turns) else None
        new_card = turn.status is Status.CHOOSING and not turn.paused and turn != old
        if new_card:
            assert not {offer.principle.text for offer in turn.offers} & world.retired
            assert turn.urgent or world.crisis is e.Crisis.NONE
        if world.crisis is e.Crisis.ACTIVE:
            assert not new_card
            assert all(old and p in old.visible_paragraphs for p in turn.visible_paragraphs)
    if isinstance(event, e.Triaged):
        assert (StartCrisis() in step.effects) == (event.matter is TriageLabel.CRISIS)
        if world.crisis is e.Crisis.ACTIVE and case != before:
            assert case.turns[event.turn].remark in CRISIS_REMARKS
    if MarkSafe() in step.effects:
        assert (event.user, event.move) == (case.asker, e.Move.SAFE)


def next_world(world, step, rng):
    """Carry out the step's effects, and sometimes change what lies outside the case."""
    if StartCrisis() in step.effects:
        world = replace(world, crisis=e.Crisis.ACTIVE)
    if MarkSafe() in step.effects:
        world = replace(world, crisis=e.Crisis.SAFE)
    changes = [
        {"crisis": rng.choice(list(e.Crisis))},
        {"host": rng.choice(HOSTS)},
        {"retired": frozenset(p.text for p in POOL[:3] if rng.random() < 0.4)},
    ]
    return replace(world, **rng.choice(changes)) if rng.random() < 0.2 else world


def check_messages(builder, case):
    for message in messages(builder, case).values():
        pages = Blocks(builder, message.reader).pages(message.screen)
        shown = str(pages)
        assert message.reader == case.asker or Label.SAFE not in shown
        if BAD in shown:
            assert any(r.stage in (Stage.RELEASED, Stage.EDITED) for r in case.reviews)
        if message.reader not in ("", case.asker):
            assert SECRET not in shown
        elif Notice.TURNS_ON in shown:
            assert shown.count(Notice.CAUTION) == 2 * len(pages)


@given(st.randoms(use_true_random=True), st.sampled_from([Via.DM, Via.COMMAND, Via.MENTION]))
def test_no_sequence_of_events_breaks_a_promise(rng, via):
    builder = NoticeBuilder(Settings(moderators=WORLD.moderators), FakeJudge)
    offers = tuple(offer(builder, principle) for principle in POOL[:3])
    place = Place("T1", via, "C1", "1.0")
    case = advance(Case("c", "UALICE", place, 0), e.Asked("UALICE", place, SECRET), WORLD).case
    world = WORLD
    for now in range(0, 200, 3):
        event = happening(builder.gate, offers, case, rng)
        world = replace(world, now=now)
        step = advance(case, event, world)
        check_step(case, event, step)
        check_model_jobs(case, event, step, world)
        check_crisis(case, event, step, world)
        if not isinstance(event, e.Exported):
            assert advance(step.case, event, world).case == step.case, "a repeat changed the case"
        world = next_world(world, step, rng)
        if step.case == case:
            continue
        case = step.case
        stored = JSON.dump_json(case)
        assert JSON.validate_json(stored) == case
        assert not (case.deleted and SECRET.encode() in stored)
        check_messages(builder, case)
