"""A class is read however the camera moves."""

from dataclasses import replace

import numpy as np
import pytest

from app.timeline.areas import DrawnAreas
from simulation.cameras import filmed, wide_room
from simulation.footage import SEAT_SIZE, SEATS, WIDTH, portrait, write_video
from tests.helpers.media import source_of
from worker.media.shots import SAMPLE_MS
from worker.pipeline.labelling import RecordingLabels
from worker.pipeline.measuring import measure_piece
from worker.pipeline.stage import AnalysisOptions
from worker.pipeline.surveying import anchor_exclusions, survey_recording
from worker.stages.students import STUDENTS
from worker.stages.students.classifier import OCCUPIED
from worker.stages.students.extraction import ROW, SeatMeasurements, without_faint_seats
from worker.stages.students.locating import UNSEATED


def seated_in(room):
    picture = room.copy()
    for index, (x, y) in enumerate(SEATS):
        picture[y : y + SEAT_SIZE[1], x : x + SEAT_SIZE[0]] = portrait(index)
    return picture


def analysed(camera, seconds, models, folder):
    """With no view given: the survey, the readings, and the students' output."""
    source, options = source_of(write_video(folder / "a.mp4", camera, seconds, rate=1)), AnalysisOptions()
    survey = survey_recording(source, options, models, folder, lambda done: None)
    measure_piece(source, 0, models, folder, folder, lambda done: None)
    return survey, SeatMeasurements.load(folder, 0).rows, RecordingLabels(folder, options).outcome(STUDENTS).output


def test_seats_are_followed_by_a_camera_that_never_rests(models, tmp_path):
    room = seated_in(wide_room())

    def camera(second):
        is_close = 8 <= second < 10  # on the four at the left
        x = 320 if is_close else WIDTH / 2 + 60 * np.sin(second)
        return filmed(room, x, 300, zoom=0.9 if is_close else 0.62 + second / 300, roll=np.cos(second))

    survey, rows, output = analysed(camera, 12, models, tmp_path)
    assert (survey.view, survey.shots, len(output.fields["seats"])) == ("students", [], 6)
    assert np.bincount(rows["sample"]).tolist() == [6, 6, 6, 6, 4, 6]
    assert set(rows["framing"]) == {0}
    for seat in range(6):  # the students are still, so each stays where they are in their seat
        assert rows["skeleton"][rows["seat"] == seat, 0].astype(float).std(0).max() < 0.05
    assert "not_visible" not in {span.label for span in output.tracks["situation"]}


def test_a_class_is_read_without_seats_from_a_camera_that_is_carried_about(models, tmp_path):
    room = wide_room()

    def camera(second):
        """The rows slide past the wall, and each other."""
        picture = room.copy()
        for index, (x, y) in enumerate(SEATS):
            x += int(second * (50 if index < 3 else -50)) % 290 - 60
            picture[y : y + SEAT_SIZE[1], x : x + SEAT_SIZE[0]] = portrait(index)
        return filmed(picture, 470 + 12 * second, 300, zoom=0.6)

    survey, rows, output = analysed(camera, 10, models, tmp_path)
    assert (survey.view, survey.has_unseated_class, output.not_assessed) == ("students", True, {})
    assert set(rows["framing"]) == {UNSEATED}
    assert np.bincount(rows["sample"]).min() >= 3
    assert len(output.fields["band"].seats) == 10_000 // SAMPLE_MS == len(set(rows["sample"]))
    assert all(situation.skeletons for situation in output.fields["situations"])


def test_a_seat_that_is_always_faint_is_left_out_and_a_doubtful_reading_is_not():
    rows = np.zeros(12, ROW)
    rows["seat"], rows["scores"][:, OCCUPIED] = np.repeat([0, 1, 5, 7], 3), [5, 6, 1, 4, 5, 5, 1, 2, 1, 6, 5, 4]
    assert np.bincount(without_faint_seats(rows)["seat"]).tolist() == [3, 3, 0, 0, 0, 0, 0, 3]


def test_readings_from_before_there_were_unseated_ones_still_load(tmp_path):
    rows = np.zeros(3, ROW)
    np.savez(tmp_path / "students-0.npz", rows=rows, _version=SeatMeasurements.VERSION)
    loaded = SeatMeasurements.load(tmp_path, 0)
    assert (len(loaded.rows), len(loaded.sighted)) == (3, 0)


@pytest.mark.parametrize(
    ("view", "times", "are_in_room"), [("students", [12_000, 500], True), ("screen", [None, 500], False)]
)
def test_an_area_without_a_time_was_drawn_on_the_cover(models, tmp_path, view, times, are_in_room):
    room = wide_room()
    source = source_of(write_video(tmp_path / "a.mp4", lambda t: filmed(room, 400 if t < 6 else 700), 20, rate=1))
    areas = DrawnAreas([(0, 0, 0.1, 0.1), (0.5, 0.5, 0.6, 0.6)], excluded_at_ms=[None, 500])
    anchored = anchor_exclusions(source, AnalysisOptions(view, areas=areas), models)
    assert anchored == replace(areas, excluded_at_ms=times, are_in_room=are_in_room)
