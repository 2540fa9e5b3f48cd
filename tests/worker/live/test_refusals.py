"""Wrong addresses, and links that are not a page's own."""

import pytest

from app.settings import Settings
from simulation.streaming import free_port
from tests.helpers.broadcasts import (
    broadcasting,
    client_of,
)
from tests.helpers.commands import run
from worker.live import pages
from worker.live.addresses import Address


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (
            "rtsp://admin:s3cret@127.0.0.1:{port}/one?password=s3cret",
            "No picture from rtsp://127.0.0.1:{port}: Connection refused",
        ),
        ("rtsp://admin:s3cret/x@127.0.0.1:{port}/one", "no valid host and port"),
        ("admin:s3cret@127.0.0.1/one", "SOURCE is no file"),
        ("http://admin:s3cret@127.0.0.1:{port}/one", "SOURCE must begin with one of rtsp://"),
        ("udp://127.0.0.1", "needs a port"),
        ("missing.mp4", "missing.mp4 is no file"),
        ("{playlist}", "No picture from"),
        ("/dev/null", "No picture from /dev/null"),
        ("{film} --to ftp://127.0.0.1:{port}/s3cret", "--to must begin with one of rtmp://"),
        ("{film} --to rtmp:///s3cret", "--to names no host"),
        ("{film} --ptz visca://127.0.0.1:{port}", "needs both --ptz and --ptz-source"),
        ("{film} --server http://127.0.0.1:{port}", "needs a token"),
    ],
)
def test_a_wrong_address_gives_one_clear_line_without_its_password(arguments, cause, film, tmp_path, models):
    playlist = tmp_path / "list.ffconcat"
    playlist.write_text("ffconcat version 1.0\nfile rehearsal.mp4\n")
    (tmp_path / "rehearsal.mp4").symlink_to(film)
    places = {"port": free_port(), "film": film, "playlist": playlist}
    result = run(Settings(), "live", *arguments.format(**places).split(), "--out", tmp_path / "out")
    [line] = result.stderr.strip().splitlines()
    assert result.exit_code == 2 and cause.format(**places) in line and "s3cret" not in result.output
    assert not (tmp_path / "out").exists()


def test_an_address_that_hides_its_host_in_a_password_is_not_shown():
    assert str(Address.parse("rtsp://admin:123/4@127.0.0.1/one", "SOURCE", ["rtsp"])) == "rtsp://…"


def test_each_link_opens_only_its_own_page(film, tmp_path):
    with broadcasting(film, tmp_path) as broadcast:
        viewer, operator = client_of(broadcast, "watch"), client_of(broadcast, "operate")
        keys = {"watch": broadcast.entry.operator_key, "operate": broadcast.entry.watch_key}
        for role, router in (("watch", pages.watch), ("operate", pages.operate)):
            for route in router.routes:
                for key in (keys[role], "鍵"):
                    [method] = route.methods
                    assert viewer.request(method, f"http://room/{role}/{key}{route.path}").status_code == 404
        page = viewer.get(f"http://room/watch/{broadcast.entry.watch_key}", headers={"Accept-Language": "zh-CN"})
        assert "课堂直播" in page.text and broadcast.entry.operator_key not in page.text
        assert page.headers["Referrer-Policy"] == "no-referrer"
        for box in ([0.5, 0.5, 0.4, 0.9], [0, 0, 2, 1], "all"):
            assert operator.post("blanks", json={"box": box}).status_code == 422
        assert not broadcast.controls.blanks
        busy = run(Settings(), "live", film, "--out", tmp_path)
        assert busy.exit_code == 2 and "Another broadcast is using" in busy.stderr
