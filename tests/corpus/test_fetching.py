"""Every download here is from a server that the test starts on the loopback interface."""

import hashlib
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from cuebook.corpus import fetching
from cuebook.corpus.errors import RefusedError
from cuebook.corpus.fetching import DownloadError, fetch_corpus, public_corpus

FILES = {"a.txt": b"first", "b.txt": b"second"}
CORPUS = replace(
    public_corpus("az"), files={n: hashlib.sha256(data).hexdigest() for n, data in FILES.items()}
)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        name = self.path.rpartition("/")[2]
        fault = self.server.faults.pop(0) if name == "b.txt" and self.server.faults else None
        if fault == "stall":
            self.server.finished.wait()
        elif isinstance(fault, int):
            self.send_error(fault)
        else:
            self.send_response(200)
            self.send_header("Content-Length", str(len(FILES[name])))
            self.end_headers()
            self.wfile.write({"cut": b"se", "changed": b"SECOND"}.get(fault, FILES[name]))

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setattr(fetching.time, "sleep", lambda seconds: None)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.faults, server.finished = [], [], threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.finished.set()
        server.shutdown()


def test_the_command_fetches_the_pinned_commit_once_and_gives_credit(server, cuebook, monkeypatch):
    monkeypatch.setattr(fetching, "public_corpus", lambda name: CORPUS)
    assert "Simone Teufel" in cuebook("corpus", "fetch", "az", "--mirror", server.url).out
    again = cuebook.json("corpus", "fetch", "az", "--mirror", server.url)
    assert (again["files"], again["downloaded"]) == (2, 0)
    assert server.asked == [f"/WING-NUS/RAZ/{CORPUS.commit}/input/{name}" for name in FILES]


def test_passing_faults_are_retried(server, tmp_path):
    server.faults = [503, "cut"]
    assert fetch_corpus(CORPUS, tmp_path, server.url) == 2
    assert (tmp_path / "b.txt").read_bytes() == b"second"
    assert "CC BY-SA" in (tmp_path / "LICENSE-az.txt").read_text()


@pytest.mark.parametrize(
    ("faults", "message"), [([404], "404"), (["changed"], "checksum"), (["stall"] * 3, "timed out")]
)
def test_a_failure_keeps_only_good_files_and_resumes(server, tmp_path, faults, message):
    server.faults = list(faults)
    with pytest.raises(DownloadError, match=message):
        fetch_corpus(CORPUS, tmp_path, server.url, timeout=0.4)
    assert [path.name for path in tmp_path.iterdir()] == ["a.txt"]
    assert fetch_corpus(CORPUS, tmp_path, server.url) == 1


def test_an_oversized_answer_is_dropped(server, tmp_path, monkeypatch):
    monkeypatch.setattr(fetching, "MAX_DOWNLOAD_BYTES", 3)
    with pytest.raises(DownloadError, match="far larger"):
        fetch_corpus(CORPUS, tmp_path, server.url)


def test_a_users_file_is_never_overwritten(server, tmp_path):
    (tmp_path / "b.txt").write_text("my notes")
    with pytest.raises(RefusedError, match="differs"):
        fetch_corpus(CORPUS, tmp_path, server.url)
    assert (tmp_path / "b.txt").read_text() == "my notes"


@pytest.mark.parametrize("name", ["az", "csabstruct"])
def test_the_checksums_are_those_of_the_public_files(shared, name):
    paths = (shared / "corpora" / name).iterdir()
    actual = {path.name: hashlib.sha256(path.read_bytes()).hexdigest() for path in paths}
    assert public_corpus(name).files == actual
