import re

import av
import cv2
import numpy as np
import pytest
from sqlalchemy import update

from app.accounts.quota import used_bytes
from app.clips import routes, watching
from app.store.backups import back_up
from app.store.copying import CannotCopy
from app.store.retention import expire_recordings
from app.store.tables import Clip, User
from app.timeline.model import Span, Stance, TeacherTrace
from simulation.footage import SEAT_SIZE, SEATS, classroom, counter, time_shown
from tests.helpers.clips import make_clip, playable_lecture
from tests.helpers.databases import on_sqlite
from tests.helpers.decoding import frames_of, loudness_of
from tests.helpers.storage import files_of


def clip_files(store):
    return [path for path in files_of(store) if path.name.startswith("clip-")]


def test_a_colleague_gets_the_stretch_and_nothing_outside_it(site, owner, tmp_path):
    url = playable_lecture(site, owner, tmp_path, lambda second: counter(second if 5 <= second < 12 else 60))
    colleague = site.new_user("b@example.edu")
    clip = owner.submit(f"{url}/clips", start_ms=5000, end_ms=12_000, blur="nobody").json()["url"]
    assert owner.save(clip, f"{clip}/remake", blur="nobody").status_code == 303
    assert "Making the clip" in site.new_user("admin@example.edu", is_admin=True).get("/admin").text
    site.work()
    assert owner.get(f"{clip}/video").status_code == 200
    unapproved = owner.get(f"{clip}/download"), owner.submit(f"{clip}/shares", email="b@example.edu")
    assert [response.status_code for response in unapproved] == [409, 409]
    assert owner.submit(f"{clip}/approve", seen="another version").status_code == 409
    owner.save(clip, f"{clip}/approve")
    owner.submit(f"{clip}/shares", email="b@example.edu")

    assert clip in colleague.get("/").text
    given = b"".join(colleague.get(address).content for address in ("/", clip, f"{clip}/captions.vtt", f"{clip}/video"))
    outside = ("aardvark", "bandicoot", "dugong", "echidna", "Private title", url.rpartition("/")[2])
    assert [word for word in outside if word.encode() in given] == []
    assert "00:00:02.000 --> 00:00:05.000\n<v Teacher>Inside &lt;b&gt;is" in colleague.get(f"{clip}/captions.vtt").text
    assert colleague.get(url).status_code == 404 and clip not in colleague.get("/search?q=capybara").text

    download = owner.get(f"{clip}/download")
    assert "Clip%20from%200-05%20to%200-12" in download.headers["Content-Disposition"]
    (path := tmp_path / "clip.mp4").write_bytes(download.content)
    with av.open(str(path)) as file:
        shown = [(frame.time, time_shown(frame.to_ndarray(format="rgb24"))) for frame in file.decode(video=0)]
    assert len(shown) == 70 and all(told == pytest.approx(5 + second, abs=1.2) for second, told in shown)
    seconds, peaks = loudness_of(path).T
    assert seconds[-1] < 7.03 and peaks[1:-2].min() > 0.1
    with av.open(str(path)) as file:
        said = [(float(p.pts * p.time_base), bytes(p)[2:].decode()) for p in file.demux(subtitles=0) if p.size > 2]
    assert said == [(2, "Inside <b>is</b> capybara 水豚.")]

    owner.save(clip, f"{clip}/remake", blur="nobody")
    site.work()
    assert colleague.get(f"{clip}/video").status_code == 404, "until the new one is approved"
    assert len(clip_files(site.store)) == 1


@on_sqlite
def test_every_route_of_a_clip_as_everyone(site, owner, tmp_path):
    url = playable_lecture(site, owner, tmp_path)
    clip = make_clip(site, owner, url, 1, 2)
    names = ("stranger", "admin", "viewer", "coder", "former", "given")
    people = {name: site.new_user(f"{name}@example.edu", name == "admin") for name in names}
    for role in ("viewer", "coder"):
        owner.submit(f"{url}/shares", email=f"{role}@example.edu", role=role)
    for name in ("given", "former"):
        owner.submit(f"{clip}/shares", email=f"{name}@example.edu")
    owner.submit(f"{clip}/shares/withdraw", email="former@example.edu")
    own = [route for each in (watching, routes) for route in each.router.routes if "{clip_id}" in route.path]
    assert len(own) == 10

    for name, person in (people | {"nobody": site.visitor(), "owner": owner}).items():
        for route in own:
            [method], rest = route.methods, route.path.removeprefix("/clips/{clip_id}")
            status = person.request(method, clip + rest, headers={"X-CSRF-Token": person.token()}).status_code
            may_watch = 200 if rest in ("", "/video", "/captions.vtt") else 403
            wanted = {"nobody": [401], "given": [may_watch], "owner": [200, 303, 409, 422]}.get(name, [404])
            assert status in wanted, (name, rest)
    assert clip_files(site.store) == [], "the last of those deleted it"


@on_sqlite
def test_students_are_blurred_by_default_and_the_teacher_is_not(site, owner, tmp_path):
    (x, y), (width, height) = SEATS[0], SEAT_SIZE
    teacher = (x / 960, y / 540, (x + width) / 960, (y + height) / 540)
    stance = Stance([], 2000, trace=TeacherTrace(1000, [teacher] * 2, [0, 0]))
    tracks = {"teacher": [Span(0, 2000, "explaining")]}
    url = playable_lecture(site, owner, tmp_path, lambda _: classroom(0, (0, 2, 4)), 2, stance=stance, tracks=tracks)
    clip = owner.submit(f"{url}/clips", start_ms=0, end_ms=1000).json()["url"]
    site.work()
    (path := tmp_path / "clip.mp4").write_bytes(owner.get(f"{clip}/video").content)
    for _, picture in frames_of(path):
        faces = (picture[top + 20 : top + 90, left + 45 : left + 105] for left, top in (SEATS[0], SEATS[2], SEATS[4]))
        sharpness = [cv2.Laplacian(face, cv2.CV_32F).std() for face in faces]
        assert sharpness[0] > 10 and np.max(sharpness[1:]) < 2, sharpness


def test_clips_count_in_the_quota_and_backups_and_go_with_what_they_show(site, owner, tmp_path):
    url = playable_lecture(site, owner, tmp_path)
    for start_ms, end_ms, refusal in ((5000, 5500, "one second"), (0, 10**7, "20 minutes"), (15_000, 21_000, "0:20")):
        assert refusal in owner.submit(f"{url}/clips", start_ms=start_ms, end_ms=end_ms).text
    with site.store.session() as db, db.begin():
        before = used_bytes(db, db.query(User).one())
        db.execute(update(User).values(quota_bytes=before + 10**6))
    assert owner.submit(f"{url}/clips", start_ms=0, end_ms=10_000).status_code == 413
    clip = make_clip(site, owner, url, 7, 9)
    [file] = clip_files(site.store)
    with site.store.session() as db:
        assert used_bytes(db, db.query(User).one()) == before + file.stat().st_size

    content = file.read_bytes()
    back_up(site.store, tmp_path / "backup")
    assert [copy.read_bytes() for copy in (tmp_path / "backup").rglob("clip-*")] == [content]
    file.unlink()
    with pytest.raises(CannotCopy, match=re.escape(file.name)):
        back_up(site.store, tmp_path / "lacking")
    file.write_bytes(content)

    owner.draw(owner.recordings(url)[0], excluded=[[0, 0, 0.5, 0.5]])
    assert clip_files(site.store) == [] and "was withdrawn" in owner.get(clip).text
    assert owner.get(f"{clip}/download").status_code == 409

    owner.submit(f"{url}/cancel")
    make_clip(site, owner, playable_lecture(site, owner, tmp_path), 7, 9)
    expire_recordings(site.store, 1e-9)
    with site.store.session() as db:
        assert (clip_files(site.store), db.query(Clip).count()) == ([], 0)
