"""The catalogue, with downloads from a server on the loopback interface."""

import hashlib
import re
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from wekafusion.data import catalogue, download, load
from wekafusion.data.catalogue import Version
from wekafusion.data.download import PublicFile
from wekafusion.errors import InputError

CONTENT = b"1 n1 0.0000001 1 0\r\n2 n2 ? 0 1\r\n3 n3 0.0000003 0 1\r\n"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        self.send_response(self.server.status)
        self.send_header("Content-Length", str(len(CONTENT)))
        self.end_headers()
        self.wfile.write(self.server.body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch, tmp_path):
    """Serves the one set, `toy`, of a catalogue that stands in for the real one."""
    server = HTTPServer(("127.0.0.1", 0), Handler)
    server.requests, server.status, server.body = 0, 200, CONTENT
    server.url = f"http://127.0.0.1:{server.server_port}/toy.data"
    toy = replace(
        catalogue.entry("faults"),
        name="toy",
        files=(PublicFile("toy.data", server.url, hashlib.sha256(CONTENT).hexdigest()),),
        columns=["id", "name", "x", "p", "q"],
        one_hot=["p", "q"],
        versions={
            "gorecki2013": Version("Toy", None, {}, ["name", "id"], complete_rows_only=True),
            "tsoumakas2005": Version("toy", 1, {}, ["name"]),
        },
    )
    monkeypatch.setattr(catalogue, "_entries", lambda: {"toy": toy})
    monkeypatch.setattr(download, "download_dir", lambda: tmp_path / "kept")
    monkeypatch.delenv(download.DATA_DIR_VARIABLE, raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


def test_the_catalogue_covers_both_papers():
    assert [len(catalogue.names(paper)) for paper in (None, *catalogue.PAPERS)] == [52, 40, 22]
    ids = [catalogue.entry(name).versions["tsoumakas2005"].table1_id for name in catalogue.names("tsoumakas2005")]
    assert sorted(ids) == [*range(1, 41)]
    for entry in map(catalogue.entry, catalogue.names()):
        assert entry.credit
        assert all(re.match(r"https://.*/[0-9a-f]{40}/", file.url) and len(file.sha256) == 64 for file in entry.files)
    with pytest.raises(InputError, match="Unknown data set of gorecki2013 'zoo'"):
        catalogue.load("zoo", "gorecki2013")


@pytest.mark.parametrize("name", ["iris", "vote", "labor", "glass", "diabetes"])
def test_sample_sets_have_the_counts_that_the_paper_prints(name, samples):
    data = load(samples / f"{name}.arff")
    printed = catalogue.entry(name).versions["tsoumakas2005"].printed_counts
    assert (data.name, len(data), len(data.schema.classes)) == (name, printed["rows"], printed["classes"])
    assert sum(column.labels is None for column in data.schema.features) == printed["numeric"]


def test_a_set_is_downloaded_once_and_used_as_it_is(server, capfd):
    data = load("toy")
    assert data.X.fillna(-1).to_dict("list") == {"id": [1, 2, 3], "x": [1e-7, -1, 3e-7]}
    assert (data.y.tolist(), data.values[0, 1], data.notices) == (["p", "q", "q"], 1e-7, ())
    assert catalogue.load("toy", "gorecki2013").values.tolist() == [[1e-7, 0], [3e-7, 1]]
    assert server.requests == 1
    assert capfd.readouterr() == ("", "")


def test_a_damaged_copy_is_downloaded_again(server, tmp_path):
    load("toy")
    (tmp_path / "kept" / "toy.data").write_bytes(CONTENT[:20])
    assert (len(load("toy")), server.requests) == (3, 2)


@pytest.mark.parametrize(
    ("status", "body", "cause"),
    [(200, CONTENT.replace(b"3", b"4"), "checksum"), (200, CONTENT[:9], "Connection broken"), (404, CONTENT, "404")],
    ids=["wrong checksum", "cut connection", "not found"],
)
def test_a_failed_download_leaves_nothing_and_can_be_retried(status, body, cause, server, tmp_path):
    server.status, server.body = status, body
    with pytest.raises(InputError, match=cause):
        load("toy")
    assert not [*(tmp_path / "kept").iterdir()]
    server.status, server.body = 200, CONTENT
    assert len(load("toy")) == 3


def test_offline_the_message_names_file_url_and_remedy(server):
    server.shutdown()
    server.server_close()
    with pytest.raises(InputError, match=f"toy.data from {re.escape(server.url)}.*--data-dir"):
        load("toy")


def test_a_data_folder_replaces_downloading(server, tmp_path, monkeypatch):
    with pytest.raises(InputError, match=f"toy.data does not exist. Save {re.escape(server.url)}"):
        load("toy", data_dir=tmp_path)
    (tmp_path / "toy.data").write_bytes(CONTENT + b"\n")
    with pytest.raises(InputError, match="SHA-256 differs"):
        load("toy", data_dir=tmp_path)
    (tmp_path / "toy.data").write_bytes(CONTENT)
    monkeypatch.setenv(download.DATA_DIR_VARIABLE, str(tmp_path))
    assert (len(load("toy")), server.requests) == (3, 0)


def test_a_file_wins_over_a_catalogue_name(server, write, monkeypatch):
    monkeypatch.chdir(write("x,y\n1.5,a\n2.5,b\n", "toy").parent)
    assert (load("toy").schema.classes, server.requests) == (("a", "b"), 0)
