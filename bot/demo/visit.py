"""What a visitor to the demo can see and do in the fake Slack."""

from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel, Field

from bot.demo import sample
from bot.fake_slack.driver import Slack
from bot.fake_slack.entities import BOT_USER, Message, Surface, View
from bot.fake_slack.errors import ImpossibleError, Json
from bot.screens.notices import Label

Person = Literal["asker", "moderator"]
PEOPLE: tuple[Person, ...] = ("asker", "moderator")
CHANNELS = {"general": PEOPLE, "moderators": PEOPLE[1:]}
EXAMPLES = {
    "A colleague's secret": "A colleague told me in confidence that she is about to resign. My "
    "manager is planning next quarter around her. Should I tell him?",
    "Another loan": "My brother has asked me for money again. He never paid back the last loan, "
    "but he may lose his flat. Should I lend it?",
    "A report's date": "My boss wants me to backdate a safety report, and I need this job. Should "
    "I do it?",
}


class Act(BaseModel):
    person: Person
    do: Literal["say", "click", "tick", "submit", "close", "home", "sample"]
    channel: str | None = None  # None for the DM
    on: str = ""  # the id of a message or a view
    name: str = ""  # of a button or a checkbox
    nth: int = Field(0, ge=0)
    text: str = Field("", max_length=40_000)  # Slack's own limit
    entries: dict[str, str] = {}


@dataclass(frozen=True)
class Visit:
    """The link between the demo's web page and the fake Slack."""

    slack: Slack
    models: sample.Sampling

    def view(self, person: Person) -> Json:
        """Return everything that the page shows for this person."""
        slack = self.slack
        with slack.workspace.lock:
            rooms = [None, *(name for name, members in CHANNELS.items() if person in members)]
            return {
                "ready": self.models.ready,
                "names": {user.id: user.name.title() for user in slack.workspace.users.values()},
                "rooms": {
                    r or "": [self._shown(person, m) for m in slack.messages(person, r)]
                    for r in rooms
                },
                "modal": (modal := slack.modal(person)) and self._shown(person, modal),
                "home": (home := slack.home(person)) and self._shown(person, home),
                "examples": EXAMPLES,
                "sample": sample.REPLY,
            }

    def act(self, act: Act) -> None:
        slack, person = self.slack, act.person
        match act.do:
            case "say" if act.text.startswith("/quandary"):
                slack.command(person, act.text, act.channel)
            case "say":
                parent = self._surface(act) if act.on else None
                thread = parent.ts if isinstance(parent, Message) else None
                slack.say(
                    person, act.channel, act.text, thread_ts=thread, mention=bool(act.channel)
                )
            case "click":
                slack.click(person, self._surface(act), act.name, act.nth)
            case "tick":
                slack.tick(person, self._surface(act), act.name)
            case "submit":
                slack.submit(person, act.entries)
            case "close":
                slack.close_modal(person)
            case "home":
                slack.open_home(person)
            case "sample":
                self._sample(act.text)

    def _sample(self, reply: str) -> None:
        self.models.reply = reply.strip() or sample.REPLY
        asked = self.slack.dm("asker", sample.QUESTION)

        def card() -> Message | None:
            later = (m for m in self.slack.bot_messages("asker") if m.ts > asked.ts)
            return next((m for m in later if Label.APPROVE in m.buttons), None)

        self.slack.click("asker", self.slack.wait(card, "the sample's card"), Label.APPROVE)

    def _surface(self, act: Act) -> Surface:
        slack = self.slack
        for surface in (slack.modal(act.person), slack.home(act.person), *slack.all_messages()):
            if surface and surface.id == act.on:
                return surface
        raise ImpossibleError("That is no longer there.")

    def _shown(self, person: Person, surface: Surface) -> Json:
        state = self.slack.workspace.entries.state(self.slack.user(person), surface)["values"]
        shown = {"id": surface.id, "blocks": surface.blocks, "state": state}
        if isinstance(surface, View):
            return surface.body | shown
        return shown | {
            "user": surface.user,
            "bot": surface.user == BOT_USER,
            "text": surface.text,
            "parent": surface.thread_ts and f"{surface.channel}/{surface.thread_ts}",
            "private": bool(surface.only_for),
        }
