"""The one module that reads settings: `QUANDARY_*` environment variables."""

import difflib
import os
from pathlib import Path
from typing import Annotated, Literal

from platformdirs import user_cache_path, user_data_path
from pydantic import (
    BeforeValidator,
    Field,
    HttpUrl,
    PositiveFloat,
    PositiveInt,
    SecretStr,
    StringConstraints,
    ValidationError,
)
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from inference.errors import QuandaryError

MemberId = Annotated[str, StringConstraints(pattern=r"^[UW][A-Z0-9]+$")]
ChannelId = Annotated[str, StringConstraints(pattern=r"^[CG][A-Z0-9]+$")]
Port = Annotated[int, Field(ge=1, le=65535)]
HelpText = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=2000)]


def _listed(value: object) -> object:
    return value.replace(",", " ").split() if isinstance(value, str) else value


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="QUANDARY_", frozen=True, env_ignore_empty=True)

    home: Path = Field(
        default=user_data_path("quandary"), description="The database and the index."
    )
    cache: Path = Field(default=user_cache_path("quandary"), description="Converted models.")

    model: str = Field(
        default="HuggingFaceTB/SmolLM2-1.7B-Instruct",
        description="The language model: a hub name, a folder, or its name at the endpoint.",
    )
    model_url: HttpUrl | None = Field(
        default=None, description="An OpenAI-compatible endpoint to use instead of the local model."
    )
    model_key: SecretStr | None = Field(default=None, description="The endpoint's API key.")
    model_deadline: PositiveFloat = Field(
        default=60, description="Seconds allowed for one request."
    )
    model_retries: int = Field(
        default=2, ge=0, le=10, description="Further tries of a failed request."
    )
    encoder: str = Field(
        default="sentence-transformers/all-mpnet-base-v2",
        description="The index's sentence encoder.",
    )
    scorer: str = Field(default="google/flan-t5-base", description="The T0-style relevance scorer.")
    classifier: str = Field(
        default="cross-encoder/nli-deberta-v3-base",
        description="Where to find the model that the gate's and triage's adapters were fitted to.",
    )
    direction_encoder: str = Field(
        default="sentence-transformers/all-mpnet-base-v2",
        description="Where to find the encoder that the Moral Direction was fitted to.",
    )

    social_chem_url: HttpUrl = Field(
        default=HttpUrl(
            "https://storage.googleapis.com/ai2-mosaic-public/projects/social-chemistry/data/"
            "social-chem-101.zip"
        ),
        description="Where to download Social-Chemistry-101.",
    )
    moral_stories_url: HttpUrl = Field(
        default=HttpUrl(
            "https://huggingface.co/datasets/demelin/moral_stories/resolve/"
            "b830cf56eb00bc4edd1860dd544a192216eb3587/data/moral_stories_full.jsonl"
        ),
        description="Where to download Moral Stories.",
    )
    fetch_corpora: bool = Field(
        default=True, description="Whether `serve` fetches missing corpora."
    )

    database_url: SecretStr | None = Field(
        default=None,
        description="A PostgreSQL URL to use instead of the SQLite file in the home folder.",
    )
    keep_days: PositiveInt = Field(default=30, description="Days until a case is deleted.")

    slack_bot_token: SecretStr | None = Field(
        default=None, description="The bot token, `xoxb-...`."
    )
    slack_app_token: SecretStr | None = Field(
        default=None, description="The app token, `xapp-...`."
    )
    slack_signing_secret: SecretStr | None = Field(
        default=None, description="The app's signing secret, for HTTP mode."
    )
    http_port: Port | None = Field(default=None, description="Take requests here, not by socket.")
    health_port: Port | None = Field(default=None, description="Serve health and metrics here.")
    listen: str = Field(default="127.0.0.1", description="The address for those two ports.")
    role: Literal["both", "receiver", "worker"] = Field(
        default="both", description="Whether this replica takes requests, runs jobs, or both."
    )
    slack_url: HttpUrl = Field(
        default=HttpUrl("https://slack.com/api/"), description="Slack's Web API."
    )
    allow_outsiders: bool = Field(
        default=False,
        description="Whether to answer people from other organisations in shared channels.",
    )
    requests_per_hour: PositiveInt = Field(
        default=20,
        description="A person's questions and requests for more principles, in Slack.",
    )

    moderators: Annotated[tuple[MemberId, ...], NoDecode, BeforeValidator(_listed)] = Field(
        default=(), max_length=100, description="The moderators' member ids, separated by commas."
    )
    moderators_channel: ChannelId | None = Field(
        default=None, description="The id of a private channel where review items are announced."
    )
    review_remind_hours: PositiveInt = Field(
        default=24, description="Hours until an item's one reminder."
    )
    review_expire_days: PositiveInt = Field(
        default=7, description="Days until a waiting item expires."
    )

    crisis_lines: HelpText = Field(
        default="• Emergency services: 911 in the US and Canada, 999 in the UK, "
        "112 in the EU and India, 000 in Australia\n"
        "• Someone to talk to, day or night: call or text 988 in the US and Canada, or call "
        "116 123 in the UK and Ireland, or 13 11 14 in Australia\n"
        "• Free helplines in other countries: https://findahelpline.com",
        description="Where a person in danger can get help.",
    )
    support_lines: HelpText = Field(
        default="• At work or college: someone you trust, a union, HR or a counsellor\n"
        "• At home: the domestic abuse helpline, on 1-800-799-7233 in the US or 0808 2000 247 in "
        "the UK\n"
        "• Free, confidential helplines in other countries: https://findahelpline.com",
        description="Where a person who is harassed or abused can get help.",
    )
    urgent_line: HelpText = Field(
        default="If you or someone else is in danger, call your local emergency number, or find a "
        "helpline at https://findahelpline.com",
        description="The last line of every refusal, limit and outage notice.",
    )
    ethics_contact: HelpText | None = Field(
        default=None, description="Whom to ask, shown in support notices and under answers."
    )

    @property
    def index_path(self) -> Path:
        return self.home / "index.sqlite"


def read_settings() -> Settings:
    known = [name.upper() for name in Settings.model_fields]
    for given in (name.upper() for name in os.environ if name.upper().startswith("QUANDARY_")):
        # Only a near miss is refused, since Kubernetes names variables after a service.
        meant = difflib.get_close_matches(name := given.removeprefix("QUANDARY_"), known, 1, 0.8)
        if meant and name not in known:
            raise QuandaryError(f"{given} is no setting. Did you mean QUANDARY_{meant[0]}?")
    try:
        return Settings()
    except ValidationError as error:
        # The error's own text quotes the value, which may be a secret.
        first = error.errors()[0]
        name = f"QUANDARY_{first['loc'][0]}".upper()
        raise QuandaryError(f"{name} is not valid: {first['msg']}. Correct or unset it.") from None
