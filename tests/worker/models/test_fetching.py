"""Models that are fetched at their first use, from a hub that these tests serve themselves."""

import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import pytest
from huggingface_hub import constants, hf_hub_download
from typer.testing import CliRunner

from app.lectures.progress import FETCHING
from app.settings import Settings
from lectern.main import cli
from simulation import voices
from simulation.clients import Site
from tests.helpers.databases import on_sqlite
from worker.models.catalogue import WHISPERS, starting_models
from worker.models.downloads import HubFile
from worker.models.files import ModelFile, ModelUnavailable, fetch_models
from worker.models.loading import Models

TINY = WHISPERS["tiny"]
WEIGHTS = bytes(range(256)) * 4000
MODEL = ModelFile("toy", HubFile("maker/toy", "main"), hashlib.sha256(WEIGHTS).hexdigest())


@pytest.fixture(scope="module")
def tiny_files():
    return {name: Path(hf_hub_download(TINY.repository, name, revision=TINY.revision)) for name in TINY.sha256}


@pytest.fixture
def hub(monkeypatch, tiny_files):
    """Serves `files` by name, and hangs up for good once `allowance` bytes are sent."""
    hub = SimpleNamespace(files={}, allowance=10**12, sent=0)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if (content := hub.files.get(self.path.rpartition("/")[2])) is None:
                return self.send_error(404)
            start = int(self.headers.get("Range", "bytes=0-")[6:-1])
            self.send_response(206 if start else 200)
            self.send_header("Content-Length", str(len(content) - start))
            self.end_headers()
            part = content[start:][: hub.allowance - hub.sent]
            hub.sent += len(part)
            return self.wfile.write(part)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        template = f"http://127.0.0.1:{server.server_port}/{{repo_id}}/resolve/{{revision}}/{{filename}}"
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield hub
        server.shutdown()


@pytest.fixture
def usual_models(models, tmp_path):
    """A folder as the first start leaves it."""
    (folder := tmp_path / "models").mkdir()
    for model in starting_models("auto"):
        (folder / model.name).symlink_to(models.folder / model.name)
    return folder


@pytest.fixture(scope="module")
def talk(tmp_path_factory):
    sound, _ = voices.in_a_room(voices.teacher("The denser the glass, the stronger the effect becomes."))
    return voices.save(tmp_path_factory.mktemp("sound") / "talk.wav", sound)


def test_an_interrupted_download_goes_on_where_it_stopped(hub, tmp_path):
    hub.files, hub.allowance = {"model.safetensors": WEIGHTS}, 700_000
    with pytest.raises(ModelUnavailable, match="Could not download toy"):
        fetch_models(tmp_path, [MODEL])
    assert not (tmp_path / "toy").exists()
    hub.allowance = 10**12
    fetch_models(tmp_path, [MODEL])
    assert ((tmp_path / "toy").read_bytes(), hub.sent) == (WEIGHTS, len(WEIGHTS))


def test_a_download_that_is_not_the_makers_is_refused_and_begun_again(hub, tmp_path):
    hub.files = {"model.safetensors": WEIGHTS[::-1]}
    with pytest.raises(ModelUnavailable, match="checksum"):
        fetch_models(tmp_path, [MODEL])
    hub.files = {"model.safetensors": WEIGHTS}
    fetch_models(tmp_path, [MODEL])
    assert (tmp_path / "toy").read_bytes() == WEIGHTS


def test_a_lecture_says_that_its_model_is_missing_and_gets_it_in_a_job_of_its_own(
    talk, hub, tiny_files, usual_models, settings, store
):
    site = Site(settings, store, Models(Settings(models=usual_models, speech_model="tiny"), 1))
    owner = site.new_user("owner@example.edu")
    url = owner.upload(talk.read_bytes()).json()["url"]
    site.work()
    analysis = owner.timeline(url)
    assert "The speech in English was not written down" in analysis["warnings"][0]
    assert ([span["label"] for span in analysis["tracks"]["speaker"]], analysis["tracks"]["transcript"]) == (
        ["teacher"],
        [],
    )

    hub.files = {name: path.read_bytes() for name, path in tiny_files.items()}
    owner.submit(f"{url}/analyse")
    pages = []
    while site.runner.run_next_job():
        pages.append(owner.get(url).text)
    assert any(FETCHING in page for page in pages)
    analysis = owner.timeline(url)
    assert (analysis["warnings"], "glass" in analysis["tracks"]["transcript"][0]["text"]) == ([], True)
    site.close()


def test_the_command_writes_what_it_can_and_fails_where_a_model_cannot_be_had(talk, hub, usual_models, tmp_path):
    arguments = ["analyze", str(talk), "--language", "ja", "--out", str(tmp_path)]
    result = CliRunner().invoke(cli, arguments, env={"LECTERN_MODELS": str(usual_models)})
    assert (result.exit_code, "lectern fetch-models" in result.output) == (1, True)
    [warning] = json.loads((tmp_path / "analysis.json").read_bytes())["warnings"]
    assert "The speech in Japanese was not written down" in warning


@on_sqlite
def test_every_language_is_offered_and_no_other_is_taken(site, owner, lesson):
    url = site.lecture_with(owner, lesson)
    page, [action] = owner.get(url).text, owner.recordings(url)
    assert all(f">{name}</option>" in page for name in ("German", "Japanese", "Korean", "Ukrainian"))
    assert [owner.save(url, action, language=code).status_code for code in ("xx", "uk")] == [422, 303]


def test_a_checked_model_is_read_again_only_once_it_has_changed(hub, tmp_path, monkeypatch):
    hub.files = {"model.safetensors": WEIGHTS}
    (tmp_path / MODEL.name).write_bytes(WEIGHTS)
    fetch_models(tmp_path, [MODEL])
    with monkeypatch.context() as patch:
        patch.setattr(ModelFile, "is_intact", lambda *_: pytest.fail("it was read again"))
        fetch_models(tmp_path, [MODEL])
    (tmp_path / MODEL.name).write_bytes(WEIGHTS[:-1])
    fetch_models(tmp_path, [MODEL])
    assert (tmp_path / MODEL.name).read_bytes() == WEIGHTS
