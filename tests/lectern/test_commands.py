import json
import os
import re
import shutil
import socket
import subprocess
import sys

import httpx2
import numpy as np
import pytest
from pypdf import PdfReader
from typer.testing import CliRunner

from app import ROOT
from app.settings import Settings
from app.timeline.labels import BEHAVIOUR, EPISODE, LINK, SITUATION, SPEAKER, TEACHER
from lectern.main import cli
from simulation.clients import serving
from simulation.footage import classroom, write_video
from tests.helpers.commands import analyze
from tests.helpers.requirements import lacking
from worker.models.catalogue import FACE, POSE
from worker.models.files import fetch_models


def test_analyze_follows_the_class_across_a_bumped_camera(tmp_path):
    def camera(t):
        return np.roll(classroom(t, () if 20 <= t < 30 else range(6 if t < 44 else 5)), 60 * (t >= 44), 1)

    video = write_video(tmp_path / "第3回 #2.MP4", camera, 61, rate=1)
    analysis = analyze(tmp_path, video, "--view", "students", "--report-language", "ja")
    assert "授業の構成" in PdfReader(tmp_path / "report.pdf").pages[0].extract_text()
    assert analysis["not_assessed"]["Speech"] == "The recording has no sound."
    assert [analysis[key] for key in ("format", "view", "duration_ms", "warnings")] == [1, "students", 61_000, []]
    assert len(analysis["seats"]) == 6
    assert analysis["tracks"]["situation"] == [
        {"start_ms": 0, "end_ms": 20_000, "label": "looking_ahead", "cluster": 0},
        {"start_ms": 20_000, "end_ms": 30_000, "label": "not_visible", "cluster": 1},
        {"start_ms": 30_000, "end_ms": 61_000, "label": "looking_ahead", "cluster": 0},
    ]
    band = analysis["band"]
    assert (band["seats"][-1], band["counts"]["looking_ahead"][-1]) == (6, 5), "the same seats, and one is now empty"


def test_sound_alone_has_no_view_and_no_situations(tmp_path):
    analysis = analyze(tmp_path, write_video(tmp_path / "talk.flac", None, 3, sound="flac"))
    assert [analysis[key] for key in ("view", "seats", "screens", "tracks")] == [None, [], [], {}]


def test_an_empty_room_is_not_assessed(tmp_path):
    video = write_video(tmp_path / "a.mp4", lambda t: classroom(t, ()), 4)
    analysis = analyze(tmp_path, video, "--view", "students")
    assert "situation" not in analysis["tracks"]
    assert "No seated students" in analysis["not_assessed"]["Class situations"]


@pytest.mark.parametrize("name", ["notes.mp4", "missing.mp4"])
def test_no_recording_is_exit_2_and_one_line(tmp_path, name):
    (tmp_path / "notes.mp4").write_text("Week 3\n" * 400)
    command = [sys.executable, "-m", "lectern", "analyze", tmp_path / name, "--out", tmp_path / "out"]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode == 2
    assert re.fullmatch(f"{name}: .+\n", result.stderr)
    assert not (tmp_path / "out").exists()


def test_a_port_in_use_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        result = CliRunner().invoke(cli, ["serve", "--port", port, "--data", str(tmp_path)])
    assert result.exit_code == 1
    assert f"127.0.0.1:{port}" in result.output


def test_a_damaged_model_is_fetched_again(models, tmp_path):
    for model in (POSE, FACE):
        shutil.copy(models.folder / model.name, tmp_path)
    (tmp_path / POSE.name).write_bytes(b"half a model")
    fetched = []
    fetch_models(tmp_path, [POSE, FACE], lambda name, done: fetched.append(name))
    assert set(fetched) == {POSE.name}
    assert (tmp_path / POSE.name).read_bytes() == (models.folder / POSE.name).read_bytes()


def test_the_inference_runtime_cannot_load_its_telemetry():
    code = "import sys, worker.models.runtime; print([m for m in sys.modules if 'openvino_telemetry.' in m])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"


def test_every_setting_is_documented():
    manual = (ROOT / "docs/deployment.md").read_text("utf-8")
    assert [name for name in Settings.model_fields if f"`LECTERN_{name.upper()}`" not in manual] == []


def test_the_wheel_works_outside_the_checkout(tmp_path, short_lecture_video):
    if not (uv := os.environ.get("UV") or shutil.which("uv")):
        lacking("uv")
    subprocess.run([uv, "build", "-q", "--wheel", "--out-dir", tmp_path, ROOT], check=True)
    subprocess.run([uv, "venv", "-q", "--python", sys.executable, tmp_path / "env"], check=True)
    install = ["pip", "install", "-q", "--python", tmp_path / "env", "-c", ROOT / "constraints.txt"]
    subprocess.run([uv, *install, *tmp_path.glob("*.whl")], check=True)
    command = tmp_path / "env/bin/lectern"
    with serving(Settings(data=tmp_path / "data"), tmp_path / "log", [command]) as (_, address, printed):
        for url in (re.search(r"http\S+/join/\S+", printed)[0], f"{address}/static/js/review.js"):
            assert httpx2.get(url, trust_env=False).status_code == 200
    subprocess.run([command, "analyze", short_lecture_video, "--out", "out"], cwd=tmp_path, check=True)
    assert json.loads((tmp_path / "out/analysis.json").read_bytes())["tracks"]["situation"]


def test_the_manual_defines_the_labels_as_the_product_does():
    manual = (ROOT / "docs/reviewing.md").read_text("utf-8")
    rows = [
        f"| {label.name}{f' ({label.term})' if label.formal_name else ''} | {label.meaning} |"
        for track in (SITUATION, TEACHER, SPEAKER, BEHAVIOUR, LINK, EPISODE)
        for label in track.labels
    ]
    assert [row for row in rows if row not in manual] == []
