"""Builds the Slack app's manifest, with only the scopes that the app needs."""

from typing import Any

COMMAND = "/quandary"
DESCRIPTION = "Think through an ethical quandary from several points of view."
SCOPES = ("app_mentions:read", "channels:read", "chat:write", "commands", "im:history", "im:write")
AGENT_SCOPE = "assistant:write"


def manifest_for(url: str = "", *, agent: bool = False) -> dict[str, Any]:
    """Return the manifest for HTTP requests to `url`, or for Socket Mode if `url` is empty."""
    delivery = {"request_url": url} if url else {}
    command = {
        "command": COMMAND,
        "description": "Think through a hard choice, in private",
        "usage_hint": "[your quandary | help | privacy | export]",
        "should_escape": True,
        **({"url": url} if url else {}),
    }
    events = ["app_home_opened", "app_mention", "app_uninstalled", "message.im"]
    return {
        "display_information": {"name": "Quandary", "description": DESCRIPTION},
        "features": {
            "app_home": {
                "home_tab_enabled": True,
                "messages_tab_enabled": True,
                "messages_tab_read_only_enabled": False,
            },
            "bot_user": {"display_name": "Quandary", "always_online": False},
            "slash_commands": [command],
            **({"agent_view": {"agent_description": DESCRIPTION}} if agent else {}),
        },
        "oauth_config": {"scopes": {"bot": [*SCOPES, *[AGENT_SCOPE] * agent]}},
        "settings": {
            "event_subscriptions": {"bot_events": events, **delivery},
            "interactivity": {"is_enabled": True, **delivery},
            "socket_mode_enabled": not url,
            "org_deploy_enabled": False,
            "token_rotation_enabled": False,
        },
    }
