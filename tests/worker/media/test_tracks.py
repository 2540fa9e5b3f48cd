"""Files with several picture or sound tracks."""

import cv2
import numpy as np
import pytest
from av.stream import Disposition
from pydantic import TypeAdapter

from simulation import voices
from simulation.footage import counter, side_by_side, slide, teaching, write_video
from tests.helpers.commands import analyze
from tests.helpers.media import playback_copy, source_of, write_tracks
from worker.media.frames import read_pictures
from worker.media.probe import NotARecording, probe
from worker.media.sound import RATE, power_by_step, read_sound
from worker.media.source import Media

SECONDS = 12


def test_camera_and_slides_in_one_file_give_the_teacher_and_the_slides(tmp_path):
    camera = write_video(tmp_path / "camera.mp4", teaching, 8, rate=2)
    slides = write_video(tmp_path / "slides.mp4", lambda t: slide("Prisms", "Light is split"), 8, rate=2, sound="aac")
    analysis = analyze(tmp_path, side_by_side(tmp_path / "both.mp4", slides, camera))
    assert [span["text"] for span in analysis["tracks"]["slide"]] == ["Prisms\nLight is split"]
    assert [span["label"] for span in analysis["tracks"]["teacher"]] == ["explaining"]
    assert (analysis["duration_ms"], analysis["warnings"]) == (pytest.approx(8000, abs=100), [])


def test_only_the_best_copy_of_each_moving_picture_is_a_track(tmp_path):
    def video(name, picture_at, seconds=4, **options):
        return write_video(tmp_path / f"{name}.mkv", picture_at, seconds, rate=1, **options)

    files = [
        video("still", lambda t: slide("Cover"), seconds=1),
        video("depth", lambda t: counter(t).repeat(4, 0).repeat(4, 1), codec="ffv1", pixels="gray16le"),
        video("thumbnails", lambda t: counter(t)[::2, ::2]),
        video("proxy", lambda t: cv2.resize(teaching(t), (320, 180)), crf="35"),
        video("camera", teaching, sound="pcm_s16le"),
        video("slides", lambda t: slide("Lenses" if t < 2 else "Mirrors"), start=2),
    ]
    path = side_by_side(tmp_path / "all.mkv", *files)
    camera, slides = (probe([path], ["a"], track) for track in range(2))
    assert [(s.media.picture_tracks, s.media.picture_size) for s in (camera, slides)] == [
        (2, (960, 540)),
        (2, (640, 360)),
    ]
    assert camera.media.duration_ms == slides.media.duration_ms == 6000
    assert (camera.media.is_listened_to, slides.media.is_listened_to) == (True, False)
    copy = playback_copy(slides)
    assert copy.media.has_sound
    for source in (slides, copy):
        for (_, picture), title in zip(read_pictures(source, [3000, 4000], 1), ["Lenses", "Mirrors"], strict=True):
            assert cv2.absdiff(picture, slide(title)).max() < 120
    with pytest.raises(NotARecording, match="no picture track 3"):
        probe([path], ["a"], 2)


def test_a_survey_from_before_tracks_still_loads():
    part = {"first_ms": 0, "offset_ms": 0, "duration_ms": 9, "video_stream": 0, "audio_stream": 1}
    media = TypeAdapter(Media).validate_python({"parts": [part], "warnings": []})
    assert (media.picture_tracks, media.is_listened_to, media.parts[0].sound_tracks) == (1, True, ((1, 1),))


def spoken(text, start, name="john"):
    sound = np.r_[voices.quiet(start), voices.say(text, name), voices.quiet(SECONDS)]
    return sound[: SECONDS * RATE]


def likeness(found, expected):
    return np.corrcoef(power_by_step(found, 100), power_by_step(expected, 100))[0, 1]


@pytest.mark.parametrize("other", ["music", "hiss", "a video's voice", "an inverted copy"])
@pytest.mark.parametrize("order", [1, -1], ids=["microphone second", "microphone first"])
def test_all_that_is_said_on_any_track_is_heard_and_played(tmp_path, other, order):
    teacher, video = spoken(voices.CHATTER[0], 0.5), spoken(voices.CHATTER[1], 6, "ljspeech")
    computer = {
        "music": voices.music(SECONDS),
        "hiss": np.random.default_rng(0).normal(0, 0.05, len(teacher)),
        "a video's voice": video,
        "an inverted copy": -teacher,
    }[other]
    tracks = [computer.astype(np.float32)[None], teacher[None] / 25][::order]  # the microphone's gain is set low
    source = source_of(write_tracks(tmp_path / "a.mkv", tracks))
    for each in (source, playback_copy(source)):
        assert each.media.duration_ms == pytest.approx(1000 * SECONDS, abs=100)
        assert likeness(read_sound(each, 0, 1000 * SECONDS), teacher + video * (other == "a video's voice")) > 0.9


def test_a_translation_is_not_mixed_in(tmp_path):
    sounds = [spoken(voices.CHATTER[1], 3, "ljspeech"), spoken(voices.CHATTER[0], 0.5)]
    plain = write_tracks(tmp_path / "a.mkv", [sound[None] for sound in sounds])
    source = source_of(side_by_side(tmp_path / "b.mkv", plain, dispositions=[Disposition.dub]))
    assert likeness(read_sound(source, 0, 1000 * SECONDS), sounds[1]) > 0.99
