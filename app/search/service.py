"""Finds words in speech, slides and notes. Matching is by letters, not words, so it needs no spaces between them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import ColumnElement, or_, select
from sqlalchemy.orm import Session, selectinload

from app.store.results import load_summary
from app.store.tables import Analysis, Lecture, State, StoredNote
from app.timeline.clocks import FirstRecordingMs, LectureMs
from app.wording import folded, shortened

MAX_TERMS = 8
MAX_LECTURES = 30
CONTEXT_LETTERS = 70  # shown on either side of a hit
MAX_UNFOLDED_RATIO = 2  # of a term's written length to its folded one, as where an accent is a letter of its own
FoundNote = tuple[FirstRecordingMs, str]  # its start and its text


@dataclass(frozen=True)
class Hit:
    time_ms: LectureMs
    first_ms: LectureMs  # when the lecture's first recording began, which a link to the hit needs
    kind: str
    parts: tuple[str, str, str]  # before the first term, the term as it is written, and after


def search(db: Session, among: ColumnElement[bool], query: str) -> list[tuple[Lecture, list[Hit]]]:
    """The passages that hold every word of the query, in the latest lectures that have any."""
    if not (terms := folded(query).split()[:MAX_TERMS]):
        return []
    notes = _matching_notes(db, among, terms)
    has_words = (
        select(Analysis.lecture_id)
        .join(Lecture)
        .where(among, Analysis.state == State.DONE, *(Analysis.words.contains(term, autoescape=True) for term in terms))
    )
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
        if len(found) == MAX_LECTURES:
            break
    return found


def _matching_notes(db: Session, among: ColumnElement[bool], terms: Sequence[str]) -> defaultdict[str, list[FoundNote]]:
    """By their lecture's id."""
    query = select(StoredNote.lecture_id, StoredNote.start_ms, StoredNote.text).join(Lecture).where(among)
    notes = defaultdict(list)
    for lecture_id, start_ms, text in db.execute(query):
        if _has_all(folded(text), terms):
            notes[lecture_id].append((start_ms, text))
    return notes


def _hits(analysis: Analysis, notes: Sequence[FoundNote], terms: Sequence[str]) -> list[Hit]:
    """In a lecture's speech and slides, together with its matching notes, in the order of time."""
    clock = load_summary(analysis).first_clock
    passages: list[tuple[LectureMs, str, str]] = analysis.passages or []
    folded_lines = (analysis.words or "").split("\n")
    matches = [passage for line, passage in zip(folded_lines, passages, strict=False) if _has_all(line, terms)]
    matches += [(clock.to_page(start_ms), "Note", text) for start_ms, text in notes]
    hits = [Hit(time_ms, clock.start_ms, kind, _excerpt(text, terms[0])) for time_ms, kind, text in matches]
    return sorted(hits, key=lambda hit: hit.time_ms)


def _has_all(folded_text: str, terms: Sequence[str]) -> bool:
    return all(term in folded_text for term in terms)


def _excerpt(text: str, term: str) -> tuple[str, str, str]:
    """What comes before a folded term, the term as it is written, and what comes after."""
    text = " ".join(text.split())
    start, end = _locate(text, term)
    before = shortened(text[:start][::-1], CONTEXT_LETTERS)[::-1]  # reversed, to cut its beginning
    return before, text[start:end], shortened(text[end:], CONTEXT_LETTERS)


def _locate(text: str, term: str) -> tuple[int, int]:
    """The start and end of a folded term in a text that is not folded."""

    def begins_with_term(start: int, end: int) -> bool:
        return folded(text[start:end]).startswith(term)

    longest = MAX_UNFOLDED_RATIO * len(term)
    start = text.lower().find(term)
    if start < 0 or not begins_with_term(start, start + len(term)):  # folding changed a letter, or the text's length
        start = next((index for index in range(len(text)) if begins_with_term(index, index + longest)), 0)
    end = next((end for end in range(start, start + longest + 1) if begins_with_term(start, end)), start)
    return start, end
