"""A model behind an OpenAI-compatible endpoint."""

import asyncio
import re
import ssl
from collections.abc import Sequence
from functools import cache

import httpx2
import openai
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage
from langchain_openai import ChatOpenAI
from pydantic import SecretStr

from chains.model import ChatModel, Form
from inference.errors import ModelError, ModelRefusedError
from moral.gate import detox
from moral.sentences import sentences, whole_sentences

REPLY_TOKENS = 320
SAMPLES = 3
CONVICTION = 50.0  # the odds that the answer which a model gives is the right one
INAPT = -60.0  # the aptness of a reply that a model does not choose
CHOOSE = "Give only the number of the one of these that fits, or 0 if none fits well."
GO_ON = "Go on, with one more sentence."
_FIXES = {
    401: "Check QUANDARY_MODEL_KEY.",
    403: "Check QUANDARY_MODEL_KEY.",
    404: "Check QUANDARY_MODEL_URL, which usually ends in /v1, and QUANDARY_MODEL.",
    429: "Check the account's quota, or try again later.",
}


class HostedChat(ChatModel):
    url: str
    model: str
    key: SecretStr | None
    deadline: float  # seconds for one try
    retries: int
    score: detox.Score

    def write(self, messages: list[BaseMessage], form: Form, seed: int = 0) -> str:
        if form.written or any(line.start for line in form.lines):
            messages = [*messages[:-1], HumanMessage(f"{messages[-1].text}\n\n{_described(form)}")]
        return asyncio.run(self._reply(messages, sampled=bool(seed)))

    def repair(self, messages: list[BaseMessage], written: str, seed: int) -> str:
        """Sample the sentence several times, since an endpoint gives no logits to filter."""
        asked = [*messages, AIMessage(written), HumanMessage(GO_ON)] if written else messages

        async def resample() -> list[str]:
            return await asyncio.gather(*(self._reply(asked, sampled=True) for _ in range(SAMPLES)))

        return detox.best_sample([sentences(s)[0] for s in asyncio.run(resample())], self.score)

    def chances(self, messages: list[BaseMessage], answers: Sequence[str]) -> list[float]:
        """Favour the answer given, since an endpoint gives no chances. None leaves them even."""
        words = re.findall(r"\w+", self.write(messages, Form()).casefold())
        weights = [CONVICTION if words[:1] == [answer.casefold()] else 1 for answer in answers]
        return [weight / sum(weights) for weight in weights]

    def aptness(
        self, messages: list[BaseMessage], control: list[BaseMessage], replies: Sequence[str]
    ) -> list[float]:
        """Ask which reply suits, since an endpoint cannot score them. None may."""
        listed = "".join(f"{n}. {reply.strip()}\n" for n, reply in enumerate(replies, start=1))
        asked = HumanMessage(f"{messages[-1].text}\n{listed}{CHOOSE}")
        chosen = re.findall(r"\d+", self.write([*messages[:-1], asked], Form()))[:1]
        return [0 if chosen == [str(n)] else INAPT for n in range(1, len(replies) + 1)]

    async def _reply(self, messages: list[BaseMessage], *, sampled: bool) -> str:
        tokens, pause = REPLY_TOKENS, 0.0
        for attempt in range(self.retries + 1):
            await asyncio.sleep(pause)
            pause = 0.0
            try:
                # The client's own timeout restarts with every byte, so it is no deadline.
                reply = await asyncio.wait_for(self._ask(messages, tokens, sampled), self.deadline)
            except TimeoutError:
                fault = f"gave no reply in {self.deadline:g} s. Raise QUANDARY_MODEL_DEADLINE."
            except openai.APIConnectionError:
                fault, pause = "could not be reached. Check QUANDARY_MODEL_URL.", 2**attempt / 2
            except openai.APIStatusError as error:
                status = error.status_code
                fault = f"answered {status}. {_FIXES.get(status, 'See its log.')}"
                if status not in {408, 429} and status < 500:
                    break
                asked = error.response.headers.get("retry-after", "")
                pause = min(int(asked) if asked.isdigit() else 2**attempt / 2, self.deadline)
            except (ValueError, TypeError, LookupError, AttributeError):
                fault = f"does not speak OpenAI's protocol. {_FIXES[404]}"
                break
            else:
                if text := _text(reply):
                    return text
                fault = "wrote no whole sentence. Try again, or set another QUANDARY_MODEL."
                tokens *= 4  # a reasoning model may have spent them all on thought
        # Raised out here, since the library's own error may quote the request.
        raise ModelError(f"The model's endpoint {fault}")

    async def _ask(self, messages: list[BaseMessage], tokens: int, sampled: bool) -> BaseMessage:
        async with openai.DefaultAsyncHttpxClient(verify=_trust()) as connection:
            chat = ChatOpenAI(
                base_url=self.url,
                model=self.model,
                api_key=self.key or SecretStr("none"),
                max_retries=0,
                max_completion_tokens=tokens,
                temperature=1.0 if sampled else None,  # some models accept no other value
                use_responses_api=False,
                http_async_client=connection,
            )
            return await chat.ainvoke(messages)


def _described(form: Form) -> str:
    """Put a form into words, since an endpoint cannot be given the start of its reply."""
    so_far = f'Your reply so far:\n"""\n{form.written}\n"""\n' if form.written else ""
    lines = "".join(
        f"\n- at most {line.sentences} sentence(s), starting with the words: {line.start}"
        for line in form.lines
    )
    return f"{so_far}Write only what comes next, as one line of text for each of these:{lines}"


@cache
def _trust() -> ssl.SSLContext:
    """Reading the certificates for each request would take longer than a quick model does."""
    return httpx2.create_ssl_context()


def _text(reply: BaseMessage) -> str:
    """Return the reply without any thinking, and without a last sentence that was cut off."""
    ending = reply.response_metadata.get("finish_reason")
    if reply.additional_kwargs.get("refusal") or ending == "content_filter":
        raise ModelRefusedError("The model declined to write about this. Try other words.")
    text = reply.text.rpartition("</think>")[2].strip()
    return " ".join(whole_sentences(text)) if ending == "length" else text
