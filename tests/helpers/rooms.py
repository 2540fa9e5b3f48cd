"""A lecture whose class is known moment by moment, with three scenes that are misread alike."""

import hashlib

from app.timeline.model import Grouping, Placement, Result, RoomDescription, Situation, Span, Timeline

# Percent ahead, down, away and with a hand up, and the sign of group work.
AHEAD, AT_LAPTOPS, RESTLESS = [100, 0, 0, 0, 0], [42, 48, 10, 0, 0], [35, 10, 35, 20, 0]
SCENES = [AHEAD, AT_LAPTOPS, AHEAD, RESTLESS, AHEAD, AT_LAPTOPS, AHEAD, AT_LAPTOPS]  # a minute each
FOUND = ["looking_ahead", "mixed"] * 4
STEP_MS, SCENE_MS = 2000, 60_000


def place(name):
    return hashlib.sha512(name.encode()).hexdigest()


def class_in(room="Hall", version="1", scenes=SCENES, start_ms=0):
    """`start_ms` is when the recording of the class begins."""
    labels = ["looking_ahead", "mixed"]
    spans = [
        Span(
            start_ms + index * SCENE_MS, start_ms + (index + 1) * SCENE_MS, labels[scene != AHEAD], int(scene != AHEAD)
        )
        for index, scene in enumerate(scenes)
    ]
    moments = [scene for scene in scenes for _ in range(SCENE_MS // STEP_MS)]
    situations = [Situation(cluster, label, {}, []) for cluster, label in enumerate(labels)]
    placed = Placement(
        start_ms, len(scenes) * SCENE_MS, 16 / 9, "students", None, ["situation"], ["situations", "room"]
    )
    timeline = Timeline(
        "students",
        spans[-1].end_ms,
        tracks={"situation": spans},
        situations=situations,
        recordings=[placed],
        room=RoomDescription(version, STEP_MS, moments, [place(room)], [0] * len(moments)),
    )
    return Result(timeline, [Grouping(spans, situations)])
