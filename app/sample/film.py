"""The sample's film and pictures: a drawn classroom, with the words as subtitles. There is no sound."""

import json
import subprocess
import sys
import tempfile
import threading
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from app.sample.lesson import PARTS
from app.sample.scenes import BOARD, BOARD_LINES, SCREEN, Scene, stage_lesson
from app.sample.timeline import picture_name
from app.timeline import previews
from app.timeline.labels import BY_GROUP, BY_STUDENT
from app.timeline.model import WHOLE_PICTURE, Box
from app.translation import Language, _, in_language

FILM = "film.mp4"
TIMEOUT_SECONDS = 300  # it takes a few
_one_at_a_time = threading.Lock()  # a whole workshop may ask in the same moment


def film_files(language: Language) -> dict[str, bytes]:
    """By name: the film, its cover, its sheets of previews, and the pictures of the slides and the board."""
    with _one_at_a_time:
        return _made_once(language)


@cache
def _made_once(language: Language) -> dict[str, bytes]:
    with in_language(language):
        scenes = stage_lesson()
        content = {
            "language": language,
            "mark": _("Simulated · no sound"),
            "screen": SCREEN,
            "board": BOARD,
            "board_lines": BOARD_LINES,
            "scenes": [_to_draw(scene) | {"stills": _stills(scene, scenes)} for scene in scenes],
        }
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-P", "-m", "app.sample.filming", str(Path(folder, FILM))]
        subprocess.run(command, input=json.dumps(content).encode(), check=True, timeout=TIMEOUT_SECONDS)
        return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def _to_draw(scene: Scene) -> dict[str, Any]:
    students = zip(scene.skeletons, scene.postures, strict=True)
    return {
        "length_ms": scene.end_ms - scene.start_ms,
        "slide": {"title": _(scene.part.title), "point": _(scene.part.point), "number": PARTS.index(scene.part)},
        "written": scene.board,
        "action": scene.line.action.key,
        "students": [vars(skeleton) | {"posture": posture} for skeleton, posture in students],
        "subtitle": _subtitle(scene),
    }


def _subtitle(scene: Scene) -> str:
    if scene.line.speaker is BY_STUDENT:
        return _("Student: {words}", words=_(scene.line.words))
    return _("(Students talk in pairs.)") if scene.line.speaker is BY_GROUP else _(scene.line.words)


def _stills(scene: Scene, scenes: Sequence[Scene]) -> dict[str, Box]:
    """The parts of this scene's picture to keep, by their files' names."""
    stills = {}
    if scene.line is scene.part.lines[0]:
        stills[picture_name("slide", PARTS.index(scene.part))] = SCREEN
    if scene is scenes[-1]:
        stills[picture_name("board", 0)] = BOARD
        stills[previews.COVER] = WHOLE_PICTURE
    return stills
