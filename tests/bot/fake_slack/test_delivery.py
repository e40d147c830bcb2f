import threading
from wsgiref.simple_server import make_server

import pytest
from slack_bolt import App
from slack_bolt.adapter.wsgi import SlackRequestHandler

from bot.fake_slack.delivery import Timing


@pytest.fixture
def serve(slack):
    """Put a Bolt app behind HTTP, and point Slack at it."""
    servers = []

    def start(bolt):
        server = make_server("127.0.0.1", 0, SlackRequestHandler(bolt))
        servers.append(server)
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        slack.deliver_to(f"http://127.0.0.1:{server.server_port}/slack/events")

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


def test_a_redelivered_event_is_the_same_event_marked_as_a_retry(slack, app):
    seen = []

    @app.event("message")
    def note(body, request):
        seen.append((body["event_id"], request.headers["x-slack-retry-num"]))

    slack.redeliver(slack.dm("ada", "Soup"))
    assert seen == [(seen[0][0], ["0"]), (seen[0][0], ["1"])]


@pytest.mark.parametrize("timing", [Timing(ack_seconds=0.05, retry_after=(0, 0))])
def test_an_unacked_event_is_retried_and_a_command_is_not(slack, app):
    assert not slack.command("ada", "/poll").acked
    slack.dm("ada", "Soup")
    slack.settle()
    attempts = [(delivery.kind, delivery.attempt) for delivery in slack.late]
    assert attempts == [("slash_commands", 0), *(("events_api", n) for n in range(3))]


@pytest.mark.parametrize("timing", [Timing(ack_seconds=0, retry_after=())])
def test_an_app_that_is_down_is_not_called_late(slack):
    assert slack.command("ada", "/poll").failure == "connection_failed"
    assert slack.late == []


@pytest.mark.parametrize("fault", ["drop_sockets", "refresh_sockets"])
def test_the_app_reconnects_and_hears_the_next_command(slack, app, fault):
    app.command("/poll")(lambda ack: ack("Here"))
    getattr(slack, fault)()
    assert slack.command("ada", "/poll").response == {"text": "Here"}
    assert [call.method for call in slack.calls].count("apps.connections.open") > 1


def test_signed_http_carries_events_and_commands(slack, bolt, serve):
    bolt.event("message")(lambda say: say("Heard"))
    bolt.command("/poll")(lambda ack, command: ack(command["text"]))
    serve(bolt)
    slack.dm("ada", "Soup")
    slack.command("ada", "/poll pie & peas")
    assert [message.text for message in slack.bot_messages("ada")] == ["Heard", "pie & peas"]


def test_an_app_with_another_secret_turns_the_request_away(slack, client, serve):
    serve(App(client=client, signing_secret="another"))
    assert slack.command("ada", "/poll").failure == "http_error"
