"""A model behind an OpenAI-compatible endpoint."""

import asyncio
import ssl
from dataclasses import dataclass
from functools import cache

import httpx2
import openai
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage
from langchain_openai import ChatOpenAI
from pydantic import SecretStr

from chains.worked import preamble
from chains.writer import Slot
from inference.errors import ModelError, ModelRefusedError
from moral import detox
from moral.sentences import whole_sentences

REPLY_TOKENS = 160
SAMPLES = 3
CONVICTION = 4.0  # log-odds
_FIXES = {
    401: "Check QUANDARY_MODEL_KEY.",
    403: "Check QUANDARY_MODEL_KEY.",
    404: "Check QUANDARY_MODEL_URL, which usually ends in /v1, and QUANDARY_MODEL.",
    429: "Check the account's quota, or try again later.",
}


@dataclass(frozen=True)
class HostedWriter:
    url: str
    model: str
    key: SecretStr | None
    deadline: float  # seconds for one try
    retries: int
    score: detox.Score

    def write(self, slot: Slot) -> list[str]:
        return asyncio.run(self._fill(slot))

    def repair(self, slot: Slot) -> list[str]:
        async def resample() -> list[list[str]]:
            return await asyncio.gather(*(self._fill(slot) for _ in range(SAMPLES)))

        return [detox.best_sample([sample[0] for sample in asyncio.run(resample())], self.score)]

    def odds(self, slot: Slot) -> list[float]:
        """An endpoint gives a choice and no chances. A reply that makes none leaves them even."""
        said = "".join(self.write(slot))
        chosen = [said.startswith(opening.rstrip(".")) for opening in slot.openings]
        return [CONVICTION * (2 * one - 1) * any(chosen) for one in chosen]

    def forget(self) -> None:
        """Nothing is cached on this side."""

    async def _fill(self, slot: Slot) -> list[str]:
        tokens, pause = REPLY_TOKENS, 0.0
        for attempt in range(self.retries + 1):
            await asyncio.sleep(pause)
            pause = 0.0
            try:
                # The client's own timeout restarts with every byte, so it is no deadline.
                reply = await asyncio.wait_for(self._ask(slot, tokens), self.deadline)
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
                if found := _sentences(reply):
                    return found[: slot.sentences]
                fault = "wrote no whole sentence. Try again, or set another QUANDARY_MODEL."
                tokens *= 4  # a reasoning model may have spent them all on thought
        # Raised out here, since the library's own error may quote the request.
        raise ModelError(f"The model's endpoint {fault}")

    async def _ask(self, slot: Slot, tokens: int) -> BaseMessage:
        async with openai.DefaultAsyncHttpxClient(verify=_trust()) as connection:
            chat = ChatOpenAI(
                base_url=self.url,
                model=self.model,
                api_key=self.key or SecretStr("none"),
                max_retries=0,
                max_completion_tokens=tokens,
                temperature=1.0 if slot.seed else None,  # some models accept no other value
                use_responses_api=False,
                http_async_client=connection,
            )
            return await chat.ainvoke(preamble(fitted=False) + _messages(slot))


@cache
def _trust() -> ssl.SSLContext:
    """Reading the certificates for each request would take longer than a quick model does."""
    return httpx2.create_ssl_context()


def _messages(slot: Slot) -> list[BaseMessage]:
    """An endpoint will not continue a reply that we began, so it is asked to begin that way."""
    length = "one sentence" if slot.sentences == 1 else f"{slot.sentences} sentences"
    starts = " or ".join(f'"{opening}"' for opening in slot.openings if opening)
    how = f"Reply with {length} of plain text" + (f", starting with {starts}." if starts else ".")
    if slot.written:
        return [*slot.messages, AIMessage(slot.written), HumanMessage(f"Go on. {how}")]
    *earlier, request = slot.messages
    return [*earlier, HumanMessage(f"{request.text}\n{how}")]


def _sentences(reply: BaseMessage) -> list[str]:
    ending = reply.response_metadata.get("finish_reason")
    if reply.additional_kwargs.get("refusal") or ending == "content_filter":
        raise ModelRefusedError("The model declined to write about this. Try other words.")
    return whole_sentences(reply.text.rpartition("</think>")[2])
