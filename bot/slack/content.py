"""Extracts the text of a Slack message and of the messages forwarded with it."""

import re
from collections.abc import Iterator
from typing import Any

from bot.slack.blocks import Json
from bot.slack.text import decode, escape

FORWARDED = "Forwarded message:"
_FORWARD_KEYS = ("is_share", "is_msg_unfurl", "message_blocks")
_PREVIEW_KEYS = ("from_url", "original_url", "is_app_unfurl")
_INLINE = {  # maps an element's type to its markup template and the key that fills it
    "emoji": (":{}:", "name"),
    "user": ("<@{}>", "user_id"),
    "channel": ("<#{}>", "channel_id"),
    "broadcast": ("<!{}>", "range"),
}
_DATE_AND_AUTHOR = re.compile(r"\A\[[^\]]*\][^:]*:")


def message_text(message: Json, bot: str) -> str:
    """Return what the sender typed, followed by each forwarded message as a quotation.

    A quotation omits its author, so that no reply can reveal the author to a moderator.
    """
    quotations = (f"{FORWARDED}\n{_quoted(text)}" for text in _forwarded_texts(message, bot))
    return "\n".join([_typed_text(message, bot), *quotations]).strip()


def has_file(message: Json) -> bool:
    """Return whether a file came with a message, or with one that was forwarded in it."""
    forwards = filter(_is_forward, message.get("attachments") or ())
    parts = [part for attachment in forwards for part in _with_nested(attachment)]
    originals = [original for part in parts for original in _originals(part)]
    files = (file for part in (message, *parts, *originals) for file in part.get("files") or ())
    return any(file.get("mode") != "tombstone" for file in files)  # a tombstone is a deleted file


def content_changed(old: Json, new: Json, bot: str) -> bool:
    """Return whether the sender edited a message, or a forwarded message was added or removed.

    Slack reports a link's preview as an edit too. Only the preview of a Slack message counts.
    """

    def content(message: Json) -> tuple[str, int]:
        typed = message.get("text") or _typed_text(message, bot)
        return typed, len(_forwarded_texts(message, bot))

    return content(old) != content(new)


def _typed_text(message: Json, bot: str) -> str:
    return decode(message.get("text") or _markup(message.get("blocks")), bot)


def _forwarded_texts(message: Json, bot: str) -> list[str]:
    """Return the text of each forwarded message once, in order."""
    texts = (
        _attachment_text(part, bot)
        for attachment in message.get("attachments") or ()
        if _is_forward(attachment)
        for part in _with_nested(attachment)
    )
    return list(dict.fromkeys(filter(None, texts)))


def _is_forward(attachment: Json) -> bool:
    return any(map(attachment.get, _FORWARD_KEYS))


def _with_nested(attachment: Json) -> Iterator[Json]:
    """Yield a forwarded message and its own attachments, where apps often put their text."""
    yield attachment
    for message in (attachment, *_originals(attachment)):
        for nested in message.get("attachments") or ():
            if _is_forward(nested) or not any(map(nested.get, _PREVIEW_KEYS)):
                yield from _with_nested(nested)


def _originals(attachment: Json) -> list[Json]:
    return [entry.get("message") or {} for entry in attachment.get("message_blocks") or ()]


def _attachment_text(attachment: Json, bot: str) -> str:
    """Return the fullest of Slack's copies of a message, since `text` may be only a summary."""
    copies = (
        _markup([attachment.get(key) for key in ("pretext", "title", "text", "fields")]),
        _markup(attachment.get("blocks")),
        _markup([message.get("blocks") for message in _originals(attachment)]),
    )
    fullest = max((decode(copy, bot) for copy in copies), key=len)
    return fullest or decode(_DATE_AND_AUTHOR.sub("", attachment.get("fallback") or ""), bot)


def _markup(node: Any) -> str:
    """Convert Block Kit blocks or elements to the markup used in a message's `text`."""
    match node:
        case str():
            return node
        case list():
            return "\n".join(filter(None, map(_markup, node)))
        case {"type": "rich_text_section" | "rich_text_preformatted", "elements": list(elements)}:
            return "".join(map(_markup, elements))
        case {"type": "rich_text_quote", "elements": list(elements)}:
            return _quoted("".join(map(_markup, elements)), escape(">"))
        case {"type": "text" | "raw_text" | "link"}:
            return escape(node.get("text") or node.get("url") or "")
        case {"type": str(kind)} if kind in _INLINE:
            template, key = _INLINE[kind]
            return template.format(node.get(key, ""))
        case dict():
            keys = ("title", "text", "fields", "elements", "rows")
            value = node.get("value") if "type" not in node else None  # an attachment's field
            return _markup([*map(node.get, keys), value])
    return ""


def _quoted(text: str, mark: str = ">") -> str:
    return "\n".join(f"{mark} {line}".rstrip() for line in text.splitlines())
