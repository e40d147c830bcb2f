import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from langchain_core.messages import HumanMessage
from pydantic import SecretStr

from chains.dialogue import Dialogue
from chains.hosted import HostedChat
from chains.model import Form, Line
from inference.errors import ModelError, ModelRefusedError

MESSAGES = [HumanMessage("Should I confess about the MARKER?")]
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

    return HostedChat(
        url=endpoint.url,
        model="a-model",
        key=SecretStr("a-key"),
        deadline=deadline,
        retries=2,
        score=shortest,
    )


@pytest.mark.parametrize(
    ("said", "low", "high"), [("**No**, it is not.", 0, 0.1), ("Hm.", 0.5, 0.5)]
)
def test_the_models_answer_gets_the_chance(endpoint, said, low, high):
    yes, _ = writer(endpoint, reply(said)).chances(MESSAGES, ("Yes", "No"))
    assert low <= yes <= high


@pytest.mark.parametrize(("said", "apt"), [("Number 2.", [False, True]), ("0", [False, False])])
def test_only_the_reply_that_the_model_chooses_is_apt(endpoint, said, apt):
    found = writer(endpoint, reply(said)).aptness(MESSAGES, [], ["Bees", "Wasps"])
    assert [aptness == 0 for aptness in found] == apt


def test_an_endpoint_is_told_what_is_written_and_how_to_go_on(endpoint):
    form = Form((Line("On the other hand,", 3),), written="On one hand, bees sting.")
    writer(endpoint, reply("On the other hand, they make honey.")).write(MESSAGES, form)
    asked = endpoint.requests[0][2]["messages"][-1]["content"]
    assert all(words in asked for words in (MESSAGES[-1].text, form.written, form.lines[0].start))


def test_the_chain_sends_the_quandary_with_the_model_and_key(endpoint):
    dialogue = Dialogue(writer(endpoint, reply("It turns on trust.")), [], "Should I?")
    assert dialogue.ask("Close.", Form()) == "It turns on trust."
    ((_, headers, body),) = endpoint.requests
    assert (body["model"], headers["Authorization"]) == ("a-model", "Bearer a-key")
    assert "Should I?" in body["messages"][-1]["content"]


def test_a_cut_off_reply_keeps_its_whole_sentences(endpoint):
    cut = reply("It turns on trust. And on wheth", "length")
    assert writer(endpoint, cut).write(MESSAGES, Form()) == "It turns on trust."


@pytest.mark.parametrize("fault", [reply(""), reply(None), reply("It tur", "length"), 429, 503])
def test_a_passing_fault_is_tried_again(endpoint, fault):
    assert writer(endpoint, fault, reply("Fine.")).write(MESSAGES, Form()) == "Fine."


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
        writer(endpoint, *script).write(MESSAGES, Form())
    assert len(endpoint.requests) == len(script)
    assert "MARKER" not in f"{caught.value} {caught.value.__context__}"


@pytest.mark.parametrize("refusal", [reply(None, refusal="No."), reply("", "content_filter")])
def test_a_refusal_is_not_tried_again(endpoint, refusal):
    with pytest.raises(ModelRefusedError):
        writer(endpoint, refusal).write(MESSAGES, Form())
    assert len(endpoint.requests) == 1


def test_the_deadline_holds_against_a_server_that_trickles(endpoint):
    with pytest.raises(ModelError, match="QUANDARY_MODEL_DEADLINE"):
        writer(endpoint, TRICKLE, TRICKLE, TRICKLE, deadline=0.4).write(MESSAGES, Form())


def test_a_repair_is_the_best_of_several_samples(endpoint):
    samples = map(reply, ["Rather long.", "Best.", "Longer than both."])
    assert writer(endpoint, *samples).repair(MESSAGES, "", 1) == "Best."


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
        "from chains.hosted import *; from chains.dialogue import Dialogue;"
        f"model = HostedChat(url='{endpoint.url}', model='m', key=None, deadline=30, retries=0,"
        "score=len); Dialogue(model, [], 'Should I?').ask('Well?', Form())"
    )
    subprocess.run([sys.executable, "-c", program], env=os.environ | stray, check=True)
    ((path, headers, _),) = endpoint.requests
    assert path == "/v1/chat/completions"
    assert "stray" not in str(headers)
