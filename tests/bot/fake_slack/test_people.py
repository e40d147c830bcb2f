import pytest
from slack_sdk.errors import SlackApiError
from slack_sdk.webhook import WebhookClient

from bot.fake_slack.errors import ImpossibleError
from tests.bot.fake_slack.kit import actions, button, checkboxes, modal, option, section


@pytest.fixture
def heard(app):
    """Every payload that reaches a listener."""
    bodies = []

    def listen(ack, body):
        bodies.append(body)
        ack()

    for name in ("message", "app_mention", "app_uninstalled", "tokens_revoked"):
        app.event(name)(listen)
    for name in ("vote", "pick"):
        app.action(name)(listen)
    app.command("/poll")(listen)
    app.view_closed("poll")(listen)
    return bodies


@pytest.fixture
def card(slack, client):
    choices = checkboxes("Soup", "Pie", initial_options=[option("Soup")])
    blocks = [section("Lunch?"), actions(choices, button("Vote", value="7"), block_id="ballot")]
    client.chat_postMessage(channel=slack.channel("lunch", ["ada", "bo"]), text="x", blocks=blocks)
    return slack.wait_for_message("ada", button="Vote", channel="lunch")


def test_a_dm_is_answered_in_its_thread(slack, app):
    app.event("message")(lambda event, say: say(event["text"].upper(), thread_ts=event["ts"]))
    question = slack.dm("ada", "soup?")
    assert slack.wait_for_message("ada", "SOUP?").thread_ts == question.ts
    slack.settle()
    assert [delivery.acked for delivery in slack.deliveries] == [True, True]  # its own reply too


def test_typing_arrives_encoded(slack, heard):
    bo = slack.user("bo")
    slack.dm("ada", "@bo & @here: <b> https://a.test")
    assert heard[0]["event"]["text"] == f"<@{bo}> &amp; <!here>: &lt;b&gt; <https://a.test>"


def test_edits_and_deletions_reach_the_app(slack, heard):
    message = slack.edit(slack.dm("ada", "Soup"), "Pie")
    slack.delete(message)
    _, edit, deletion = (body["event"] for body in heard)
    assert (edit["previous_message"]["text"], edit["message"]["text"]) == ("Soup", "Pie")
    assert deletion["deleted_ts"] == message.ts


def test_deleting_the_start_of_a_thread_leaves_a_tombstone(slack, heard):
    message = slack.dm("ada", "Soup")
    slack.reply("ada", message, "Or pie")
    slack.delete(message)
    assert heard[1]["event"]["thread_ts"] == message.ts
    assert heard[2]["event"]["message"]["subtype"] == "tombstone"


def test_in_a_channel_the_app_hears_only_what_it_subscribed_to(slack, heard):
    slack.user("zed", outsider=True)
    slack.channel("lunch", ["ada", "zed"])
    slack.say("ada", "lunch", "Anyone?")
    slack.mention("zed", "lunch", "Soup?")
    [body] = heard
    assert (body["event"]["type"], body["is_ext_shared_channel"]) == ("app_mention", True)
    assert body["event"]["user_team"] != body["team_id"]
    with pytest.raises(ImpossibleError):
        slack.command("zed", "/poll", "lunch")


@pytest.mark.parametrize(
    ("visibility", "others_see"), [("ephemeral", []), ("in_channel", ["/poll soup", "Noted"])]
)
def test_a_commands_ack_is_private_unless_it_says_otherwise(slack, app, visibility, others_see):
    app.command("/poll")(lambda ack: ack("Noted", response_type=visibility))
    slack.channel("lunch", ["ada", "bo"], with_bot=False)
    slack.command("ada", "/poll soup", "lunch")
    assert slack.messages("ada", "lunch")[-1].text == "Noted"
    assert [message.text for message in slack.messages("bo", "lunch")] == others_see


def test_a_click_carries_that_persons_own_ticks(slack, heard, card):
    slack.tick("ada", card, "Pie")
    slack.tick("ada", card, "Soup")
    slack.click("ada", card, "Vote")
    slack.click("bo", card, "Vote")
    ballots = [body["state"]["values"]["ballot"]["pick"]["selected_options"] for body in heard[2:]]
    assert ballots == [[option("Pie")], [option("Soup")]]
    assert heard[-1]["actions"][0]["value"] == "7"


def test_nobody_clicks_what_they_cannot_see(slack, card):
    with pytest.raises(ImpossibleError, match="No button"):
        slack.click("ada", card, "Veto")
    with pytest.raises(ImpossibleError, match="not in a channel"):
        slack.click("cy", card, "Vote")


def test_a_response_replaces_the_clicked_message_unless_told_not_to(slack, heard, card):
    slack.click("bo", card, "Vote")
    hook = WebhookClient(heard[0]["response_url"])
    hook.send(text="Not yours", replace_original=False)
    assert slack.messages("ada", "lunch") == [card]
    hook.send(text="Closed")
    assert slack.current(card).shown == "Closed"


def test_a_response_url_lasts_five_uses_or_half_an_hour(slack, heard):
    slack.command("ada", "/poll")
    slack.command("ada", "/poll")
    first, second = (WebhookClient(body["response_url"]) for body in heard)
    assert [first.send(text="x").body for _ in range(6)] == ["ok"] * 5 + ["used_url"]
    slack.advance(1801)
    assert second.send(text="x").body == "expired_url"


def test_a_trigger_expires(slack, client, heard):
    slack.command("ada", "/poll")
    slack.advance(3.1)
    with pytest.raises(SlackApiError, match="expired_trigger_id"):
        client.views_open(trigger_id=heard[0]["trigger_id"], view=modal())


@pytest.fixture
def form(slack, client, heard):
    slack.command("ada", "/poll")
    client.views_open(trigger_id=heard[0]["trigger_id"], view=modal(notify_on_close=True))
    return slack.wait_for_modal("ada", "New poll")


def test_a_trigger_works_once(client, heard, form):
    with pytest.raises(SlackApiError, match="exchanged_trigger_id"):
        client.views_open(trigger_id=heard[0]["trigger_id"], view=modal())


@pytest.mark.parametrize("topic", ["", "x" * 21])
def test_the_client_checks_a_form_before_the_app_does(slack, form, topic):
    with pytest.raises(ImpossibleError, match="Topic"):
        slack.submit("ada", {"Topic": topic})


def test_a_submission_is_corrected_updated_pushed_and_cleared(slack, app, form):
    responses = {
        "a": {"response_action": "errors", "errors": {"topic": "Too short"}},
        "b": {"response_action": "update", "view": modal("Second")},
        "c": {"response_action": "push", "view": modal("Third")},
        "d": {},
        "e": {"response_action": "clear"},
    }

    @app.view("poll")
    def submitted(ack, view):
        ack(**responses[view["state"]["values"]["topic"]["text"]["value"]])

    def after(topic):
        slack.submit("ada", {"Topic": topic})
        return slack.modal("ada")

    assert after("a").errors == {"topic": "Too short"}
    assert "Second" in after("b").shown
    assert "Third" in after("c").shown
    assert after("d").id == form.id
    assert after("e") is None


def test_errors_for_a_block_that_is_not_there_are_the_apps_mistake(slack, app, form):
    app.view("poll")(lambda ack: ack(response_action="errors", errors={"other": "No"}))
    slack.submit("ada", {"Topic": "Soup"})
    assert [call.method for call in slack.refused] == ["ack"]


def test_a_closed_modal_is_reported_and_cannot_be_updated(slack, client, heard, form):
    client.views_update(view_id=form.id, hash=form.hash, view=modal("Next", notify_on_close=True))
    slack.close_modal("ada")
    assert heard[-1]["view"]["title"]["text"] == "Next"
    with pytest.raises(SlackApiError, match="not_found"):
        client.views_update(view_id=form.id, view=modal())


def test_home_is_published_and_its_buttons_work(slack, app, heard):
    view = {"type": "home", "blocks": [actions(button("Vote"))]}

    @app.event("app_home_opened")
    def opened(client, event):
        client.views_publish(user_id=event["user"], view=view)

    slack.open_home("ada")
    slack.click("ada", slack.wait_for_home("ada"), "Vote")
    assert heard[0]["view"]["type"] == "home"


def test_an_uninstall_is_announced_and_ends_the_token(slack, client, heard):
    slack.uninstall(tokens_first=True)
    assert [body["event"]["type"] for body in heard] == ["tokens_revoked", "app_uninstalled"]
    with pytest.raises(SlackApiError, match="account_inactive"):
        client.auth_test()
    slack.reinstall()
    assert client.auth_test()["ok"]


def test_a_wait_that_fails_says_what_was_there_instead(slack, card):
    slack.patience = 0
    with pytest.raises(TimeoutError, match="Lunch"):
        slack.wait_for_message("ada", "Dinner")
