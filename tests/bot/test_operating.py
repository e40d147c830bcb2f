"""Installing, watching and backing up."""

import json
import logging
import subprocess
import time
import urllib.error
import urllib.request

import pytest
from slack_sdk.signature import SignatureVerifier

from bot.runtime import logs
from bot.runtime.health import DEAD_AFTER, Health
from bot.screens.notices import Notice
from bot.store import people
from inference.errors import ModelError, QuandaryError
from tests.fakes import QUANDARY
from tests.postgres import PROGRAMS, free_port


def fetch(port, path, body=None, headers=()):
    request = urllib.request.Request(f"http://127.0.0.1:{port}{path}", body, dict(headers))
    try:
        with urllib.request.urlopen(request) as reply:
            return reply.status, reply.read().decode()
    except urllib.error.HTTPError as error:
        with error:
            return error.code, error.read().decode()


@pytest.fixture
def doctor(bot, cli, monkeypatch):
    def run(**changes):
        for name, value in (bot.settings | changes).items():
            monkeypatch.setenv(
                f"QUANDARY_{name.upper()}", ",".join(value) if name == "moderators" else value
            )
        outcome = cli("doctor")
        lines = {line.split()[1]: line for line in outcome.out.splitlines()}
        assert outcome.status == any(line.startswith("FAIL") for line in lines.values())
        return lines

    bot.expected_refusals = {
        "invalid_auth",
        "missing_scope",
        "channel_not_found",
        "user_not_in_channel",
    }
    return run


def test_the_doctor_passes_a_sound_install(doctor):
    lines = doctor()
    assert list(lines) == ["tokens", "scopes", "moderators", "database", "index", "models", "disk"]
    assert not any(line.startswith("FAIL") for line in lines.values())


def test_the_doctor_names_each_fix(doctor, slack, models, monkeypatch):
    assert "QUANDARY_SLACK_BOT_TOKEN" in doctor(slack_bot_token="xoxb-wrong")["tokens"]
    assert "connections:write" in doctor(slack_app_token="xapp-wrong")["tokens"]
    assert "Invite the bot" in doctor(moderators_channel="CNOWHERE")["moderators"]
    assert f"Invite {slack.user('alice')}" in doctor(moderators=[slack.user("alice")])["moderators"]
    assert "Make it private" in doctor(moderators_channel="CGENERAL0")["moderators"]
    assert "Run: quandary index build" in doctor()["index"]
    monkeypatch.setattr(
        models.adviser, "frame", lambda _: (_ for _ in ()).throw(ModelError("No key."))
    )
    assert doctor()["models"].endswith("No key.")
    models.unfetched = ["a-model"]
    monkeypatch.setattr("bot.terminal.doctor.GIGABYTES_TO_FETCH", 10**9)
    vars(slack.workspace.installation)["scopes"] -= {"commands"}
    lines = doctor(database_url="postgresql://127.0.0.1:9/none")
    fixes = {"models": "quandary fetch", "disk": "QUANDARY_CACHE", "scopes": "lacks commands"}
    assert all(fix in lines[name] for name, fix in (fixes | {"database": "DATABASE_URL"}).items())


@pytest.mark.parametrize(
    ("name", "value", "words"),
    [
        ("ROLE", "chief", "QUANDARY_ROLE is not valid"),
        ("MODERATOR", "U1", "mean QUANDARY_MODERATORS?"),
    ],
)
def test_a_bad_setting_stops_start_up(cli, monkeypatch, name, value, words):
    monkeypatch.setenv(f"QUANDARY_{name}", value)
    assert words in cli("serve").err


def test_a_database_serves_one_workspace(bot):
    with bot.server.case_service.database.writing("test") as db:
        people.inform(db, "TOTHER", "U1", bot.server.case_service.settings)
    with pytest.raises(QuandaryError, match="serves the workspace TOTHER"):
        bot.start()


def test_http_mode_takes_a_signed_request_once(bot, slack):
    port = free_port()
    with pytest.raises(QuandaryError, match="QUANDARY_SLACK_SIGNING_SECRET"):
        bot.start(http_port=port)
    bot.start(slack_signing_secret=slack.signing_secret, slack_app_token=None)
    slack.deliver_to(f"http://127.0.0.1:{port}/slack/events")
    assert Notice.TURNS_ON in bot.answer().shown
    slack.command("bob", "/quandary")
    slack.submit("bob", {"What happened, and what are you torn between?": QUANDARY})
    slack.wait_for_message("bob", button="Approve")

    def send(payload, secret=slack.signing_secret, age=0):
        body, stamp = json.dumps(payload), str(now - age)
        signature = SignatureVerifier(secret).generate_signature(timestamp=stamp, body=body)
        headers = {"X-Slack-Signature": signature, "X-Slack-Request-Timestamp": stamp}
        return fetch(
            port, "/slack/events", body.encode(), headers | {"Content-Type": "application/json"}
        )

    event, now = slack.deliveries[0].payload | {"event_id": "again"}, int(time.time())
    replies = [send(event), send(event), send(event, secret="guess"), send(event, age=310)]
    assert [status for status, _ in replies] == [200, 409, 401, 401]
    assert "abc" in send({"type": "url_verification", "challenge": "abc"})[1]
    assert fetch(port, "/slack/events", b"{")[0] in (400, 401)
    assert fetch(port, "/metrics")[0] == 404


def test_the_manifest_has_an_http_form_and_an_agent_form(cli):
    plain, other = (
        json.loads(cli("manifest", *more).out) for more in ([], ["--agent", "--url", "https://a/b"])
    )
    assert [m["settings"]["socket_mode_enabled"] for m in (plain, other)] == [True, False]
    assert ["agent_view" in m["features"] for m in (plain, other)] == [False, True]
    assert json.dumps(other).count("https://a/b") == 3


@pytest.mark.parametrize("bot", [{"agent": True}], indirect=True)
@pytest.mark.parametrize("ending", ["answer", "failure", "deletion"])
def test_an_agents_status_is_always_cleared(bot, slack, models, ending):
    def statuses():
        bot.idle()
        return [
            c.arguments["status"] for c in slack.calls if c.method == "agents.sessions.setStatus"
        ]

    card = bot.ask()
    assert (statuses()[-1], card.thread_ts) == ("suspended", slack.messages("alice")[0].ts)
    models.adviser.pause_before = 1
    models.adviser.script = {1: ModelError("Down.")} if ending == "failure" else {}
    slack.click("alice", card, "Approve")
    slack.wait(
        lambda: (
            slack.calls[-1].arguments.get("status") == "processing"
            or "Think of" in slack.current(card).shown
        )
    )
    slack.lose_reply("agents.sessions.setStatus")
    if ending == "deletion":
        slack.click("alice", card, "Delete")
    models.adviser.resume.set()
    assert statuses()[-1] == "active"
    assert "processing" in statuses()


def test_readiness_follows_the_socket_the_models_and_the_database(
    bot, slack, models, backend, request
):
    def ready():
        bot.server.pulse()
        status, body = fetch(port, "/readyz")
        return status, [part for part, works in json.loads(body).items() if not works]

    bot.start(health_port=(port := free_port()))
    bot.answer()
    assert ready() == (200, [])
    assert 'quandary_job_seconds_count{outcome="done",task="answer"}' in fetch(port, "/metrics")[1]
    models.ready = False
    assert ready() == (503, ["models"])
    models.ready = True
    if backend == "postgres":
        (server := request.getfixturevalue("postgres_server")).stop()
        try:
            assert ready() == (503, ["database"])
            assert fetch(port, "/livez")[0] == 200
        finally:
            server.start()
    slack.fail("apps.connections.open", times=1)
    slack.drop_sockets()
    while ready() != (503, ["socket"]):
        assert not slack.sockets
    slack.wait_for_sockets()
    assert "Approve" in bot.ask("bob").buttons


def test_a_socket_that_stays_down_ends_liveness():
    health = Health(lambda: now)
    for now, alive in [(0, True), (DEAD_AFTER + 1, False)]:  # noqa: B007 - the clock reads it
        for part in ("socket", "database"):
            health.report(part, False)
        assert health.liveness() == {"socket": alive}


def test_structured_logs_name_the_case_and_hold_no_text(capsys):
    logs.configure(logging.INFO, structured=True)
    logging.getLogger("bot.jobs").error(
        "Failed.", exc_info=ValueError(QUANDARY), extra={"case": "c1"}
    )
    line = json.loads(capsys.readouterr().err)
    assert (line["level"], line["case"], line["error"]) == ("ERROR", "c1", "ValueError")


def test_a_backup_taken_while_running_restores_an_open_card(
    bot, slack, cli, backend, tmp_path, request
):
    card = bot.ask()
    bot.idle()
    if backend == "sqlite":
        assert cli("backup", tmp_path / "copy").status == 0
        assert cli("backup", tmp_path / "copy").status == 1
        bot.start(home=tmp_path / "copy")
    else:
        old, dump = (
            bot.server.case_service.settings.database_url.get_secret_value(),
            tmp_path / "dump",
        )
        new = request.getfixturevalue("postgres_server").new_database()
        subprocess.run([PROGRAMS / "pg_dump", "-Fc", "-f", dump, old], check=True)
        subprocess.run([PROGRAMS / "pg_restore", "--no-owner", "-d", new, dump], check=True)
        bot.start(database_url=new)
    slack.click("alice", card, "Approve")
    assert bot.shown("alice").count(Notice.TURNS_ON) == 1
