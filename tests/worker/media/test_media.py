import av
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from simulation.footage import classroom, counter, write_video
from tests.helpers.media import FORMS, SECONDS, assert_tells_the_time, source_of, write_form
from worker.media.frames import read_pictures, read_timed_pictures
from worker.media.framing import outline_of
from worker.media.playback import needs_transcoding, write_playback_copy
from worker.media.probe import NotARecording
from worker.media.shots import find_shots


@pytest.fixture(scope="module", params=FORMS)
def form(request, tmp_path_factory):
    return source_of(write_form(tmp_path_factory.mktemp("form"), request.param)), FORMS[request.param][1]


def test_every_form_reads_upright_on_one_clock(form):
    source, _ = form
    assert source.media.duration_ms == pytest.approx(SECONDS * 1000, abs=250)
    assert source.media.warnings == ()
    assert_tells_the_time(source)


def test_the_playback_copy_keeps_that_clock(form, tmp_path):
    source, is_transcoded = form
    assert needs_transcoding(source) == is_transcoded
    write_playback_copy(source, tmp_path / "copy.mp4", lambda done: None)
    with av.open(tmp_path / "copy.mp4") as copy:
        assert [s.codec_context.codec.canonical_name for s in copy.streams] in (["h264"], ["h264", "aac"])
        assert len(copy.streams.audio) == source.media.has_sound
        assert abs(copy.start_time) < av.time_base / 10
        assert copy.duration / av.time_base == pytest.approx(SECONDS, abs=0.5)
    assert_tells_the_time(source_of(tmp_path / "copy.mp4"))


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    path = tmp_path_factory.mktemp("plain") / "plain.mp4"
    return write_video(path, counter, SECONDS, mux={"movflags": "+faststart"})


@given(st.sets(st.integers(0, SECONDS * 2 - 1), min_size=1, max_size=8), st.sampled_from([500, 2000]))
def test_a_picture_does_not_depend_on_which_were_read_before(plain, steps, slack_ms):
    times = sorted({step * 500 // slack_ms * slack_ms for step in steps})
    source = source_of(plain)
    for time, picture in read_pictures(source, times, slack_ms):
        [(_, alone)] = read_pictures(source, [time], slack_ms)
        assert np.array_equal(picture, alone)


def test_parts_follow_one_another(tmp_path):
    first = write_video(tmp_path / "1.mp4", counter, 20, sound="aac")
    second = write_video(tmp_path / "2.mkv", lambda t: counter(t + 20), 30, sound="pcm_s16le")
    source = source_of(first, second)
    assert_tells_the_time(source)
    write_playback_copy(source, tmp_path / "copy.mp4", lambda done: None)
    assert_tells_the_time(source_of(tmp_path / "copy.mp4"))


def test_a_cut_off_file_is_read_as_far_as_it_goes(plain, tmp_path):
    whole = plain.read_bytes()
    (tmp_path / "cut.mp4").write_bytes(whole[: len(whole) * 3 // 4])
    media = source_of(tmp_path / "cut.mp4").media
    assert 10_000 < media.duration_ms < 40_000
    assert "cut.mp4 is cut off" in str(media.warnings[0])


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "empty"), (b"notes\n" * 500, "not a video"), (b"ffconcat version 1.0\nfile plain.mp4\n", "not a video")],
)
def test_what_is_no_recording_is_refused_by_name(plain, content, cause):
    (path := plain.with_name("other.mp4")).write_bytes(content)
    with pytest.raises(NotARecording, match=f"other.mp4: .*{cause}"):
        source_of(path)


def test_recordings_past_the_limits_are_refused(tmp_path):
    huge = write_video(tmp_path / "huge.mp4", lambda t: np.zeros((2400, 4200, 3), np.uint8), 1, rate=1)
    with pytest.raises(NotARecording, match="larger than 4K"):
        source_of(huge)
    long = write_video(tmp_path / "long.mp4", lambda t: np.zeros((16, 16, 3), np.uint8), 3601, rate=1)
    with pytest.raises(NotARecording, match="longer than 6 hours"):
        source_of(*[long] * 6)


def test_shots_end_at_bumps_pans_and_cuts_but_not_when_the_lights_dim(tmp_path):
    def camera(t):
        shift = np.interp(t, [19.9, 20, 60, 68], [0, 40, 40, 400]) + 150 * (40 <= t < 50)
        picture = np.roll(classroom(t, room=40 <= t < 50), int(shift), 1)
        return picture // 3 if 8 <= t < 14 else picture

    shots, outlines = find_shots(source_of(write_video(tmp_path / "a.mp4", camera, 90, rate=1)), lambda done: None)
    found = [(shot.start_ms // 1000, shot.end_ms // 1000, shot.framing) for shot in shots]
    assert found == [(0, 20, 0), (20, 40, 1), (40, 50, 2), (50, 62, 1), (68, 90, 3)]
    assert len(outlines) == 4


@pytest.mark.parametrize(("away", "expected"), [((0, 0), [(0, 0)]), ((300, 330), [(0, 0), (300, 1), (330, 0)])])
def test_a_long_recording_is_one_shot_only_if_its_camera_is_fixed(tmp_path, away, expected):
    def camera(second):
        is_away = int(away[0] <= second < away[1])
        return np.roll(classroom(second, room=is_away), 150 * is_away, 1)[::2, ::2]

    video = write_video(tmp_path / "a.mp4", camera, 500, rate=1, g="10", sc_threshold="0")
    progress = []
    shots, _ = find_shots(source_of(video), progress.append)
    assert progress == sorted(progress)
    assert 0.99 < progress[-1] <= 1
    assert [(shot.start_ms // 1000, shot.framing) for shot in shots] == expected


@pytest.mark.parametrize(("cut_second", "expected_second", "decodes"), [(300, 300, 10), (303, 350, 11)])
def test_a_coarse_scan_decodes_no_frame_twice(tmp_path, monkeypatch, cut_second, expected_second, decodes):
    """The only keyframes are the first and the cut's. One that comes 3 s late does not stand for its moment."""
    before, after = (np.roll(classroom(0, room=room), 150 * room, 1)[::2, ::2] for room in (0, 1))
    keyframes = {"g": str(cut_second), "sc_threshold": "0"}
    video = write_video(tmp_path / "a.mp4", lambda t: before if t < cut_second else after, 500, rate=1, **keyframes)
    decoded = []
    monkeypatch.setattr("worker.media.shots.outline_of", lambda picture: decoded.append(1) or outline_of(picture))
    shots, _ = find_shots(source_of(video), lambda done: None, step_ms=50_000)
    assert [(shot.start_ms // 1000, shot.framing) for shot in shots] == [(0, 0), (expected_second, 1)]
    assert len(decoded) == decodes


@pytest.mark.parametrize("keyframes", ["60", "50", "250"])
@pytest.mark.parametrize("rate", [25, 30])
def test_in_a_costly_stream_a_whole_neighbouring_frame_stands_in(tmp_path, monkeypatch, keyframes, rate):
    options = {"g": keyframes, "sc_threshold": "0", "x264-params": "b-adapt=0:no-deblock=1"}
    source = source_of(write_video(tmp_path / "a.mp4", lambda t: counter(10 * t), 6, rate=rate, **options))
    monkeypatch.setattr("worker.media.frame_reader._has_high_bit_rate", lambda stream: True)
    rough = list(read_timed_pictures(source, range(0, 6000, 500), 500, 4096))
    assert [each.asked_ms for each in rough] == list(range(0, 6000, 500))
    assert all(-40 <= each.shown_ms - each.asked_ms < 500 for each in rough)
    assert any(0 < abs(each.shown_ms - each.asked_ms) <= 40 for each in rough)
    exact = read_pictures(source, [each.shown_ms for each in rough], slack_ms=1)
    assert all(np.array_equal(each.picture, picture) for each, (_, picture) in zip(rough, exact, strict=True))
