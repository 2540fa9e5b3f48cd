"""An excluded area over a part of a screen costs only what lies behind it."""

from dataclasses import replace

import numpy as np
import pytest

from app.timeline.areas import DrawnAreas
from simulation.footage import HEIGHT, WIDTH, front_of_room, slide, write_video
from tests.helpers.media import source_of
from worker.media.frames import blanked
from worker.models.boxes import overlaps
from worker.pipeline.labelling import RecordingLabels
from worker.pipeline.measuring import measure_piece
from worker.pipeline.stage import AnalysisOptions
from worker.pipeline.surveying import survey_recording
from worker.room.quads import bounds
from worker.room.snapshots import Snapshot
from worker.room.surfaces import find_surfaces
from worker.room.views import has_page_colour
from worker.stages.slides import SLIDE_SHOW

SCREEN = np.array([330, 40, 750, 290]) / ([WIDTH, HEIGHT] * 2)
AREAS = {
    "a corner": [(0.6, 0.3, 0.85, 0.7)],
    "a corner and the picture's edges": [(0.6, 0.3, 1, 1)],
    "an edge": [(0.45, 0.35, 0.65, 0.9)],
    "the middle": [(0.45, 0.2, 0.7, 0.45)],
    "a band": [(0.52, 0, 0.62, 1)],
    "two that overlap": [(0.25, 0.35, 0.45, 0.7), (0.4, 0.4, 0.6, 0.8)],
    "beside it": [(0.02, 0.1, 0.3, 0.5)],
}
LENSES, MIRRORS = slide("Lenses", "Focal length"), slide("Mirrors", "Angles are equal")


@pytest.mark.parametrize("area", AREAS)
def test_the_screen_is_found_whole(area):
    look = Snapshot.of(blanked(front_of_room(None, LENSES), AREAS[area]), np.zeros((0, 4)))
    [screen] = find_surfaces([look], AREAS[area]).screens
    assert overlaps(bounds(screen)[None], SCREEN[None]) > 0.9


def test_of_a_screen_that_ends_behind_the_area_the_rest_is_found():
    excluded = [(0.54, 0, 0.9, 0.7)]
    look = Snapshot.of(blanked(front_of_room(None, LENSES), excluded), np.zeros((0, 4)))
    [screen] = find_surfaces([look], excluded).screens
    assert bounds(screen) == pytest.approx([*SCREEN[:2], 0.54, SCREEN[3]], abs=0.02)


def test_a_large_blank_does_not_make_a_room_a_screen_capture():
    room, excluded = np.random.default_rng(0).integers(30, 255, (90, 160, 3), np.uint8), [(0, 0.4, 1, 1)]
    assert not has_page_colour(blanked(room, excluded), excluded)
    assert has_page_colour(blanked(LENSES, excluded), excluded)


@pytest.mark.parametrize("view", ["teacher", "screen"])
def test_slides_are_read_around_the_area_and_nothing_from_behind_it(models, tmp_path, view):
    def picture_at(second):
        shown = [LENSES, MIRRORS, slide("")][int(second // 4)].copy()
        shown[260:330, 450:600] = slide("Secret")[20:90, 30:180]
        return front_of_room(130, shown) if view == "teacher" else shown

    excluded = AREAS["a corner"] if view == "teacher" else [(0.6, 0.6, 0.97, 0.95)]
    source = replace(source_of(write_video(tmp_path / "a.mp4", picture_at, 12, rate=2)), excluded=excluded)
    survey = survey_recording(source, AnalysisOptions(areas=DrawnAreas(excluded)), models, tmp_path, lambda done: None)
    measure_piece(source, 0, models, tmp_path, tmp_path, lambda done: None)
    slides = RecordingLabels(tmp_path, AnalysisOptions()).outcome(SLIDE_SHOW).output.tracks["slide"]
    assert survey.view == view
    assert view != "screen" or slides[-1].end_ms == 8000, "the blank's edge was taken for ink on an empty slide"
    assert [(span.start_ms, span.text) for span in slides if span.text] == [
        (0, "Lenses\nFocal length"),
        (4000, "Mirrors\nAngles are equal"),
    ]
