"""Ways to use Lectern from a test: in this process, or as a real server with its worker."""

import os
import re
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress

import httpx2
import uvicorn
from fastapi.testclient import TestClient

from app.accounts.invitations import invite
from app.store.carrying import carry_anew
from app.store.results import save_result
from app.store.tables import Job, Lecture, State
from app.web.application import create_app
from worker.jobs.tasks import Runner

PASSWORD = "correct horse battery"


class Visitor(TestClient):
    """Sends forms as a browser would, with the token from a page."""

    def token(self):
        return re.search(r'name="csrf-token" content="(\w+)"', self.get("/login").text)[1]

    def submit(self, path, **fields):
        return self.post(path, data={"csrf_token": self.token()} | fields, headers={"Accept": "text/html"})

    def save(self, page, action, **fields):
        """Opens a page, and sends the form on it that may not overwrite a newer state."""
        return self.submit(action, seen=self.seen(page, action), **fields)

    def seen(self, page, action):
        return re.search(rf'action="{action}".*?name="seen" value="(\w+)"', self.get(page).text, re.DOTALL)[1]

    def draw(self, recording, **areas):
        seen = re.search(r'"seen":"(\w+)"', self.get(f"{recording}/areas").text)[1]
        return self.act(f"{recording}/areas", json={"seen": seen} | areas)

    def act(self, path, **content):
        return self.post(path, headers={"X-CSRF-Token": self.token()}, **content)

    def timeline(self, lecture):
        return self.get(f"{lecture}/exports/analysis.json").json()

    def correct(self, lecture, track, start, end, label=None, **more):
        stroke = {"track": track, "start_ms": 1000 * start, "end_ms": 1000 * end, "label": label}
        return self.act(f"{lecture}/corrections", json=[stroke | more])

    def recordings(self, lecture):
        return re.findall(r'action="(/lectures/\w+/recordings/\w+)"', self.get(lecture).text)

    def upload(self, content, filename="lecture.mp4", to="/lectures", **details):
        params = {"filename": filename} | details
        return self.post(to, params=params, content=content, headers={"X-CSRF-Token": self.token()})


class Site:
    def __init__(self, settings, store, models):
        self.app, self.store = create_app(settings), store
        self.runner = Runner(store, models, "test")

    def close(self):
        self.store.engine.dispose()
        self.app.state.store.engine.dispose()

    def visitor(self):
        return Visitor(self.app, follow_redirects=False)

    def invitation(self, is_admin=False):
        with self.store.session() as db, db.begin():
            return f"/join/{invite(db, is_admin)}"

    def new_user(self, email, is_admin=False):
        visitor = self.visitor()
        assert visitor.submit(self.invitation(is_admin), email=email, password=PASSWORD).status_code == 303
        return visitor

    def work(self):
        while self.runner.run_next_job():
            pass

    def lecture_with(self, visitor, result, **details):
        """The address of a lecture whose analysis gave `result`."""
        url = visitor.upload(b"recording", **details).json()["url"]
        with self.store.session() as db, db.begin():
            analysis = db.get(Lecture, url.rpartition("/")[2]).latest
            save_result(db, analysis, result)
            analysis.state, analysis.recording_ids = State.DONE, [analysis.lecture.recordings[0].id]
            carry_anew(db, analysis.lecture)
            db.query(Job).filter_by(analysis_id=analysis.id).delete()
        return url


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (outcome := condition()):
        assert time.monotonic() < deadline, "waited too long"
        time.sleep(0.1)
    return outcome


@contextmanager
def serving(settings, log, command=(sys.executable, "-m", "lectern"), options=()):
    """Runs `lectern serve`, and gives its process, its address and what it printed."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    address = f"http://127.0.0.1:{port}"

    def is_ready():
        assert server.poll() is None, log.read_text()
        with suppress(httpx2.TransportError):
            return httpx2.get(f"{address}/healthz", trust_env=False).status_code == 200

    environment = os.environ | settings.as_environment()
    with log.open("w") as output:
        arguments = [*command, "serve", "--port", str(port), *options]
        server = subprocess.Popen(arguments, env=environment, stdout=output, stderr=output, cwd=log.parent)
    try:
        wait_until(is_ready)
        yield server, address, log.read_text()
    finally:
        server.terminate()
        server.wait(30)


@contextmanager
def serving_pages(settings):
    """Serves the pages from a thread of this process, which starts at once and has no worker. Gives the address."""
    server = uvicorn.Server(uvicorn.Config(create_app(settings), log_config=None, timeout_graceful_shutdown=3))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            wait_until(lambda: server.started, 30)
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()


def token_of(person):
    return re.search(r'value="(lectern_[\w-]+)"', person.submit("/account/tokens", name="script").text)[1]


def sign_in(page, address, email="owner@example.edu"):
    page.goto(f"{address}/login")
    page.get_by_label("Email").fill(email)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    page.wait_for_url(f"{address}/")
