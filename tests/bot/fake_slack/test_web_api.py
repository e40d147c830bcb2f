import pytest
from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError

from tests.bot.fake_slack.kit import actions, button, checkboxes, modal, option, plain, section


def refusal(call, **arguments):
    with pytest.raises(SlackApiError) as raised:
        call(**arguments)
    return raised.value.response["error"]


def test_a_message_is_posted_updated_and_deleted(slack, client):
    channel = client.conversations_open(users=slack.user("ada"))["channel"]["id"]
    ts = client.chat_postMessage(channel=channel, text="One moment")["ts"]
    client.chat_update(channel=channel, ts=ts, text="Done", blocks=[section("Soup")])
    assert [message.shown for message in slack.messages("ada")] == ["Soup"]
    client.chat_delete(channel=channel, ts=ts)
    assert slack.messages("ada") == []
    assert refusal(client.chat_delete, channel=channel, ts=ts) == "message_not_found"


BAD_BLOCKS = {
    "too many blocks": [{"type": "divider"}] * 51,
    "long section": [section("x" * 3001)],
    "empty text": [section("")],
    "empty section": [{"type": "section"}],
    "unknown key": [section("x") | {"colour": "red"}],
    "null": [section("x") | {"accessory": None}],
    "emoji flag on mrkdwn": [section("x", emoji=True)],
    "long header": [{"type": "header", "text": plain("x" * 151)}],
    "crowded context": [{"type": "context", "elements": [plain("x")] * 11}],
    "repeated block id": [section("x") | {"block_id": "a"}] * 2,
    "repeated action id": [actions(button("A"), button("B"))],
    "no elements": [actions()],
    "long label": [actions(button("x" * 76))],
    "long value": [actions(button("x", value="x" * 2001))],
    "eleven checkboxes": [actions(checkboxes(*"ABCDEFGHIJK"))],
    "long option": [actions(checkboxes("x" * 76))],
    "empty initial options": [actions(checkboxes("A", initial_options=[]))],
    "foreign initial option": [actions(checkboxes("A", initial_options=[option("B")]))],
}


@pytest.mark.parametrize("blocks", BAD_BLOCKS.values(), ids=BAD_BLOCKS)
def test_blocks_that_slack_rejects_are_rejected(slack, client, blocks):
    ada = slack.user("ada")
    assert (
        refusal(client.chat_postMessage, channel=ada, text="x", blocks=blocks) == "invalid_blocks"
    )
    assert slack.messages("ada") == []
    assert "/blocks" in slack.refused[0].detail or "block_id" in slack.refused[0].detail


def test_blocks_at_the_limits_are_accepted(slack, client):
    controls = actions(button("x" * 75, value="x" * 2000), checkboxes(*"ABCDEFGHIJ"))
    blocks = [section("x" * 3000)] * 49 + [controls]
    client.chat_postMessage(channel=slack.user("ada"), text="x", blocks=blocks)
    assert len(slack.messages("ada")[0].blocks) == 50


def test_long_messages_are_refused(slack, client):
    sent = client.chat_postMessage(channel=slack.user("ada"), text="x" * 4100)
    where = {"channel": sent["channel"], "ts": sent["ts"]}
    markdown = [{"type": "markdown", "text": "x" * 6001}] * 2
    assert refusal(client.chat_update, **where, text="x" * 4100) == "msg_too_long"
    assert refusal(client.chat_update, **where, text="x", blocks=markdown) == "msg_blocks_too_long"


def test_the_bot_posts_only_where_it_is_a_member(slack, client):
    public = slack.channel("lunch", ["ada"], with_bot=False)
    private = slack.channel("board", ["ada"], private=True, with_bot=False)
    assert refusal(client.chat_postMessage, channel=public, text="x") == "not_in_channel"
    assert refusal(client.chat_postMessage, channel=private, text="x") == "channel_not_found"


def test_an_ephemeral_message_has_one_reader_and_cannot_be_updated(slack, client):
    lunch = slack.channel("lunch", ["ada", "bo"])
    ts = client.chat_postEphemeral(channel=lunch, user=slack.user("ada"), text="Psst")["message_ts"]
    assert [len(slack.messages(name, "lunch")) for name in ("ada", "bo")] == [1, 0]
    assert refusal(client.chat_update, channel=lunch, ts=ts, text="x") == "message_not_found"
    absent = {"channel": lunch, "user": slack.user("cy"), "text": "x"}
    assert refusal(client.chat_postEphemeral, **absent) == "user_not_in_channel"


def test_reading_a_channel_takes_the_scope_for_its_kind(slack, client):
    slack.user("zed", outsider=True)
    shared = slack.channel("lunch", ["ada", "zed"])
    info = client.conversations_info(channel=shared)["channel"]
    assert (info["is_private"], info["is_ext_shared"]) == (False, True)
    private = slack.channel("board", ["ada"], private=True)
    assert refusal(client.conversations_info, channel=private) == "missing_scope"


def test_each_token_has_its_own_use(slack, client):
    assert refusal(WebClient("xoxb-other", base_url=slack.api_url).auth_test) == "invalid_auth"
    assert refusal(client.auth_test, token=slack.app_token) == "not_allowed_token_type"
    opening = refusal(client.apps_connections_open, app_token=slack.bot_token)
    assert opening == "not_allowed_token_type"


def test_home_refuses_a_stale_hash_and_a_modal(slack, client):
    ada, home = slack.user("ada"), {"type": "home", "blocks": [section("Polls")]}
    stale = client.views_publish(user_id=ada, view=home)["view"]["hash"]
    client.views_publish(user_id=ada, view=home, hash=stale)
    assert refusal(client.views_publish, user_id=ada, view=home, hash=stale) == "hash_conflict"
    assert refusal(client.views_publish, user_id=ada, view=modal()) == "invalid_arguments"


@pytest.mark.parametrize(
    ("content", "live"),
    [
        ({"text": "<!channel> <https://a.test|b>"}, ["<!channel>", "<https://a.test|b>"]),
        ({"text": "&lt;!channel&gt; @here"}, []),
        ({"text": "@here", "link_names": True}, ["@here"]),
        ({"text": "See https://a.test."}, ["https://a.test"]),
        ({"text": "https://a.test", "parse": "none"}, []),
        ({"blocks": [section("@here www.a.test")]}, ["www.a.test", "@here"]),
        ({"blocks": [section("@here www.a.test", verbatim=True)]}, []),
        ({"blocks": [section("<@U1>", verbatim=True)]}, ["<@U1>"]),
        ({"blocks": [{"type": "section", "text": plain("<!here> @here")}]}, []),
        (
            {"blocks": [{"type": "markdown", "text": "[a](https://b.test)"}]},
            ["[a](https://b.test)"],
        ),
    ],
)
def test_live_mentions_and_links_are_recorded(slack, client, content, live):
    client.chat_postMessage(channel=slack.user("ada"), **{"text": "x"} | content)
    assert slack.live == live


def test_a_rate_limit_says_when_to_come_back_and_is_not_the_apps_mistake(slack, client):
    slack.rate_limit("chat.postMessage", retry_after=7)
    with pytest.raises(SlackApiError) as raised:
        client.chat_postMessage(channel=slack.user("ada"), text="Soup")
    response = raised.value.response
    assert (response.status_code, response.headers["Retry-After"]) == (429, "7")
    client.chat_postMessage(channel=slack.user("ada"), text="Soup")
    assert (len(slack.messages("ada")), slack.refused) == (1, [])


def test_a_planned_failure_changes_nothing(slack, client):
    slack.fail("chat.postMessage")
    assert refusal(client.chat_postMessage, channel=slack.user("ada"), text="x") == "internal_error"
    assert slack.messages("ada") == []


def test_a_lost_reply_makes_the_default_client_post_twice(slack):
    slack.lose_reply("chat.postMessage")
    client = WebClient(slack.bot_token, base_url=slack.api_url)
    client.chat_postMessage(channel=slack.user("ada"), text="Soup")
    assert len(slack.messages("ada")) == 2
