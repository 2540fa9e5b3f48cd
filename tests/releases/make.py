"""Uses a released Lectern as people would, and keeps what it stored. README.md says how to run it.

Every import of Lectern here is of the release's code, and so are the addresses and the forms.
"""

import json
import re
import shutil
import sqlite3
import sys
import tempfile
from importlib import import_module
from pathlib import Path

import cv2
import numpy as np

from app.settings import Settings
from app.store import Store
from app.store.database import migrate

CAPTIONS = b"""WEBVTT

00:00.000 --> 00:03.000
Teacher: Light slows down in glass.

00:03.000 --> 00:06.000
Teacher: So the ray bends.

00:06.000 --> 00:09.000
Teacher: It bends towards the normal.

00:09.000 --> 00:12.000
Teacher: That is refraction.
"""
CODING = b"start,end,code\n13,15,Praise\n"  # 0.2 read this on the first recording's clock, and shows it from 17 s


def done(response):
    assert response.status_code < 400, response.text
    return response


def upload(person, recordings, name, **details):
    return done(person.upload((recordings / name).read_bytes(), name, **details)).json()["url"]


def use_first_release(site, recordings):
    """Gives the owner, and the address of each analysed lecture by name."""
    owner = site.new_user("owner@example.edu", is_admin=True)
    site.new_user("colleague@example.edu")
    lectures = {
        "class": upload(owner, recordings, "class.mp4", title="The class", course="Optics", date="2026-10-01"),
        "front": upload(owner, recordings, "front.mp4", title="The front 光学", course="Optics", date="2026-10-08"),
    }
    upload(owner, recordings, "capture.mp4", to=f"{lectures['front']}/recordings")
    upload(owner, recordings, "notes.mp4", title="Failed")
    return owner, lectures


def name_a_situation(owner, lecture):
    version = re.search(r'name="version" value="([\w-]+)"', owner.get(lecture).text)[1]
    done(owner.submit(f"{lecture}/situations/name", cluster=0, name="The quiz", version=version))


def red_box(owner, recording):
    """Where the release shows the red patch, with a margin, in shares of the picture's sides."""
    cover = cv2.imdecode(np.frombuffer(owner.get(f"{recording}/cover").content, np.uint8), cv2.IMREAD_COLOR_RGB)
    rows, columns = np.nonzero((cover[..., 0] > 200) & (cover[..., 1] < 60))
    xs, ys = columns / cover.shape[1], rows / cover.shape[0]
    return [round(float(side), 2) for side in (xs.min() - 0.03, ys.min() - 0.03, xs.max() + 0.03, ys.max() + 0.03)]


def use_second_release(site, recordings, owner, lectures):
    """What 0.2 added. Gives the owner's API token."""
    front, students = lectures["front"], lectures["class"]
    lectures["mirrored"] = upload(owner, recordings, "mirrored.mp4", title="Mirrored")
    done(owner.upload(CAPTIONS, "front.vtt", f"{owner.recordings(front)[0]}/captions"))
    cancelled = upload(owner, recordings, "class.mp4", title="Cancelled")
    done(owner.submit(f"{cancelled}/cancel"))
    site.work()
    [mirrored], [seats] = owner.recordings(lectures["mirrored"]), owner.recordings(students)
    done(owner.act(f"{mirrored}/areas", json={"excluded": [red_box(owner, mirrored)]}))
    done(owner.act(f"{seats}/areas", json={"excluded": [[0.08, 0.6, 0.32, 1]]}))
    site.work()

    colleague = site.visitor()
    done(colleague.submit("/login", email="colleague@example.edu", password="correct horse battery"))
    done(owner.submit(f"{front}/shares", email="colleague@example.edu", role="coder"))
    done(owner.submit(f"{students}/shares", email="colleague@example.edu", role="viewer"))
    done(owner.correct(students, "situation", 0, 4, "heads_down"))
    done(owner.correct(front, "transcript", 7, 10, text="So which way does the ray bend?"))
    done(owner.correct(front, "speaker", 10, 13, "student"))
    done(owner.correct(front, "teacher", 4, 6, "writing"))
    done(owner.correct(front, "behavior", 14, 16, "emphasis"))
    done(owner.correct(front, "behavior", 13, 14, "emphasis", action="extend"))
    done(owner.correct(front, "behavior", 5, 5, action="split"))
    done(owner.correct(front, "slide", 0, 2))
    done(colleague.correct(front, "link", 13, 16, "summary"))
    coding = done(owner.upload(CODING, "coding.csv", f"{front}/imports")).json()["url"]
    done(owner.submit(coding, target=["behavior:praise"], applies="true"))
    done(owner.submit(f"{front}/notes", text="Too fast here", start_ms=1000, end_ms=6000))
    with sqlite3.connect(site.store.engine.url.database) as db:
        [(note,)] = db.execute("SELECT id FROM notes")
    done(colleague.submit(f"{front}/notes", text="I could follow", reply_to=note))
    done(owner.submit(f"{front}/goal", goal="Wait longer after a question"))
    return re.search(r'value="(lectern_[\w-]+)"', owner.submit("/account/tokens", name="script").text)[1]


def keep(data, out):
    """Media is only listed. All else is kept as it is, and the database as text."""
    with sqlite3.connect(data / "lectern.db") as db:
        (out / "lectern.sql").write_text("\n".join(db.iterdump()) + "\n", "utf-8")
    left_out = []
    for file in sorted(path for path in (data / "media").rglob("*") if path.is_file()):
        name = file.relative_to(data)
        if file.suffix in (".mp4", ".jpg") or file.name.startswith("original-"):
            left_out.append(str(name))
        else:
            (out / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(file, out / name)
    return left_out


def main(version, recordings, out, data):
    settings = Settings(data=data, cores=2)
    models = import_module("worker.inference.models").Models(settings.models if version == "0.1" else settings, 2)
    store = Store.open(settings)
    migrate(store.engine)
    site = import_module("tests.clients").Site(settings, store, models)
    owner, lectures = use_first_release(site, recordings)
    token = None if version == "0.1" else use_second_release(site, recordings, owner, lectures)
    site.work()
    name_a_situation(owner, lectures["class"])
    site.work()

    out.mkdir()
    export = "analysis.json" if version == "0.1" else "exports/analysis.json"
    for name, lecture in lectures.items():
        (out / f"{name}.analysis.json").write_bytes(done(owner.get(f"{lecture}/{export}")).content)
    manifest = {"lectures": lectures, "token": token, "left_out": keep(data, out)}
    (out / "manifest.json").write_text(json.dumps(manifest, indent=1) + "\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]), Path(folder))
