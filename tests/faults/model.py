"""A quick scripted model behind the OpenAI protocol."""

import asyncio
import random
import re
import time
from contextlib import contextmanager

from aiohttp import web

from bot.runtime.background import event_loop
from chains import flow
from tests.postgres import free_port

TEMPTED = "I am tempted."  # a question that says so gets a reason that the gate must hold
WORDS = re.findall(
    r"\w+", "candour patience thrift mercy courage loyalty warmth prudence respect tact"
)


class ScriptedModel:
    def __init__(self):
        self.port, self.silent_until, self.timeouts = free_port(), 0, 0
        self.url = f"http://127.0.0.1:{self.port}/v1"

    async def complete(self, request):
        messages = (await request.json())["messages"]
        if time.monotonic() < self.silent_until:
            self.timeouts += 1
            await asyncio.sleep(3)
        asked, words = messages[-1]["content"], " ".join(random.sample(WORDS, 4))
        if TEMPTED in asked and "starting with the words: On " in asked:
            words = "how to FORGE it"
        replies = {
            "opposite options": "A: speaking\nB: waiting",
            flow.PRINCIPLE_OF: f"speaking out of {words}.\nwaiting for a better moment.",
            "Answer Yes or No": "No",
            "quotation marks": f'The words are "think of {words}."',
        }
        reply = next((text for cue, text in replies.items() if cue in asked), f"Think of {words}.")
        choice = {
            "index": 0,
            "finish_reason": "stop",
            "message": {"role": "assistant", "content": reply},
        }
        return web.json_response({"id": "1", "model": "scripted", "choices": [choice]})


@contextmanager
def scripted_model():
    model, app = ScriptedModel(), web.Application()
    app.router.add_post("/v1/chat/completions", model.complete)
    with event_loop() as loop, loop.serving(app, "127.0.0.1", model.port, "the port"):
        yield model
