from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from simulation.footage import classroom, portrait, slide, write_video
from tests.helpers.commands import analyze
from worker.stages.slides.extraction import _read_text

BULLETS = ["Focal length", "Real images", "Thin lens law"]
MIRRORS, PRISMS = (
    slide("Mirrors", "Angles are equal", "Images are virtual"),
    slide("Prisms", "Light is split", "Blue bends most"),
)


def screen(t):
    """Builds, a cursor and pen ink; a fade; a video; and a slide that stays up from one piece into the next."""
    if t < 20:
        picture = slide("Lenses", *BULLETS[: 1 + int(t // 4)])
        cv2.ellipse(
            picture, (170, 130), (130, 28), 0, 0, int(np.interp(t, [13, 16], [0, 360])), (220, 0, 0), 2 * (t > 13)
        )
    elif t < 40:
        picture = cv2.addWeighted(MIRRORS, 1 - (done := np.clip((t - 30) / 2, 0, 1)), PRISMS, done, 0)
    elif t < 52:
        picture = cv2.resize(np.roll(classroom(t), int(40 * t), 1), (640, 360))
    else:
        picture = slide("Summary", *BULLETS)
    x, y = np.random.default_rng(int(t // 3)).integers(50, 300, 2)
    cv2.fillConvexPoly(picture, np.array([(x, y), (x, y + 12), (x + 8, y + 9)]), (0, 0, 0))
    picture[270:350, 560:630] = np.roll(cv2.resize(portrait(1), (70, 80)), int(5 * np.sin(3 * t)), 1)  # a webcam
    return picture


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    return tmp_path_factory.mktemp("out")


@pytest.fixture(scope="module")
def analysis(out):
    return analyze(out, write_video(out / "screen.mp4", screen, 135, rate=4))


def test_a_screen_capture_is_detected(analysis):
    assert (analysis["view"], list(analysis["tracks"])) == ("screen", ["slide", "topic", "behavior"])
    assert [span["label"] for span in analysis["tracks"]["behavior"]] == ["playing_video"]


def test_only_new_slides_and_videos_begin_spans(analysis):
    spans = analysis["tracks"]["slide"]
    assert [span.get("text", span["label"]).split("\n")[0] for span in spans] == [
        "Lenses",
        "Mirrors",
        "Prisms",
        "video",
        "Summary",
    ]
    assert [span["start_ms"] / 1000 for span in spans] == pytest.approx([0, 20, 31, 40, 52], abs=2)


def test_a_slide_has_its_fullest_text_and_a_picture(analysis, out):
    first = analysis["tracks"]["slide"][0]
    assert "Thin lens law" in first["text"]
    assert cv2.imread(str(out / "pictures" / first["picture"])).shape == (360, 640, 3)


def test_a_logo_in_the_top_corner_is_no_title():
    def line(text, left, top, right, bottom):
        return text, np.array([[left, top], [right, top], [right, bottom], [left, bottom]], float)

    lines = [line("University", 450, 8, 620, 44), line("Refraction", 20, 12, 260, 40), line("Light", 20, 90, 99, 110)]
    text = _read_text(np.zeros((360, 640, 3), np.uint8), SimpleNamespace(read=lambda picture: lines))
    assert text.splitlines() == ["Refraction", "University", "Light"]
