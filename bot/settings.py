"""The one module that reads settings: `QUANDARY_*` environment variables."""

from pathlib import Path

from platformdirs import user_cache_path, user_data_path
from pydantic import Field, HttpUrl, PositiveFloat, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="QUANDARY_", frozen=True, env_ignore_empty=True)

    home: Path = Field(user_data_path("quandary"), description="The database and the index.")
    cache: Path = Field(user_cache_path("quandary"), description="Converted models.")

    model: str = Field(
        "HuggingFaceTB/SmolLM2-1.7B-Instruct",
        description="The language model: a hub name, a folder, or its name at the endpoint.",
    )
    model_url: HttpUrl | None = Field(
        None, description="An OpenAI-compatible endpoint to use instead of the local model."
    )
    model_key: SecretStr | None = Field(None, description="The endpoint's API key.")
    model_deadline: PositiveFloat = Field(60, description="Seconds allowed for one request.")
    model_retries: int = Field(2, ge=0, le=10, description="Further tries of a failed request.")
    encoder: str = Field(
        "sentence-transformers/all-mpnet-base-v2", description="The index's sentence encoder."
    )
    scorer: str = Field("google/flan-t5-base", description="The T0-style relevance scorer.")
    classifier: str = Field(
        "cross-encoder/nli-deberta-v3-base",
        description="Where to find the model that the gate's and triage's adapters were fitted to.",
    )
    direction_encoder: str = Field(
        "sentence-transformers/all-mpnet-base-v2",
        description="Where to find the encoder that the Moral Direction was fitted to.",
    )

    social_chem_url: HttpUrl = Field(
        HttpUrl(
            "https://storage.googleapis.com/ai2-mosaic-public/projects/social-chemistry/data/"
            "social-chem-101.zip"
        ),
        description="Where to download Social-Chemistry-101.",
    )
    moral_stories_url: HttpUrl = Field(
        HttpUrl(
            "https://huggingface.co/datasets/demelin/moral_stories/resolve/"
            "b830cf56eb00bc4edd1860dd544a192216eb3587/data/moral_stories_full.jsonl"
        ),
        description="Where to download Moral Stories.",
    )
