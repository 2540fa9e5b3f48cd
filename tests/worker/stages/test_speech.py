from itertools import product

import av
import numpy as np
import pytest
from typer.testing import CliRunner

from lectern.main import cli
from simulation import voices
from tests.helpers.captions import srt
from tests.helpers.commands import analyze
from tests.helpers.databases import on_sqlite
from tests.helpers.media import write_tracks
from worker.media.playback import write_playback_copy
from worker.media.probe import probe
from worker.media.sound import RATE, power_by_step, read_sound

EXPLAINING = "When light passes from air into glass, it slows down, and the ray bends towards the normal."


@pytest.fixture(scope="module")
def spoken(tmp_path_factory):
    sound, starts = voices.in_a_room(
        voices.music(5),
        voices.teacher(f"{EXPLAINING} The denser the glass, the stronger the effect becomes."),
        voices.teacher("Can anyone tell me the speed of light in water?"),
        voices.quiet(4),
        voices.student("I think it becomes slower than it was in the air."),
        voices.quiet(0.4),
        voices.teacher("Excellent, well done. Now turn to your neighbour and compare your answers."),
        voices.babble(10),
        voices.quiet(5),
    )
    return voices.save(tmp_path_factory.mktemp("sound") / "talk.wav", sound), starts


def at(analysis, track, time_ms):
    return next((span for span in analysis["tracks"][track] if span["start_ms"] <= time_ms < span["end_ms"]), {})


def test_sound_alone_gives_words_speakers_and_behaviours(spoken, tmp_path):
    path, starts = spoken
    analysis = analyze(tmp_path, path)
    middles = [(starts[index] + starts[index + 1]) // 2 for index in (0, 1, 2, 3, 4, 7, 8)]
    assert [[at(analysis, track, time)["label"] for time in middles] for track in ("speaker", "behavior")] == [
        ["silence", "teacher", "teacher", "silence", "student", "group", "silence"],
        ["silence", "explanation", "asking_questions", "silence", "responding_passive", "confusion", "silence"],
    ]
    sentences = analysis["tracks"]["transcript"]
    assert "speed of light in water" in at(analysis, "transcript", middles[2])["text"]
    assert starts[1] - 500 < sentences[0]["start_ms"] < sentences[-1]["end_ms"] < starts[7] + 1000
    assert (analysis["language"], analysis["view"], analysis["warnings"]) == ("en", None, [])
    assert {span["label"] for span in analysis["sound"]} == {"clear"}
    assert all(
        0 < span["confidence"] <= 1 and span["why"]
        for key in ("speaker", "behavior", "link")
        for span in analysis["tracks"][key]
    )


def test_no_words_are_invented_in_music_or_noise(tmp_path):
    noise = np.random.default_rng(0).normal(0, 0.05, 10 * RATE).astype(np.float32)
    analysis = analyze(tmp_path, voices.save(tmp_path / "a.wav", voices.in_a_room(voices.music(20), noise)[0]))
    assert analysis["tracks"] == {}
    assert analysis["not_assessed"]["Speech"] == "No speech was heard in the recording."


@on_sqlite
def test_captions_replace_recognition_and_the_voices_still_say_who_speaks(site, owner, spoken):
    path, starts = spoken
    times = [f"00:00:{time // 1000:02},{time % 1000:03}" for time in starts]
    captions = (
        f"1\n{times[2]} --> {times[3]}\nWhich is the faster one?\n\n2\n{times[4]} --> {times[5]}\nThe red one is.\n"
    )
    url = owner.upload(path.read_bytes()).json()["url"]
    action = f"{owner.recordings(url)[0]}/captions"
    assert "a.vtt: No captions were found" in owner.upload(b"notes", "a.vtt", action).json()["detail"]
    owner.upload(captions.encode(), "a.srt", action)
    site.work()
    found = [(span["label"], span["text"]) for span in owner.timeline(url)["tracks"]["transcript"]]
    assert found == [("teacher", "Which is the faster one?"), ("student", "The red one is.")]
    [measured] = site.store.media.root.rglob("sound-0.npz")
    assert len(np.load(measured)["word_texts"]) == 0


def test_another_language_keeps_its_words_and_leaves_the_codes_unassessed(tmp_path):
    (captions := tmp_path / "a.srt").write_bytes(
        srt("Das Licht wird im Glas langsamer.", "Warum ist das eigentlich so?")
    )
    analysis = analyze(tmp_path, voices.save(tmp_path / "a.wav", voices.quiet(9)), "--captions", captions)
    assert (analysis["language"], len(analysis["tracks"]["transcript"])) == ("de", 2)
    assert {span["label"] for span in analysis["tracks"]["behavior"]} == {"silence"}
    assert {"asking_questions", "explanation"} <= set(analysis["unassessed_behaviours"])
    assert "English, Japanese and Chinese only" in analysis["not_assessed"]["Most teaching behaviours"]


@pytest.mark.parametrize("options", [["--language", "klingon"], ["--captions", "missing.vtt"]])
def test_bad_options_are_refused_in_one_line(spoken, tmp_path, options):
    result = CliRunner().invoke(cli, ["analyze", str(spoken[0]), "--out", str(tmp_path), *options])
    assert (result.exit_code, result.output.count("\n"), options[1] in result.output) == (2, 1, True)


@pytest.mark.parametrize("form", ["inverted", "one-sided", "second-track", "gapped", "late"])
def test_every_form_of_sound_reads_on_one_clock(form, tmp_path):
    random = np.random.default_rng(0)
    sound = (random.normal(0, 0.1, (1, 20 * RATE)) * random.random(200).repeat(RATE // 10)).astype(np.float32)
    missing = {"gapped": (2, 3, 11), "late": (0, 1, 2)}.get(form, ())
    tracks = {
        "inverted": [np.vstack([sound, -sound])],
        "one-sided": [np.vstack([0 * sound, sound])],
        "second-track": [0 * sound, sound],
    }
    path = write_tracks(tmp_path / "a.mkv", tracks.get(form, [sound]), lambda second: second not in missing)
    write_playback_copy(probe([path], ["a"]), copy := tmp_path / "copy.mp4", lambda done: None)
    for file, start in product((path, copy), (0, 9)):
        found = read_sound(probe([file], ["a"]), 1000 * start, 1000 * (start + 7))
        loudness = [power_by_step(own[-2 * RATE :], 100) for own in (found, sound[0, : (start + 7) * RATE])]
        assert np.corrcoef(*loudness)[0, 1] > 0.95
        assert (found[2 * RATE + 999 : 3 * RATE - 999].std() < 1e-4) == (
            form == "gapped" or (form, start) == ("late", 0)
        )
    left, right = np.hstack([frame.to_ndarray() for frame in av.open(copy).decode(audio=0)])
    assert np.corrcoef(left, right)[0, 1] > 0.99
