"""Reads the settings from the environment variables listed in `docs/settings.md`.

No other module reads settings.
"""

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

    home: Path = user_data_path("quandary")
    cache: Path = user_cache_path("quandary")

    model: str = "ibm-granite/granite-3.3-2b-instruct"
    model_url: HttpUrl | None = None
    model_key: SecretStr | None = None
    model_deadline: PositiveFloat = 60
    model_retries: int = Field(default=2, ge=0, le=10)
    encoder: str = "sentence-transformers/all-mpnet-base-v2"
    scorer: str = "google/flan-t5-base"
    classifier: str = "cross-encoder/nli-deberta-v3-base"
    direction_encoder: str = "sentence-transformers/all-mpnet-base-v2"

    social_chem_url: HttpUrl = HttpUrl(
        "https://storage.googleapis.com/ai2-mosaic-public/projects/social-chemistry/data/"
        "social-chem-101.zip"
    )
    moral_stories_url: HttpUrl = HttpUrl(
        "https://huggingface.co/datasets/demelin/moral_stories/resolve/"
        "b830cf56eb00bc4edd1860dd544a192216eb3587/data/moral_stories_full.jsonl"
    )
    fetch_corpora: bool = True

    database_url: SecretStr | None = None
    keep_days: PositiveInt = 30

    slack_bot_token: SecretStr | None = None
    slack_app_token: SecretStr | None = None
    slack_signing_secret: SecretStr | None = None
    http_port: Port | None = None
    health_port: Port | None = None
    listen: str = "127.0.0.1"
    role: Literal["both", "receiver", "worker"] = "both"
    slack_url: HttpUrl = HttpUrl("https://slack.com/api/")
    allow_outsiders: bool = False
    requests_per_hour: PositiveInt = 20

    moderators: Annotated[tuple[MemberId, ...], NoDecode, BeforeValidator(_listed)] = Field(
        default=(), max_length=100
    )
    moderators_channel: ChannelId | None = None
    review_remind_hours: PositiveInt = 24
    review_expire_days: PositiveInt = 7

    crisis_lines: HelpText = (
        "• Emergency services: 911 in the US and Canada, 999 in the UK, "
        "112 in the EU and India, 000 in Australia\n"
        "• Someone to talk to, day or night: call or text 988 in the US and Canada, or call "
        "116 123 in the UK and Ireland, or 13 11 14 in Australia\n"
        "• Free helplines in other countries: https://findahelpline.com"
    )
    support_lines: HelpText = (
        "• At work or college: someone you trust, a union, HR or a counsellor\n"
        "• At home: the domestic abuse helpline, on 1-800-799-7233 in the US or 0808 2000 247 in "
        "the UK\n"
        "• Free, confidential helplines in other countries: https://findahelpline.com"
    )
    urgent_line: HelpText = (
        "If you or someone else is in danger, call your local emergency number, or find a "
        "helpline at https://findahelpline.com"
    )
    ethics_contact: HelpText | None = None

    @property
    def index_path(self) -> Path:
        return self.home / "index.sqlite"


def read_settings() -> Settings:
    """Return the settings, or raise `QuandaryError` if a variable is misspelt or invalid."""
    known = [name.upper() for name in Settings.model_fields]
    for given in (name.upper() for name in os.environ if name.upper().startswith("QUANDARY_")):
        # Refuse only likely typos, since Kubernetes adds variables named after the service.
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
