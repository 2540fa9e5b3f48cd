"""Strokes of the kinds that version 0.2 stored give the timelines that they gave there."""

import hashlib
import json
from dataclasses import replace
from random import Random

from app.timeline.corrections.applying import Correction, corrected
from app.timeline.labels import TRACKS
from app.timeline.model import Placement, Situation, Span
from simulation.talks import talk

EDITED = ["behavior", "speaker", "speaker", "transcript", "transcript", "slide", "camera", "situation", "teacher"]
# Of `digest(seed)` for each seed from 0, as version 0.2 works it out.
RELEASED = "2c87598e b1c5820f 70ca940c eff99199 63532f38 dfdd29ca 8dd154bc 870cd8a1 c979c2cd 71d7cc13"


def machine():
    """Ten minutes on every track, whose first recording began 20 s after another."""
    timeline = talk().timeline

    def every_minute(labels, details):
        return [Span(60_000 * n, 60_000 * (n + 1), labels[n % len(labels)], **details(n)) for n in range(9)]

    kinds = ["looking_ahead", "heads_down", "heads_down"]
    tracks = {
        "slide": every_minute(["slide", "slide", "video"], lambda n: {"text": f"Slide {n}", "picture": f"{n}.jpg"}),
        "camera": every_minute(["on_board", "wide", "on_screen"], lambda n: {"box": (n / 20, 0, 0.5 + n / 20, 0.5)}),
        "situation": every_minute(kinds, lambda n: {"cluster": n % 3, "note_taking": n == 4 or None}),
        "teacher": every_minute(["writing", "out_of_view"], lambda n: {}),
    }
    situations = [Situation(cluster, label, {}, []) for cluster, label in enumerate(kinds)]
    recordings = [Placement(20_000, 580_000, 1.0), Placement(0, 600_000, 1.0)]
    return replace(timeline, tracks=timeline.tracks | tracks, situations=situations, recordings=recordings)


def strokes(seed):
    draw = Random(seed).random  # the one method whose sequence Python promises to keep

    def one_of(choices):
        return choices[int(draw() * len(choices))]

    for number in range(150):
        track = TRACKS[one_of(EDITED)]
        start_ms = one_of(range(-30_000, 590_000, 5000))
        action = one_of(["paint", "paint", "extend", "split"])
        end_ms = start_ms + (0 if action == "split" else one_of([1000, 5000, 20_000, 60_000, 150_000]))
        label = one_of([None, *(label.key for label in track.labels[:4])])
        text = one_of([None, f"Fix {number}"]) if track.key == "transcript" else None
        yield Correction(track.key, start_ms, end_ms, label, text, action)


def digest(seed):
    timeline = corrected(machine(), list(strokes(seed))).to_json()
    del timeline["tracks"]["link"]  # follows the model's weights, which may be fitted again
    del timeline["tracks"]["exchange"]  # which 0.2 did not have
    content = json.dumps([timeline["tracks"], timeline["situations"]], sort_keys=True)
    return hashlib.sha256(content.encode()).hexdigest()[:8]


def test_stored_strokes_give_the_timelines_that_they_gave():
    expected = RELEASED.split()
    assert [digest(seed) for seed in range(len(expected))] == expected
