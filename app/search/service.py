"""Finds words and phrases in the speech, slides, topics and notes of lectures."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from sqlalchemy import ColumnElement, or_, select
from sqlalchemy.orm import Session, selectinload

from app.search.excerpts import Piece, excerpt
from app.search.matching import find_matches
from app.search.query import Term, read_query
from app.store.results import load_summary
from app.store.tables import Analysis, Lecture, State, StoredNote
from app.timeline.clocks import FirstRecordingMs, LectureMs
from app.wording import folded

MAX_LECTURES = 30
RUNS_ON_WITHIN_MS = 45_000  # from one sentence's start to the next: longer than a sentence, shorter than a break
SPEECH, NOTE = "Speech", "Note"  # kinds of passage. The others are "Slide" and "Topic"
FoundNote = tuple[FirstRecordingMs, str]  # its start and its text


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
    has_words = select(Analysis.lecture_id).join(Lecture).where(among, Analysis.state == State.DONE)
    has_words = has_words.where(*(_may_hold(term) for term in terms))
    candidates = (
        select(Lecture)
        .where(or_(Lecture.id.in_(has_words), Lecture.id.in_(notes)))
        .options(selectinload(Lecture.analyses))
    )
    found = []
    for lecture in db.scalars(candidates.order_by(Lecture.date.desc(), Lecture.created_at.desc())):
        if (analysis := lecture.shown) is None:
            continue
        if hits := _hits(analysis, notes[lecture.id], terms):
            found.append((lecture, hits))
        db.expire(analysis, ["passages", "words"])  # or a search of many lectures would hold all their words
        if len(found) == MAX_LECTURES:
            break
    return found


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


def _hits(analysis: Analysis, notes: Sequence[FoundNote], terms: Sequence[Term]) -> list[Hit]:
    """In a lecture's speech, slides and topics, together with its matching notes, in the order of time."""
    passages = _matching_passages(analysis, terms)
    if not (passages or notes):
        return []
    clock = load_summary(analysis).first_clock
    passages += [Passage(clock.to_page(start_ms), NOTE, text) for start_ms, text in notes]
    return [Hit(passage, clock.start_ms, terms) for passage in sorted(passages)]


def _matching_passages(analysis: Analysis, terms: Sequence[Term]) -> list[Passage]:
    """Sentences that match together are joined into one."""
    if not (analysis.words and all(term.pattern.search(analysis.words) for term in terms)):
        return []
    passages = [Passage(*stored) for stored in analysis.passages]
    runs_on = [_runs_on(passage, following) for passage, following in pairwise(passages)] + [False]
    return [
        passages[lines.start]._replace(text=" ".join(passages[line].text for line in lines))
        for lines in find_matches(analysis.words.split("\n"), runs_on, terms)
    ]


def _runs_on(passage: Passage, following: Passage) -> bool:
    return passage.kind == following.kind == SPEECH and following.time_ms - passage.time_ms <= RUNS_ON_WITHIN_MS
