import io

import av
import numpy as np
import pytest

from simulation.footage import slide, write_video
from tests.helpers.storage import files_of
from worker.media.alignment import find_offset, onsets
from worker.media.probe import probe


def sound(tmp_path, start, seconds, codec="aac"):
    path = write_video(tmp_path / f"{start}-{seconds}.mkv", None, seconds, sound=codec, noise_from=start)
    return onsets(probe([path], [path.name]))


@pytest.mark.parametrize(("start", "offset_ms"), [(107, 7000), (88, -12_000), (500, None), (None, None)])
def test_recordings_are_aligned_only_by_sound_that_they_share(tmp_path, start, offset_ms):
    found = find_offset(sound(tmp_path, 100, 40), sound(tmp_path, start, 30, "libopus"))
    assert found == (offset_ms and pytest.approx(offset_ms, abs=50))


def test_several_views_make_one_timeline(site, owner, teacher_video, tmp_path):
    capture = write_video(
        tmp_path / "a.mp4", lambda t: slide("Waves" if t < 15 else "Particles"), 30, sound="aac", noise_from=4
    )
    url = owner.upload(teacher_video.read_bytes()).json()["url"]
    site.work()
    alone = len(files_of(site.store))

    def analysis():
        assert owner.get(url).status_code == 200  # also while the change is being analysed
        site.work()
        return owner.get(f"{url}/exports/analysis.json").json()

    def slides(found):
        return [(round(span["start_ms"] / 1000), span["text"].split("\n")[0]) for span in found["tracks"]["slide"]]

    owner.upload(capture.read_bytes(), to=f"{url}/recordings")
    joined = analysis()
    assert [(round(r["start_ms"] / 1000), r["view"], r["tracks"]) for r in joined["recordings"]] == [
        (6, "teacher", ["teacher", "camera"]),
        (0, "screen", ["slide"]),
    ]
    assert slides(joined) == [(0, "Waves"), (15, "Particles")]
    assert (
        owner.get(f"{url}/pictures/{joined['tracks']['slide'][0]['picture']}").headers["content-type"] == "image/jpeg"
    )

    first, second = owner.recordings(url)
    owner.save(url, second, view="", offset="2")
    assert slides(analysis()) == [(2, "Waves"), (17, "Particles")]

    assert owner.submit(f"{first}/delete").status_code == 409
    owner.submit(f"{second}/delete")
    assert slides(analysis()) == [(0, "Lenses"), (18, "Mirrors")]
    assert len([path for path in files_of(site.store) if path.name != "onsets.npy"]) == alone

    assert owner.get(f"{url}/auto-camera.mp4").status_code == 404
    owner.submit(f"{url}/auto-camera")
    site.work()
    with (
        av.open(io.BytesIO(owner.get(f"{url}/auto-camera.mp4").content)) as rendered,
        av.open(teacher_video) as original,
    ):
        assert (rendered.duration // av.time_base, len(rendered.streams.audio)) == (40, 1)
        lit = [np.mean(next(video.decode(video=0)).to_ndarray(format="gray") > 190) for video in (rendered, original)]
    x0, _, x1, _ = analysis()["tracks"]["camera"][0]["box"]
    assert lit[0] / lit[1] == pytest.approx((x1 - x0) ** -2, rel=0.03), "the screen is enlarged as the shot says"
    assert x1 - x0 < 0.97

    owner.save(url, first, view="students")
    overruled = analysis()
    assert (overruled["view"], "teacher" in overruled["tracks"]) == ("students", False)
