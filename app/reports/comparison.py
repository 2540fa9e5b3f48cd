"""Lectures side by side, the earliest first. Only figures that were measured alike share a table."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from app.findings.charts import share_strip
from app.findings.digest import Digest
from app.reports.blocks import Block, Cell, Legend, Section, Table, Text, heads
from app.timeline.labels import EPISODE, LINK, SITUATION, SPEAKER, Track
from app.wording import length, listed, percent, seconds

HEADINGS = {
    EPISODE: "Exercises, polls and demonstrations",
    LINK: "Teaching links",
    SPEAKER: "Who spoke",
    SITUATION: "Class situations",
}
LANGUAGE_NAMES = {"ja": "in Japanese", "zh": "in Chinese"}  # each is coded with its own cues
EARLIER_VERSION = "Analysed by an earlier version of Lectern"
APART = "These lectures were not all measured alike. Compare within a table, and not from one to the next."
NAMED_SHARES = 3
HOUR_MS = 3_600_000


@dataclass(frozen=True)
class Compared:
    name: Cell
    digest: Digest


def compare(lectures: Sequence[Compared]) -> list[Section]:
    """A section on the lectures' questions, and one for each track that any of them has."""
    sections = [Section("Questions", _question_tables(lectures))]
    sections += [Section(heading, _share_tables(track, lectures)) for track, heading in HEADINGS.items()]
    return [section for section in sections if section.blocks]


def beside_earlier(this: Compared, earlier: Sequence[Compared]) -> list[Block]:
    """For each figure, this lecture and those of the earlier ones that were measured as it was."""

    def alike(method: Callable[[Digest], str | None]) -> list[Compared]:
        own = method(this.digest)
        others = [lecture for lecture in earlier if own and method(lecture.digest) == own]
        return [*others, this] if others else []

    blocks = _question_tables(alike(_question_method))
    for track in HEADINGS:
        blocks += _share_tables(track, alike(partial(_share_method, track)))
    rule = "An earlier lecture is shown only where it was measured as this one was. "
    return [Text(rule + ("" if blocks else "None was."), is_small=True), *blocks]


def _talk_method(digest: Digest) -> str:
    """How a lecture's talk was measured, in words. Lectures with the same words are alike."""
    conditions = digest.conditions
    if conditions is None:
        return EARLIER_VERSION
    sound = "poor sound" if conditions.is_sound_poor else "clear sound"
    source = f"From {sound}"
    if conditions.has_captions:
        source = f"From captions and {sound}" if conditions.is_sound_poor else "From captions"
    students = (
        "with students heard" if conditions.are_students_heard else "with answers inferred, as students are not heard"
    )
    version = None if conditions.is_coded_as_now else "coded by an earlier version of Lectern"
    return ", ".join(filter(None, (source, LANGUAGE_NAMES.get(conditions.language or ""), students, version)))


def _question_method(digest: Digest) -> str | None:
    """None where there are no counts. Those that version 0.2 stored did not come from the exchange track."""
    return _talk_method(digest) if digest.conditions and digest.questions is not None else None


def _share_method(track: Track, digest: Digest) -> str | None:
    if track.key not in digest.shares:
        return None
    if track is SITUATION:
        return "Shares of the time in which the class is visible" if digest.conditions else EARLIER_VERSION
    return _talk_method(digest)


def _tables(
    lectures: Sequence[Compared], method: Callable[[Digest], str | None], draw: Callable[[list[Compared]], Table]
) -> Iterator[Block]:
    """A table for each way of measuring, in the order of their first lectures. Nothing if none was assessed."""
    groups: dict[str | None, list[Compared]] = {}
    for lecture in lectures:
        groups.setdefault(method(lecture.digest), []).append(lecture)
    unassessed = groups.pop(None, [])
    if len(groups) > 1:
        yield Text(APART, is_small=True)
    for how, alike in groups.items():
        yield from (Text(f"{how}:"), draw(alike))
    if groups and unassessed:
        yield Text(f"Not assessed: {listed([lecture.name.text for lecture in unassessed])}.", is_small=True)


def _question_tables(lectures: Sequence[Compared]) -> list[Block]:
    def draw(alike: list[Compared]) -> Table:
        head = heads("Lecture", "Length", "To the class", "Each hour", "Answered", "Typical wait", "From students")
        return Table(
            head, [[lecture.name, *_questions(lecture.digest)] for lecture in alike], widths=[8, 4, 4, 4, 4, 4, 5]
        )

    return list(_tables(lectures, _question_method, draw))


def _share_tables(track: Track, lectures: Sequence[Compared]) -> list[Block]:
    def draw(alike: list[Compared]) -> Table:
        rows = [[lecture.name, _shares(track, lecture.digest)] for lecture in alike]
        return Table(heads("Lecture", HEADINGS[track]), rows, widths=[2, 5])

    keys = {key for lecture in lectures for key in lecture.digest.shares.get(track.key, {})}
    legend = Legend([label for label in track.labels if label.key in keys])
    return [*_tables(lectures, partial(_share_method, track), draw), legend] if keys else []


def _shares(track: Track, digest: Digest) -> Cell:
    if not (shares := digest.shares[track.key]):
        return Cell(note="the class was not visible" if track is SITUATION else "none found")
    largest = sorted(shares, key=lambda key: -shares[key])[:NAMED_SHARES]
    return Cell(
        note=" · ".join(f"{track[key].name} {percent(shares[key])}" for key in largest),
        strip=share_strip(track, shares),
    )


def _questions(digest: Digest) -> list[Cell]:
    hourly = round((digest.questions or 0) * HOUR_MS / digest.duration_ms)
    wait = None if digest.wait_ms is None else seconds(digest.wait_ms)
    figures = (length(digest.duration_ms), digest.questions, hourly, digest.answered, wait, digest.student_questions)
    return [Cell(note="unknown") if figure is None else Cell(str(figure)) for figure in figures]
