import io
import os
import shutil
import socket
from types import SimpleNamespace

import httpx2
from fastapi.testclient import TestClient
from tusclient.client import TusClient

from app.store.uploads import tidy_uploads
from app.uploads import receiving
from simulation.clients import serving, token_of, wait_until
from simulation.footage import counter, write_video
from tests.helpers.storage import files_of
from tests.helpers.uploads import CHUNK, TUS, begin, patch


def test_a_real_client_resumes_after_a_dropped_connection_and_a_restart(settings, site, owner, tmp_path):
    content = os.urandom(300_000)
    bearer = {"Authorization": f"Bearer {token_of(owner)}"}
    command = {"log": tmp_path / "log", "options": ["--no-worker"]}
    with serving(settings, **command) as (server, address, _):
        client = TusClient(f"{address}/api/v1/uploads", bearer)
        uploader = client.uploader(
            file_stream=io.BytesIO(content), chunk_size=50_000, metadata={"filename": "第3回.mp4"}
        )
        uploader.upload(stop_at=100_000)
        path = uploader.url.removeprefix(address)
        headers = bearer | CHUNK | {"Host": "lectern", "Upload-Offset": 100_000, "Content-Length": 50_000}
        with socket.create_connection(("127.0.0.1", int(address.rpartition(":")[2]))) as line:
            lines = [f"PATCH {path} HTTP/1.1", *(f"{name}: {value}" for name, value in headers.items()), "", ""]
            line.sendall("\r\n".join(lines).encode())
            line.sendall(content[100_000:112_345])
            wait_until(lambda: uploader.get_offset() == 112_345, 10)
        server.kill()
    with serving(settings, **command) as (_, address, _):
        finish = {
            "url": f"{address}/api/v1/lectures?upload={path.rpartition('/')[2]}",
            "headers": bearer,
            "trust_env": False,
        }
        assert httpx2.post(**finish).status_code == 409
        uploader = TusClient(f"{address}/api/v1/uploads", bearer).uploader(
            file_stream=io.BytesIO(content), url=address + path, chunk_size=50_000
        )
        assert uploader.offset == 112_345
        uploader.upload()
        assert [httpx2.post(**finish).status_code for _ in range(2)] == [201, 201]
    assert [file.read_bytes() for file in files_of(site.store)] == [content]
    assert "第3回" in owner.get("/").text


def test_refusals_come_at_once_and_abandoned_uploads_expire(site, owner, monkeypatch):
    assert "limit of 20 GB" in begin(owner, 21 * 10**9).json()["detail"]
    url = begin(owner, 10).headers["Location"]
    stranger = site.new_user("b@example.edu")
    tries = [(stranger, 0, b"ab"), (owner, 3, b"ab"), (owner, 0, b"x" * 11), (owner, 0, b"ab")]
    assert [patch(person, url, offset, content).status_code for person, offset, content in tries] == [
        404,
        409,
        400,
        204,
    ]
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=205))
    assert [begin(owner, size).status_code for size in (100, 90)] == [507, 201]

    os.utime(site.store.media.uploads / url.rpartition("/")[2], (0, 0))
    tidy_uploads(site.store)
    assert (owner.head(url, headers=TUS).status_code, len(files_of(site.store))) == (404, 1)


def test_several_files_become_one_recording_and_stay_as_they_were(site, owner, tmp_path):
    parts = [write_video(tmp_path / f"{n}.mp4", lambda t, n=n: counter(t + 10 * n), 10).read_bytes() for n in range(2)]
    urls = [begin(owner, len(part)).headers["Location"] for part in parts]
    for url, part in zip(urls, parts, strict=True):
        patch(owner, url, 0, part)
    lecture = owner.act("/lectures", params={"upload": [url.rpartition("/")[2] for url in urls]}).json()["url"]
    site.work()
    assert owner.timeline(lecture)["duration_ms"] == 20_000
    assert [path.read_bytes() for path in sorted(site.store.media.root.rglob("original-*"))] == parts


def test_the_protocol_by_its_specification(site, owner, monkeypatch):
    client = TestClient(site.app, raise_server_exceptions=False, headers={"Authorization": f"Bearer {token_of(owner)}"})
    uploads, metadata = "/api/v1/uploads", "filename YS5tcDQ=,is_confidential"
    created = client.post(uploads, headers=TUS | {"Upload-Length": "4", "Upload-Metadata": metadata})
    url = created.headers["Location"]

    def overridden(method, headers=TUS, content=None):
        return client.post(url, headers=headers | {"X-HTTP-Method-Override": method}, content=content)

    chunks = [
        (overridden("PATCH", CHUNK | {"Upload-Offset": "0"}, b"ab"), 204),
        (overridden("PATCH", CHUNK | {"Upload-Offset": "0"}, b"ab"), 409),
        (client.patch(url, headers=TUS | {"Upload-Offset": "2"}, content=b"c"), 415),
        (client.patch(url, headers=CHUNK | {"Upload-Offset": "2"}, content=b"cde"), 400),
    ]
    assert all(answer.headers["Upload-Offset"] == "2" and answer.headers["Upload-Expires"] for answer, _ in chunks)
    state = overridden("HEAD")
    named = ("Upload-Offset", "Upload-Length", "Upload-Metadata", "Cache-Control")
    assert [state.headers[name] for name in named] == ["2", "4", metadata, "no-store"]

    answers = [
        *chunks,
        (created, 201),
        (state, 200),
        (client.options(uploads), 204),
        (client.get(url, headers=TUS), 405),
        (client.head(url, headers={"Tus-Resumable": "0.2.2"}), 412),
        (client.head(url, headers=TUS | {"Authorization": "Bearer wrong"}), 401),
        (client.post(uploads, headers=TUS | {"Upload-Defer-Length": "2"}), 400),
        (client.post(uploads, headers=TUS | {"Upload-Length": "-1"}), 422),
        (client.post(uploads, headers=TUS | {"Upload-Length": str(2**70)}), 413),
        (client.post(uploads, headers=TUS | {"Upload-Length": "1"}, content=bytes(100_000)), 413),
        (owner.get(url.removeprefix("/api/v1"), headers=TUS | {"X-HTTP-Method-Override": "DELETE"}), 403),
        (overridden("DELETE"), 204),
        (client.head(url, headers=TUS), 404),
    ]
    assert not [path for path in files_of(site.store) if url.rpartition("/")[2] in path.name]
    monkeypatch.setattr(receiving, "find", lambda *_: 1 / 0)
    answers.append((client.head(url, headers=TUS), 500))
    assert [answer.status_code for answer, _ in answers] == [status for _, status in answers]
    assert {answer.headers.get("Tus-Resumable") for answer, _ in answers} == {"1.0.0"}
    assert all("Content-Security-Policy" in answer.headers for answer, _ in answers)
