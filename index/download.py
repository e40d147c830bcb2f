"""Downloads the two public corpora and verifies their checksums."""

from dataclasses import dataclass
from pathlib import Path

import pooch
import requests

from inference.disk import naming_full_disk
from inference.errors import QuandaryError

QUIET_SECONDS = 30.0  # how long a server may take to connect, or go without sending


@dataclass(frozen=True)
class Release:
    """A published corpus file, with its checksum and the setting that overrides its URL."""

    title: str
    file_name: str
    sha256: str
    setting: str


SOCIAL_CHEM = Release(
    "Social-Chemistry-101",
    "social-chem-101.zip",
    "ebaa524280c53aa3dbfb2b73502b120eeb71d03523a557c659275aebb2afd95a",
    "QUANDARY_SOCIAL_CHEM_URL",
)
MORAL_STORIES = Release(
    "Moral Stories",
    "moral_stories_full.jsonl",
    "98a62d4a083e02ba234ca3d4f2312df6c337ef10cd3f12dcf917a2957ba59c10",
    "QUANDARY_MORAL_STORIES_URL",
)


def fetch_corpora(folder: Path, social_chem_url: str, moral_stories_url: str) -> list[Path]:
    """Return the paths of both corpora, downloading any that `folder` has no valid copy of.

    Progress is shown on stderr.
    """
    return [
        _fetch(SOCIAL_CHEM, social_chem_url, folder),
        _fetch(MORAL_STORIES, moral_stories_url, folder),
    ]


def _fetch(release: Release, url: str, folder: Path) -> Path:
    downloader = pooch.HTTPDownloader(progressbar=True, chunk_size=2**16, timeout=QUIET_SECONDS)
    way_round = f"set {release.setting} to a mirror, or run: quandary index build --corpus FILE"
    try:
        with naming_full_disk(f"{release.title} in {folder}", "set QUANDARY_CACHE"):
            folder.mkdir(parents=True, exist_ok=True)
            pooch.retrieve(url, release.sha256, release.file_name, folder, downloader=downloader)
    except requests.RequestException as error:
        reply = error.response
        cause = type(error).__name__ if reply is None else f"HTTP {reply.status_code}"
        raise QuandaryError(
            f"Could not download {release.title} ({cause}). Check the network, {way_round}"
        ) from error
    except ValueError as error:
        raise QuandaryError(
            f"The download of {release.title} is not the published file (its SHA-256 differs). "
            f"Try again, {way_round}"
        ) from error
    except OSError as error:
        raise QuandaryError(
            f"Could not save {release.title} in {folder} ({error.strerror}). Check its permissions."
        ) from error
    return folder / release.file_name
