import json
from dataclasses import replace

import numpy as np
import pytest

from app.timeline.model import Span
from lectern.analyze import analyze_files
from simulation.footage import write_video
from simulation.talks import spans
from tests.helpers.databases import on_sqlite
from tests.worker.pipeline.toy_stage import LIGHTS, Brightness, LightMeter
from worker.pipeline.labelling import run_stage
from worker.pipeline.stage import Inputs, Output
from worker.pipeline.stages import STAGES, givers

pytestmark = on_sqlite


@pytest.fixture
def with_toy_stage():
    STAGES.append(LIGHTS)  # the one line
    yield
    STAGES.remove(LIGHTS)


@pytest.fixture(scope="module")
def dimming(tmp_path_factory):
    path = tmp_path_factory.mktemp("footage") / "a.mp4"
    return write_video(path, lambda t: np.full((90, 160, 3), 200 if t < 4 else 40, np.uint8), 6)


@pytest.fixture
def lecture(site, owner, dimming, with_toy_stage, tmp_path):
    """Sound alone, and a picture that begins two seconds later."""
    url = owner.upload(write_video(tmp_path / "a.m4a", None, 8, sound="aac").read_bytes()).json()["url"]
    site.work()
    assert owner.timeline(url)["not_assessed"]["Lights"] == "The recording has no picture."
    owner.upload(dimming.read_bytes(), to=f"{url}/recordings")
    owner.save(url, owner.recordings(url)[1], offset="2", view="screen")
    site.work()
    return url


def test_a_new_stage_reaches_analysis_json(settings, dimming, with_toy_stage, tmp_path):
    analyze_files(settings, [dimming], tmp_path, "screen", None, None)
    assert spans(json.loads((tmp_path / "analysis.json").read_bytes()), "lights") == [(0, 4, "lit"), (4, 6, "dark")]


def test_a_new_stage_reaches_the_joined_lecture_and_its_exports(owner, lecture):
    timeline = owner.timeline(lecture)
    assert spans(timeline, "lights") == [(2, 6, "lit"), (6, 8, "dark")]
    assert ("Lights" in timeline["not_assessed"], timeline["recordings"][1]["tracks"]) == (False, ["lights"])
    assert "lights,0:00:06,0:00:08,6000,8000,dark" in owner.get(f"{lecture}/exports/timeline.csv").text
    assert 'TIER_ID="lights"' in owner.get(f"{lecture}/exports/timeline.eaf").text
    assert [owner.get(lecture + page).status_code for page in ("", "/report")] == [200, 200]

    owner.submit(f"{owner.recordings(lecture)[1]}/delete")
    assert "lights" not in owner.timeline(lecture)["tracks"]


def test_a_stage_whose_measuring_has_changed_is_measured_again(site, owner, lecture, monkeypatch):
    monkeypatch.setattr(LightMeter, "add", lambda self, frame: self.levels.append(255 - frame.picture.mean()))
    second = owner.recordings(lecture)[1]
    owner.save(lecture, second, offset="1", view="screen")  # which needs no measuring
    site.work()
    assert spans(owner.timeline(lecture), "lights") == [(1, 5, "lit"), (5, 7, "dark")]

    monkeypatch.setattr(Brightness, "VERSION", 2)
    owner.save(lecture, second, offset="2", view="screen")
    site.work()
    assert spans(owner.timeline(lecture), "lights") == [(2, 6, "dark"), (6, 8, "lit")]


def test_measurements_of_another_version_or_type_are_never_read(settings, tmp_path, monkeypatch):
    Brightness(np.ones(3, np.float32)).save(tmp_path, 0)
    assert Brightness.load(tmp_path, 0).levels.tolist() == [1, 1, 1]
    monkeypatch.setattr(Brightness, "VERSION", 2)
    assert Brightness.load(tmp_path, 0) is None
    with pytest.raises(TypeError, match="levels holds float64"):
        Brightness(np.ones(3))


def test_a_stage_that_gives_what_it_has_not_declared_has_failed(settings):
    stage = replace(LIGHTS, label=lambda inputs: Output({"other": [Span(0, 1, "lit")]}))
    outcome = run_stage(stage, Inputs(1000, {}))
    assert (outcome.has_failed, outcome.output.tracks, list(outcome.output.not_assessed)) == (True, {}, ["Lights"])


def test_each_stage_stands_after_those_that_it_reads(settings, monkeypatch):
    for stage in STAGES:
        given = {kind for giver in givers((*stage.reads, *stage.may_read), stage) for kind in giver.results}
        assert stage.is_of_lecture or {*stage.reads, *stage.may_read} <= given
    reader = next(stage for stage in STAGES if stage.reads)
    monkeypatch.setattr("worker.pipeline.stages.STAGES", STAGES[::-1])
    with pytest.raises(LookupError, match="must stand after"):
        givers(reader.reads, reader)
