import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from pydantic import SecretStr

from chains.hosted import HostedWriter
from chains.transcript import conversation
from chains.writer import Slot
from inference.errors import ModelError, ModelRefusedError

SLOT = Slot(conversation("Should I confess about the MARKER?"), ("It turns on",), sentences=2)
TRICKLE = object()


def reply(content, ending="stop", **more):
    message = {"role": "assistant", "content": content, **more}
    return {"choices": [{"index": 0, "message": message, "finish_reason": ending}]}


class Endpoint(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.path, self.headers, body))
        outcome = self.server.script.pop(0)
        self.send_response(outcome if isinstance(outcome, int) else 200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Retry-After", "0")
        self.end_headers()
        if outcome is TRICKLE:
            while not self.server.done.wait(0.05):
                self.wfile.write(b" ")
        else:
            echo = {"error": {"message": str(body)}}
            self.wfile.write(json.dumps(echo if isinstance(outcome, int) else outcome).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def endpoint():
    with ThreadingHTTPServer(("127.0.0.1", 0), Endpoint) as server:
        server.requests, server.script, server.done = [], [], threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        server.handle_error = lambda *_: None
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield server
        server.done.set()
        server.shutdown()


def writer(endpoint, *script, deadline=30):
    endpoint.script += script

    def shortest(texts):
        return -np.array([len(text) for text in texts])

    return HostedWriter(endpoint.url, "a-model", SecretStr("a-key"), deadline, 2, shortest)


def test_the_models_choice_of_opening_gets_the_odds(endpoint):
    slot = Slot(SLOT.messages, ("It is fine.", "It is wrong."))
    fine, wrong = writer(endpoint, reply("It is wrong.")).odds(slot)
    assert fine < 0 < wrong


def test_the_model_is_told_how_to_start(endpoint):
    found = writer(endpoint, reply("It turns on trust. And time. And more.")).write(SLOT)
    assert found == ["It turns on trust.", "And time."]
    ((_, headers, body),) = endpoint.requests
    assert (body["model"], headers["Authorization"]) == ("a-model", "Bearer a-key")
    assert 'starting with "It turns on"' in body["messages"][-1]["content"]


def test_a_cut_off_reply_keeps_its_whole_sentences(endpoint):
    cut = reply("It turns on trust. And on wheth", "length")
    assert writer(endpoint, cut).write(SLOT) == ["It turns on trust."]


@pytest.mark.parametrize("fault", [reply(""), reply(None), reply("It tur", "length"), 429, 503])
def test_a_passing_fault_is_tried_again(endpoint, fault):
    assert writer(endpoint, fault, reply("Fine.")).write(SLOT) == ["Fine."]


@pytest.mark.parametrize(
    ("script", "fix"),
    [
        ([reply("")] * 3, "no whole sentence"),
        ([500] * 3, "answered 500"),
        ([401], "QUANDARY_MODEL_KEY"),
        ([404], "QUANDARY_MODEL_URL"),
        ([{"hello": "world"}], "QUANDARY_MODEL_URL"),
    ],
)
def test_a_lasting_fault_names_the_fix_and_never_the_quandary(endpoint, script, fix):
    with pytest.raises(ModelError, match=fix) as caught:
        writer(endpoint, *script).write(SLOT)
    assert len(endpoint.requests) == len(script)
    assert "MARKER" not in f"{caught.value} {caught.value.__context__}"


@pytest.mark.parametrize("refusal", [reply(None, refusal="No."), reply("", "content_filter")])
def test_a_refusal_is_not_tried_again(endpoint, refusal):
    with pytest.raises(ModelRefusedError):
        writer(endpoint, refusal).write(SLOT)
    assert len(endpoint.requests) == 1


def test_the_deadline_holds_against_a_server_that_trickles(endpoint):
    with pytest.raises(ModelError, match="QUANDARY_MODEL_DEADLINE"):
        writer(endpoint, TRICKLE, TRICKLE, TRICKLE, deadline=0.4).write(SLOT)


def test_a_repair_is_the_best_of_several_samples(endpoint):
    samples = map(reply, ["Rather long.", "Best.", "Longer than both."])
    assert writer(endpoint, *samples).repair(SLOT) == ["Best."]


def test_stray_variables_send_nothing_anywhere(endpoint):
    endpoint.script.append(reply("Fine."))
    stray = {
        "LANGSMITH_TRACING": "true",
        "LANGCHAIN_TRACING_V2": "true",
        "LANGSMITH_API_KEY": "stray",
        "LANGSMITH_ENDPOINT": f"{endpoint.url}/traces",
        "OPENAI_API_KEY": "stray",
        "OPENAI_ORG_ID": "stray",
    }
    program = (
        "from chains.hosted import *; from chains.transcript import conversation;"
        f"HostedWriter('{endpoint.url}', 'm', None, 30, 0, len)"
        ".write(Slot(conversation('Should I?'), ('',)))"
    )
    subprocess.run([sys.executable, "-c", program], env=os.environ | stray, check=True)
    ((path, headers, _),) = endpoint.requests
    assert path == "/v1/chat/completions"
    assert "stray" not in str(headers)
