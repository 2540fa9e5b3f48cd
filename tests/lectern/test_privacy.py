import os
import re
import shutil
import subprocess
import sys

import httpx2

from simulation import voices
from simulation.clients import PASSWORD, serving, wait_until
from tests.helpers.databases import on_sqlite
from tests.helpers.requirements import lacking

REACHING_OUT = re.compile(r"(?:connect|sendto|sendm?msg)\(.*AF_INET|/etc/resolv\.conf|/etc/hosts")


def traced(log):
    """Sees every process's and thread's system calls, and so native code's too."""
    calls = "trace=connect,sendto,sendmsg,sendmmsg,openat"
    return [
        shutil.which("strace") or lacking("strace"),
        "-f",
        "-qq",
        "--seccomp-bpf",
        "-e",
        calls,
        "-I",
        "never",
        "-o",
        log,
        sys.executable,
    ]


def test_the_trace_sees_a_connection_and_a_look_up(tmp_path):
    code = "import socket; socket.socket().connect_ex((socket.gethostbyname('localhost'), 9))"
    subprocess.run([*traced(tmp_path / "trace"), "-c", code], check=True)
    assert {found[:7] for found in REACHING_OUT.findall((tmp_path / "trace").read_text())} >= {"connect", "/etc/ho"}


@on_sqlite
def test_nothing_leaves_during_a_whole_analysis(
    settings, models, teacher_video, short_lecture_video, tmp_path, monkeypatch
):
    speech = voices.save(
        tmp_path / "a.wav", voices.in_a_room(voices.teacher("Light slows down in glass. Why is that?"))[0]
    )
    # The libraries keep quiet in CI and once they have asked, so this is a first run on a user's machine.
    for name in [
        name for name in os.environ if name in ("CI", "TF_BUILD", "JENKINS_URL", "DO_NOT_TRACK") or "TELEMETRY" in name
    ]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path))
    trace = tmp_path / "trace"
    with serving(settings, tmp_path / "log", [*traced(trace), "-m", "lectern"]) as (tracer, address, printed):
        client = httpx2.Client(base_url=address, trust_env=False, timeout=60)
        client.headers["X-CSRF-Token"] = re.search(r'csrf-token" content="(\w+)', client.get("/login").text)[1]
        client.post(re.search(r"/join/\S+", printed)[0], data={"email": "a@example.edu", "password": PASSWORD})
        client.headers["X-CSRF-Token"] = re.search(r'csrf-token" content="(\w+)', client.get("/").text)[1]
        url = client.post("/lectures", content=teacher_video.read_bytes()).json()["url"]
        for other in (short_lecture_video, speech):
            client.post(f"{url}/recordings", content=other.read_bytes())
        wait_until(lambda: client.get(f"{url}/report.pdf").is_success, 300)
        assert {"situation", "teacher", "slide", "transcript", "behavior"} <= client.get(
            f"{url}/exports/analysis.json"
        ).json()["tracks"].keys()
        assert "default-src 'self'" in client.get(url).headers["Content-Security-Policy"]
        subprocess.run(["pkill", "-TERM", "-P", str(tracer.pid)], check=True)
    assert "multilingual-minilm" in trace.read_text()
    assert [line for line in trace.read_text().splitlines() if REACHING_OUT.search(line)] == []
