"""Lectures side by side, the earliest first. Only figures that were measured alike share a table."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from app.findings.charts import share_strip
from app.findings.digest import Digest
from app.reports.blocks import Block, Cell, Legend, Section, Table, Text, heads
from app.timeline.label_types import Track
from app.timeline.labels import EPISODE, LINK, SITUATION, SPEAKER
from app.translation import N_, _
from app.wording import length, listed, percent, seconds, sentences

HEADINGS = {
    EPISODE: N_("Exercises, polls and demonstrations"),
    LINK: N_("Lesson phases"),
    SPEAKER: N_("Who spoke"),
    SITUATION: N_("Class situations"),
}
SPOKEN_IN = {"ja": N_("Taught in Japanese."), "zh": N_("Taught in Chinese.")}  # each is coded with its own cues
SOURCES = {  # by whether there are captions, and whether the sound is poor
    (False, False): N_("From clear sound."),
    (False, True): N_("From poor sound."),
    (True, False): N_("From captions."),
    (True, True): N_("From captions and poor sound."),
}
EARLIER_VERSION = N_("Analysed by an earlier version of Lectern.")
APART = N_("These lectures were not all measured alike. Compare within a table, and not from one to the next.")
NAMED_SHARES = 3
HOUR_MS = 3_600_000


@dataclass(frozen=True)
class Compared:
    name: Cell
    digest: Digest


def compare(lectures: Sequence[Compared]) -> list[Section]:
    """A section on the lectures' questions, and one for each track that any of them has."""
    sections = [Section(_("Questions"), _question_tables(lectures))]
    sections += [Section(_(heading), _share_tables(track, lectures)) for track, heading in HEADINGS.items()]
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
    # Nearly every table was measured in the same way, which need be said only once.
    blocks = [block for index, block in enumerate(blocks) if not isinstance(block, Text) or block not in blocks[:index]]
    rule = _("An earlier lecture is shown only where it was measured as this one was.")
    return [Text(sentences([rule, "" if blocks else _("None was.")]), is_small=True), *blocks]


def _talk_method(digest: Digest) -> str:
    """How a lecture's talk was measured, in words. Lectures with the same words are alike."""
    conditions = digest.conditions
    if conditions is None:
        return _(EARLIER_VERSION)
    are_heard = conditions.are_students_heard
    method = (
        _(SOURCES[conditions.has_captions, conditions.is_sound_poor]),
        _(SPOKEN_IN.get(conditions.language or "", "")),
        _("Students are heard.") if are_heard else _("Answers are inferred, as students are not heard."),
        "" if conditions.is_coded_as_now else _("Coded by an earlier version of Lectern."),
    )
    return sentences(method)


def _question_method(digest: Digest) -> str | None:
    """None where there are no counts. Those that version 0.2 stored did not come from the exchange track."""
    return _talk_method(digest) if digest.conditions and digest.questions is not None else None


def _share_method(track: Track, digest: Digest) -> str | None:
    if track.key not in digest.shares:
        return None
    if track is SITUATION:
        return _("Shares of the time in which the class is visible.") if digest.conditions else _(EARLIER_VERSION)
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
        yield Text(_(APART), is_small=True)
    for how, alike in groups.items():
        yield from (Text(how or "", is_small=True), draw(alike))
    if groups and unassessed:
        names = listed(lecture.name.text for lecture in unassessed)
        yield Text(_("Not assessed: {names}.", names=names), is_small=True)


def _question_tables(lectures: Sequence[Compared]) -> list[Block]:
    def draw(alike: list[Compared]) -> Table:
        head = heads(
            _("Lecture"),
            _("Length"),
            _("To the class"),
            _("Each hour"),
            _("Answered"),
            _("Typical wait"),
            _("From students"),
        )
        return Table(
            head, [[lecture.name, *_questions(lecture.digest)] for lecture in alike], widths=[8, 5, 5, 4, 4, 6, 5]
        )

    return list(_tables(lectures, _question_method, draw))


def _share_tables(track: Track, lectures: Sequence[Compared]) -> list[Block]:
    def draw(alike: list[Compared]) -> Table:
        rows = [[lecture.name, _shares(track, lecture.digest)] for lecture in alike]
        return Table(heads(_("Lecture"), _(HEADINGS[track])), rows, widths=[2, 5])

    keys = {key for lecture in lectures for key in lecture.digest.shares.get(track.key, {})}
    legend = Legend([label for label in track.labels if label.key in keys])
    return [*_tables(lectures, partial(_share_method, track), draw), legend] if keys else []


def _shares(track: Track, digest: Digest) -> Cell:
    if not (shares := digest.shares[track.key]):
        return Cell(note=_("the class was not visible") if track is SITUATION else _("none found"))
    largest = sorted(shares, key=lambda key: -shares[key])[:NAMED_SHARES]
    return Cell(
        note=" · ".join(f"{track[key].name} {percent(shares[key])}" for key in largest),
        strip=share_strip(track, shares),
    )


def _questions(digest: Digest) -> list[Cell]:
    hourly = round((digest.questions or 0) * HOUR_MS / digest.duration_ms)
    wait = None if digest.wait_ms is None else seconds(digest.wait_ms)
    figures = (length(digest.duration_ms), digest.questions, hourly, digest.answered, wait, digest.student_questions)
    return [Cell(note=_("unknown")) if figure is None else Cell(str(figure)) for figure in figures]
