"""Reads the Slack credentials, and checks that the database serves only one workspace."""

from bot.jobs.job import TryLaterError
from bot.settings import Settings
from bot.slack.payloads import Install
from bot.slack.sender import RefusedError, Sender
from bot.store import installs
from bot.store.database import Database
from inference.errors import QuandaryError


def credentials(settings: Settings) -> tuple[str, str]:
    """Return the bot token and the secret needed to receive requests.

    The secret is the signing secret for HTTP, or the app token for Socket Mode. A worker needs
    neither, and gets the bot token twice.
    """
    name = "slack_signing_secret" if settings.http_port else "slack_app_token"
    needed = ["slack_bot_token"] if settings.role == "worker" else ["slack_bot_token", name]
    if missing := [f"QUANDARY_{one.upper()}" for one in needed if getattr(settings, one) is None]:
        raise QuandaryError(
            f"Set {' and '.join(missing)}. To create the app that issues tokens, run: "
            "quandary manifest"
        )
    token, secret = (getattr(settings, one) for one in (needed[0], needed[-1]))
    return token.get_secret_value().strip(), secret.get_secret_value().strip()


def identify(sender: Sender) -> Install:
    try:
        return sender.identify()
    except (TryLaterError, RefusedError) as error:
        raise QuandaryError(
            f"Could not sign in to Slack ({error}). Check QUANDARY_SLACK_BOT_TOKEN and the network."
        ) from None


def sign_in(sender: Sender, database: Database) -> Install:
    """Return the token's installation, or raise if the database serves another workspace."""
    install = identify(sender)
    with database.reading() as db:
        other = installs.another(db, install.workspace)
    if other:
        raise QuandaryError(
            f"This database serves the workspace {other}, and the token is for "
            f"{install.workspace}. Give each its own QUANDARY_HOME or QUANDARY_DATABASE_URL."
        )
    return install
