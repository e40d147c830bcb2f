"""The app's manifest, with the fewest scopes that it can work with."""

COMMAND = "/quandary"
MANIFEST = {
    "display_information": {
        "name": "Quandary",
        "description": "Think through an ethical quandary from several points of view.",
    },
    "features": {
        "app_home": {
            "home_tab_enabled": True,
            "messages_tab_enabled": True,
            "messages_tab_read_only_enabled": False,
        },
        "bot_user": {"display_name": "Quandary", "always_online": False},
        "slash_commands": [
            {
                "command": COMMAND,
                "description": "Think through a hard choice, in private",
                "usage_hint": "[your quandary | help | privacy | export]",
                "should_escape": True,
            }
        ],
    },
    "oauth_config": {
        "scopes": {
            "bot": [
                "app_mentions:read",
                "channels:read",
                "chat:write",
                "commands",
                "im:history",
                "im:write",
            ]
        }
    },
    "settings": {
        "event_subscriptions": {
            "bot_events": ["app_home_opened", "app_mention", "app_uninstalled", "message.im"]
        },
        "interactivity": {"is_enabled": True},
        "socket_mode_enabled": True,
        "org_deploy_enabled": False,
        "token_rotation_enabled": False,
    },
}
