"""Demonstrations and course arrangements. One mention is neither: the talk must stay with them."""

from collections.abc import Iterator

from app.timeline.labels import ARRANGEMENTS, SHOWING
from app.timeline.model import Span
from worker.stages.episodes import cues
from worker.stages.episodes.evidence import chains, episode
from worker.stages.episodes.scene import Scene, stretches

WORDLESS_MS = range(8000, 60_000)  # while something runs; a longer lull is the class at work
WATCHING_GAP_MS = 50_000  # between signs that the class is still being shown something
MIN_SIGNS = 3  # after the announcement
SHORTEST_SHOWING_MS = 30_000
MATTER_GAP_MS = 30_000  # between sentences about the course
MIN_MATTERS, MIN_DETAILS = 3, 2  # sentences that name an exam or the like, and those of them that say when or how


def find_demonstrations(scene: Scene) -> Iterator[Span]:
    announcements = set(cues.SHOWING_BEGUN.among(scene.sentences))
    commentary = cues.WATCHING.among([*scene.sentences, *scene.others])
    wordless = [each for each in stretches(scene.screen_moves | scene.idle) if each.length_ms in WORDLESS_MS]
    signs = sorted({*announcements, *commentary, *wordless}, key=lambda span: (span.start_ms, span.end_ms))
    for chain in chains(signs, WATCHING_GAP_MS):
        first = next((index for index, sign in enumerate(chain) if sign in announcements), len(chain))
        if len(chain) - first <= MIN_SIGNS:
            continue
        start_ms, end_ms = chain[first].start_ms, max(sign.end_ms for sign in chain)
        if end_ms - start_ms >= SHORTEST_SHOWING_MS:
            yield episode(scene, SHOWING, start_ms, end_ms, chain[first])


def find_arrangements(scene: Scene) -> Iterator[Span]:
    for matters in chains(cues.COURSE_MATTER.among(scene.sentences), MATTER_GAP_MS):
        details = cues.LOGISTICS.among(matters)
        if len(matters) >= MIN_MATTERS and len(details) >= MIN_DETAILS:
            yield episode(scene, ARRANGEMENTS, matters[0].start_ms, matters[-1].end_ms, details[0])
