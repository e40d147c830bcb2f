"""Encodes typed text in Slack's markup, and finds active mentions and links in an app's text."""

import html
import re
from collections.abc import Iterator, Mapping

from bot.fake_slack.errors import Json

_TOKEN = re.compile(r"<(?:[!@#]|[a-zA-Z][\w+.-]*:)[^<>]*>")
_URL = re.compile(r"\b(?:https?://|www\.)[^\s<>|]*[^\s<>|.,;:!?)]")
_NAME = re.compile(r"(?<![\w/])@(\w+)")
_MARKDOWN_LINK = re.compile(r"(?<!\\)\[[^\[\]]*\]\([^()\s]+\)")
_BROADCASTS = ("here", "channel", "everyone")
_LIVE_RICH_TEXT = ("link", "user", "usergroup", "broadcast", "channel")


def as_typed(text: str, users: Mapping[str, str]) -> str:
    """Encode typed text as Slack's client does.

    `users` maps names to ids.
    """

    def mention(match: re.Match[str]) -> str:
        name = match[1]
        if name in _BROADCASTS:
            return f"<!{name}>"
        return f"<@{users[name]}>" if name in users else match[0]

    return _NAME.sub(mention, _URL.sub(r"<\g<0>>", html.escape(text, quote=False)))


def objects_in(tree: object) -> Iterator[Json]:
    """Yield every JSON object in `tree`, in reading order."""
    if isinstance(tree, dict):
        yield tree
        tree = list(tree.values())
    if isinstance(tree, list | tuple):
        for branch in tree:
            yield from objects_in(branch)


def words_in(tree: object) -> list[str]:
    """Return every string that the blocks or the view display, still escaped."""
    return [
        node[key]
        for node in objects_in(tree)
        for key in ("text", "initial_value")
        if isinstance(node.get(key), str)
    ]


def live_in(arguments: Json) -> list[str]:
    """Return the mentions that would notify, and the clickable links, in a call's arguments."""
    found = []
    if arguments.get("mrkdwn", True):
        for key in ("text", "initial_comment"):
            found += _live(
                str(arguments.get(key, "")),
                urls=arguments.get("parse") != "none",
                names=bool(arguments.get("link_names")) or arguments.get("parse") == "full",
            )
    for node in objects_in([arguments.get("blocks"), arguments.get("view")]):
        if node.get("type") == "mrkdwn":
            parsed = not node.get("verbatim")
            found += _live(node["text"], urls=parsed, names=parsed)
        elif node.get("type") == "markdown":
            found += _MARKDOWN_LINK.findall(node["text"])
            found += _live(_MARKDOWN_LINK.sub(" ", node["text"]), urls=True, names=False)
        elif node.get("type") in _LIVE_RICH_TEXT or "url" in node:
            found.append(node.get("url") or node["type"])
    return found


def _live(text: str, *, urls: bool, names: bool) -> list[str]:
    found: list[str] = _TOKEN.findall(text)
    rest = _TOKEN.sub(" ", text)
    if urls:
        found += _URL.findall(rest)
    if names:
        found += [f"@{name}" for name in _NAME.findall(rest)]
    return found
