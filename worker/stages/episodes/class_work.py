"""Exercises and polls: the teacher hands the floor to the class, and the class has it."""

from collections.abc import Iterator

import numpy as np

from app.timeline.labels import EXERCISE, POLL
from app.timeline.model import Span
from app.timeline.sentences import QUESTION, ending
from app.timeline.spans import touching
from worker.stages.episodes import cues
from worker.stages.episodes.evidence import chains, episode
from worker.stages.episodes.scene import Scene, reach_ms, seconds, stretches, time_ms

# What a second adds to the case that the class is still at work. A teacher who goes round talks for much of it.
WORKING_GAIN, STUDENT_GAIN, LECTURING_GAIN = 1.0, 0.7, -0.25
PATIENCE = 20  # which is 80 seconds of unbroken lecturing
SETTING_MS = 75_000  # for the teacher to finish stating a task
SHORTEST_WORK_MS = 20_000
LONGEST_WAIT_MS = 12_000  # for an answer; an exercise has a longer lull
LONGEST_ROUND_MS = 10 * 60_000  # within which a call to come together is taken to end this exercise
BUZZ_MS = 30_000  # of many voices or groups, which make an exercise of a plain question
QUESTION_LEAD_MS = 15_000
VOTING_MS = 8000  # of lull, which shows that a poll was held and not only mentioned
POLL_GAP_MS = 45_000  # between the words and lulls of one poll
HANDS_GAP_MS = 30_000  # between the options of a show of hands
HANDS_UP_MS = 5000  # after the last option, for the hands to go up


def find_polls(scene: Scene) -> Iterator[Span]:
    openings = cues.POLL_OPENED.among(scene.sentences)
    countdowns = cues.COUNTDOWN.among(scene.sentences) if openings else []
    lulls = [lull for lull in stretches(scene.lull) if lull.length_ms >= VOTING_MS]
    for words in chains(sorted({*openings, *countdowns}, key=lambda span: span.start_ms), POLL_GAP_MS):
        first, last = words[0], words[-1]
        is_counted_down = cues.COUNTDOWN.holds(first)
        from_ms = first.start_ms - (QUESTION_LEAD_MS if is_counted_down else 0)
        until_ms = last.end_ms + (QUESTION_LEAD_MS if cues.COUNTDOWN.holds(last) else POLL_GAP_MS)
        if votes := lulls[touching(lulls, from_ms, until_ms)]:
            asked = scene.said(votes[0].start_ms - QUESTION_LEAD_MS, votes[0].start_ms)
            start_ms = min(span.start_ms for span in (first, votes[0], *asked[-1:]))
            yield episode(scene, POLL, start_ms, max(last.end_ms, votes[-1].end_ms), first)
    yield from _shows_of_hands(scene)


def _shows_of_hands(scene: Scene) -> Iterator[Span]:
    """Several options, or one at which the hands are seen."""
    for options in chains(cues.HANDS_ASKED.among(scene.sentences), HANDS_GAP_MS):
        further = cues.NEXT_OPTION.among(scene.said(options[-1].end_ms, options[-1].end_ms + HANDS_GAP_MS))
        start_ms, end_ms = options[0].start_ms, [*options, *further][-1].end_ms
        if time_ms(scene.hands_up, start_ms, end_ms + HANDS_UP_MS):
            yield episode(scene, POLL, start_ms, end_ms + HANDS_UP_MS, options[0])
        elif len(options) > 1:
            yield episode(scene, POLL, start_ms, end_ms, options[0])


def find_exercises(scene: Scene) -> Iterator[Span]:
    buzzing = scene.many_voices | scene.in_groups
    working = scene.idle | buzzing
    gains = np.select([working, scene.student_speaks], [WORKING_GAIN, STUDENT_GAIN], LECTURING_GAIN)
    done_ms = 0
    for spell in stretches(working):
        task = None if spell.start_ms < done_ms else _task_before(scene, spell, done_ms, buzzing)
        if task is None:
            continue
        end_ms = _work_end_ms(scene, spell, gains)
        lengths_ms = [each.length_ms for each in stretches(working[seconds(spell.start_ms, end_ms)])]
        if sum(lengths_ms) >= SHORTEST_WORK_MS and max(lengths_ms) >= LONGEST_WAIT_MS:
            done_ms = end_ms
            yield episode(scene, EXERCISE, task.start_ms, end_ms, task)


def _task_before(scene: Scene, spell: Span, from_ms: int, buzzing: np.ndarray) -> Span | None:
    """The sentence that set the class to work."""
    if tasks := cues.TASK_SET.among(scene.said(max(from_ms, spell.start_ms - SETTING_MS), spell.start_ms + 1)):
        return tasks[0]
    last_words = scene.said(spell.start_ms - QUESTION_LEAD_MS, spell.start_ms)
    questions = [sentence for sentence in last_words if ending(sentence.text or "") == QUESTION]
    is_buzzing = time_ms(buzzing & ~scene.lecturing, spell.start_ms, spell.end_ms) >= BUZZ_MS
    is_followed = bool(scene.said(spell.end_ms, spell.end_ms + SETTING_MS))
    is_break = bool(cues.BREAK_CALLED.among(scene.said(spell.start_ms - SETTING_MS, spell.start_ms)))
    return questions[-1] if questions and is_buzzing and is_followed and not is_break else None


def _work_end_ms(scene: Scene, spell: Span, gains: np.ndarray) -> int:
    """Where the teacher calls the class together, or else where the signs of work end."""
    end_ms = reach_ms(gains, spell.start_ms, PATIENCE)
    latest_ms = max(end_ms + SETTING_MS, spell.start_ms + LONGEST_ROUND_MS)
    calls = cues.RECONVENING.among(scene.said(spell.start_ms + LONGEST_WAIT_MS, latest_ms))
    is_in_reach = calls and gains[seconds(spell.start_ms, calls[0].start_ms)].sum() > 0
    return calls[0].start_ms if is_in_reach else end_ms
