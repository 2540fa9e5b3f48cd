"""A short lecture with a playable video, and ways to clip it and cut it."""

import re

from app.store.tables import Job, Lecture, State
from app.timeline.model import Placement, Result, Span, Timeline
from simulation.footage import counter, write_video

SECONDS = 20
SENTENCES = [
    Span(1000, 4000, "teacher", text="Before comes aardvark."),
    Span(4000, 7000, "teacher", text="Across the start lies bandicoot."),
    Span(7000, 10_000, "teacher", text="Inside <b>is</b> capybara 水豚."),
    Span(10_000, 14_000, "teacher", text="Across the end lies dugong."),
    Span(15_000, 18_000, "teacher", text="After comes echidna."),
]


def playable_lecture(site, owner, folder, picture_at=counter, seconds=SECONDS, **fields):
    """The address of a lecture that counts the seconds in its picture, and was never really analysed."""
    video = write_video(folder / "lecture.mp4", picture_at, seconds, sound="aac").read_bytes()
    tracks = {"transcript": SENTENCES, "speaker": [Span(0, 1000 * seconds, "teacher")]} | fields.pop("tracks", {})
    placed = Placement(0, 1000 * seconds, 5 / 3, tracks=list(tracks))
    timeline = Timeline(None, 1000 * seconds, tracks=tracks, recordings=[placed], has_sound=True, **fields)
    url = site.lecture_with(owner, Result(timeline), title="Private title")
    with site.store.session() as db, db.begin():
        [recording] = db.get(Lecture, url.rpartition("/")[2]).recordings
        recording.has_picture, recording.playback, recording.files[0].size = True, State.DONE, len(video)
        site.store.media.analysis(recording.lecture.shown).mkdir(exist_ok=True)
        for path in (*site.store.media.originals(recording), site.store.media.playback(recording)):
            path.write_bytes(video)
        db.query(Job).delete()
    return url


def make_clip(site, owner, url, start, end, blur="nobody"):
    """The address of an approved clip."""
    clip = owner.submit(f"{url}/clips", start_ms=1000 * start, end_ms=1000 * end, blur=blur).json()["url"]
    site.work()
    assert owner.save(clip, f"{clip}/approve").status_code == 303
    return clip


def remove(owner, url, start, end):
    times = {"start_ms": round(1000 * start), "end_ms": round(1000 * end)}
    page = owner.get(f"{url}/removals", params=times)
    if page.status_code != 200:
        return page
    seen = re.search(r'name="seen" value="(\w+)"', page.text)[1]
    return owner.submit(f"{url}/removals", **times, seen=seen, is_confirmed="true")
