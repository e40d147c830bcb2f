import hashlib
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from index import download
from inference.errors import QuandaryError
from tests.disks import files_limited_to

RULES, STORIES = b"rules " * 1000, b"stories " * 1000


class Mirror(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        if self.path == "/missing":
            self.send_error(404)
            return
        body = {"/stories": STORIES, "/other": b"something else"}.get(self.path, RULES)
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[:100] if self.path in ("/cut", "/stalled") else body)
        if self.path == "/stalled":
            self.server.finished.wait()

    def log_message(self, *_):
        """Leave stderr to the download's progress."""


@pytest.fixture
def mirror(monkeypatch):
    for name, body in [("SOCIAL_CHEM", RULES), ("MORAL_STORIES", STORIES)]:
        release = replace(getattr(download, name), sha256=hashlib.sha256(body).hexdigest())
        monkeypatch.setattr(download, name, release)
    with ThreadingHTTPServer(("127.0.0.1", 0), Mirror) as server:
        server.asked, server.finished = [], threading.Event()
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.finished.set()
        server.shutdown()


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "corpora"


@pytest.fixture
def fetch(mirror, folder):
    url = f"http://127.0.0.1:{mirror.server_port}"
    return lambda rules="/rules": download.fetch_corpora(folder, url + rules, f"{url}/stories")


def test_both_corpora_arrive_with_progress_on_stderr(fetch, capsys):
    assert [path.read_bytes() for path in fetch()] == [RULES, STORIES]
    printed = capsys.readouterr()
    assert "100%" in printed.err
    assert not printed.out


def test_a_good_copy_is_reused_and_a_damaged_one_replaced(fetch, mirror):
    _, stories = fetch()
    stories.write_bytes(b"damaged")
    fetch()
    assert mirror.asked == ["/rules", "/stories", "/stories"]
    assert stories.read_bytes() == STORIES


@pytest.mark.parametrize(
    ("path", "cause"), [("/missing", "HTTP 404"), ("/other", "SHA-256"), ("/cut", "Could not")]
)
def test_a_failed_download_names_the_way_round_and_leaves_nothing(fetch, folder, path, cause):
    with pytest.raises(QuandaryError, match=rf"\A.*{cause}.*QUANDARY_SOCIAL_CHEM_URL.*\Z"):
        fetch(path)
    assert list(folder.iterdir()) == []


def test_a_server_that_goes_quiet_is_given_up_on(fetch, folder, monkeypatch):
    monkeypatch.setattr(download, "QUIET_SECONDS", 0.05)
    with pytest.raises(QuandaryError, match="Could not download"):
        fetch("/stalled")
    assert list(folder.iterdir()) == []


def test_a_folder_that_cannot_be_made_is_named(fetch, folder):
    folder.write_text("a file in the way")
    with pytest.raises(QuandaryError, match=r"Could not save .*corpora"):
        fetch()


def test_a_download_with_no_room_names_the_full_disk_and_leaves_nothing(fetch, folder):
    with pytest.raises(QuandaryError, match=r"disk is full.*corpora"), files_limited_to(2):
        fetch()
    assert list(folder.iterdir()) == []
