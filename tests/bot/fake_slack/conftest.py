import pytest
from slack_bolt import App
from slack_bolt.adapter.socket_mode import SocketModeHandler
from slack_sdk import WebClient

from bot.fake_slack.delivery import Timing
from bot.fake_slack.driver import Slack


@pytest.fixture
def manifest():
    scopes = ["commands", "chat:write", "im:write", "channels:read"]
    events = ["message.im", "app_mention", "app_home_opened", "app_uninstalled", "tokens_revoked"]
    return {
        "features": {"slash_commands": [{"command": "/poll"}]},
        "oauth_config": {"scopes": {"bot": scopes}},
        "settings": {"event_subscriptions": {"bot_events": events}},
    }


@pytest.fixture
def timing():
    return Timing(ack_seconds=30)


@pytest.fixture
def slack(manifest, timing):
    with Slack(manifest, timing) as standin:
        yield standin


@pytest.fixture
def client(slack):
    return WebClient(slack.bot_token, base_url=slack.api_url, retry_handlers=[])


@pytest.fixture
def bolt(slack, client):
    """A Bolt app with no listeners yet, and no connection."""
    return App(client=client, signing_secret=slack.signing_secret, process_before_response=True)


@pytest.fixture
def app(slack, bolt):
    """The same app, connected by Socket Mode."""
    handler = SocketModeHandler(bolt, slack.app_token, ping_interval=1)
    handler.connect()
    slack.wait_for_sockets()
    yield bolt
    handler.client.auto_reconnect_enabled = False
    slack.drop_sockets()
    handler.close()
