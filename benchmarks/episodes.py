"""Episodes and topics in the captions of real lectures, against model-labelled rows."""

import argparse
import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from app.captions import Cue
from app.timeline.labels import BY_TEACHER, EPISODE, TOPIC
from app.timeline.lecture_time import UNCOUNTED
from app.timeline.model import Span, Timeline
from app.timeline.spans import clipped, with_label
from benchmarks.dialogue import caption_timeline, read_cues
from benchmarks.figures import Figures, show
from worker.stages.episodes import find_episodes
from worker.stages.topics.outline import find_topics

LABELS = json.loads(Path(__file__).with_name("episode_labels.json").read_text())["lectures"]
STUDIED = ("-1", "-2")
NEAR_MS = 60_000  # between a topic's start as found and as labelled


def analysed(cues: Sequence[Cue]) -> Timeline:
    timeline = caption_timeline(cues)
    timeline = replace(timeline, tracks=timeline.tracks | {EPISODE.key: find_episodes(timeline)})
    return replace(timeline, tracks=timeline.tracks | {TOPIC.key: find_topics(timeline)})


def score_episodes(folder: Path, hears_students: bool) -> dict[str, Figures]:
    """An episode is right if most of it has that label, and found if a right one overlaps it."""
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for name, labelled in LABELS.items():
        cues = read_cues(folder / f"{name}.tsv")
        heard = [cue for cue in cues if hears_students or cue.speaker == BY_TEACHER.key]
        episodes = analysed(heard).tracks[EPISODE.key]
        for label in EPISODE.labels:
            rows = labelled["episodes"].get(label.key, [])
            truth = [Span(cues[first - 1].start_ms, cues[last].start_ms, label.key) for first, last in rows]
            stated = with_label(episodes, label.key)
            right = [span for span in stated if 2 * _shared_ms(span, truth) > span.length_ms]
            counts[label.term].update(
                stated=len(stated),
                right=len(right),
                labelled=len(truth),
                found=sum(_shared_ms(span, right) > 0 for span in truth),
                stated_ms=sum(span.length_ms for span in stated),
                labelled_ms=sum(span.length_ms for span in truth),
                shared_ms=sum(_shared_ms(span, truth) for span in stated),
            )
    return {name: _episode_figures(count) for name, count in counts.items() if count["stated"] or count["labelled"]}


def _shared_ms(span: Span, others: Sequence[Span]) -> int:
    return sum(part.length_ms for part in clipped(others, span.start_ms, span.end_ms))


def _episode_figures(count: Counter[str]) -> Figures:
    return {
        "right": f"{count['right']} of {count['stated']}",
        "found": f"{count['found']} of {count['labelled']}",
        "precision by time": count["shared_ms"] / max(1, count["stated_ms"]),
        "recall by time": count["shared_ms"] / max(1, count["labelled_ms"]),
    }


def score_topics(folder: Path) -> dict[str, Figures]:
    """Beside as many cuts at even intervals."""
    distances_ms: defaultdict[str, list[np.ndarray]] = defaultdict(list)  # of each lecture: (cuts, labelled starts)
    for name, labelled in LABELS.items():
        cues = read_cues(folder / f"{name}.tsv")
        truth_ms = [cues[row - 1].start_ms for row in labelled["topic_starts"]]
        cuts_ms = [topic.start_ms for topic in analysed(cues).tracks[TOPIC.key][1:]]
        even_ms = np.linspace(0, cues[-1].end_ms, len(cuts_ms) + 2)[1:-1]
        for method, times_ms in (("Lectern", cuts_ms), ("Even cuts", even_ms)):
            distances_ms[method].append(np.abs(np.subtract.outer(times_ms, truth_ms)))
    return {
        method: {
            figure: float(np.concatenate([(each <= NEAR_MS).any(axis) for each in lectures]).mean())
            for figure, axis in (("precision", 1), ("recall", 0))
        }
        for method, lectures in distances_ms.items()
    }


def count_output(paths: Sequence[Path]) -> Figures:
    """What needs no labels."""
    timelines = [analysed(read_cues(path)) for path in paths]
    topics = [topic for timeline in timelines for topic in timeline.tracks[TOPIC.key]]
    episodes = [episode for timeline in timelines for episode in timeline.tracks[EPISODE.key]]
    return {
        "lectures": len(paths),
        "with topics": sum(bool(timeline.tracks[TOPIC.key]) for timeline in timelines),
        "topics": len(topics),
        "titled": float(np.mean([topic.text is not None for topic in topics])),
        "median minutes": float(np.median([topic.length_ms for topic in topics]) / 60_000),
        "episodes": len(episodes),
        "uncounted seconds": sum(span.length_ms for span in episodes if span.label in UNCOUNTED) // 1000,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--studied-only", action="store_true", help="leave the held-out lectures unseen")
    arguments = parser.parse_args()
    folder = arguments.data / "dialogue"
    show("Episodes, students heard", score_episodes(folder, hears_students=True))
    show("Episodes, students unheard", score_episodes(folder, hears_students=False))
    show("Starts of topics, within a minute", score_topics(folder))
    paths = sorted(folder.glob("*.tsv"))
    sets = {"Studied": [path for path in paths if path.stem.endswith(STUDIED)]}
    if not arguments.studied_only:
        sets["Held out"] = [path for path in paths if path not in sets["Studied"]]
    show("All lectures", {name: count_output(own) for name, own in sets.items()})


if __name__ == "__main__":
    main()
