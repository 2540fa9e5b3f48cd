"""Finds words and phrases in the speech, slides, topics and notes of lectures."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from sqlalchemy import ColumnElement, Row, and_, or_, select
from sqlalchemy.orm import Session

from app.search.excerpts import Piece, excerpt
from app.search.matching import find_matches
from app.search.query import Term, read_query
from app.store.results import FIRST_MS
from app.store.tables import Analysis, Lecture, State, StoredNote
from app.timeline.clocks import FirstRecordingClock, FirstRecordingMs, LectureMs, RecordingClock
from app.wording import folded

MAX_LECTURES = 30
RUNS_ON_WITHIN_MS = 45_000  # from one sentence's start to the next: longer than a sentence, shorter than a break
SPEECH, NOTE = "Speech", "Note"  # kinds of passage. The others are "Slide" and "Topic"
FoundNote = tuple[FirstRecordingMs, str]  # its start and its text
StoredPassage = tuple[LectureMs, str, str]  # the fields of a `Passage`


class Passage(NamedTuple):
    time_ms: LectureMs
    kind: str
    text: str


@dataclass(frozen=True)
class Hit:
    passage: Passage
    first_ms: LectureMs  # when the lecture's first recording began, which a link to the hit needs
    terms: Sequence[Term]

    @property
    def pieces(self) -> list[Piece]:
        """Worked out only for the hits that are shown."""
        return excerpt(self.passage.text, self.terms)


def search(db: Session, among: ColumnElement[bool], query: str) -> list[tuple[Lecture, list[Hit]]]:
    """The passages that hold every term of the query, in the latest lectures that have any."""
    if not (terms := read_query(query)):
        return []
    notes = _matching_notes(db, among, terms)
    may_match = or_(and_(*map(_may_hold, terms)), Lecture.id.in_(notes))
    found = []
    for lecture, words, passages, first_ms in _latest_first(db, among, may_match):
        clock: FirstRecordingClock = RecordingClock(first_ms)
        matches = _matching_passages(words, passages, terms)
        matches += [Passage(clock.to_page(start_ms), NOTE, text) for start_ms, text in notes[lecture.id]]
        if matches:
            found.append((lecture, [Hit(passage, first_ms, terms) for passage in sorted(matches)]))
        if len(found) == MAX_LECTURES:
            break
    return found


def _latest_first(db: Session, among: ColumnElement[bool], may_match: ColumnElement[bool]) -> Iterator[Row]:
    """Analysed lectures with their words, passages and `first_ms`. A batch at a time: a common word needs only one."""
    order = (Lecture.date.desc(), Lecture.created_at.desc())
    lecture_ids = db.scalars(select(Lecture.id).where(among).order_by(*order)).all()
    texts = select(Lecture, Analysis.words, Analysis.passages, FIRST_MS).join(Analysis).filter_by(state=State.DONE)
    for start in range(0, len(lecture_ids), MAX_LECTURES):
        is_in_batch = Lecture.id.in_(lecture_ids[start : start + MAX_LECTURES])
        yield from db.execute(texts.where(is_in_batch, may_match).order_by(*order)).all()


def _may_hold(term: Term) -> ColumnElement[bool]:
    escaped = (word.replace("/", "//").replace("%", "/%").replace("_", "/_") for word in term.words)
    return Analysis.words.like(f"%{'%'.join(escaped)}%", escape="/")


def _matching_notes(
    db: Session, among: ColumnElement[bool], terms: Sequence[Term]
) -> defaultdict[str, list[FoundNote]]:
    """By their lecture's id."""
    query = select(StoredNote.lecture_id, StoredNote.start_ms, StoredNote.text).join(Lecture).where(among)
    notes = defaultdict(list)
    for lecture_id, start_ms, text in db.execute(query):
        folded_text = folded(text)
        if all(term.pattern.search(folded_text) for term in terms):
            notes[lecture_id].append((start_ms, text))
    return notes


def _matching_passages(words: str | None, passages: Sequence[StoredPassage], terms: Sequence[Term]) -> list[Passage]:
    """Sentences that match together are joined into one."""
    if not (words and all(term.pattern.search(words) for term in terms)):
        return []
    times_ms, kinds, texts = zip(*passages, strict=True)
    runs_on = [
        kind == next_kind == SPEECH and next_ms - time_ms <= RUNS_ON_WITHIN_MS
        for (time_ms, kind, _), (next_ms, next_kind, _) in pairwise(passages)
    ]
    return [
        Passage(times_ms[lines.start], kinds[lines.start], " ".join(texts[lines.start : lines.stop]))
        for lines in find_matches(words.split("\n"), [*runs_on, False], terms)
    ]
