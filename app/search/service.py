"""Finds words in speech, slides and notes. Matching is by letters, not words, so it needs no spaces between them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import ColumnElement, or_, select
from sqlalchemy.orm import Session, selectinload

from app.store.results import load_summary
from app.store.tables import Analysis, Lecture, State, StoredNote
from app.wording import folded, shortened

MAX_TERMS = 8
MAX_LECTURES = 30
AROUND = 70  # letters on either side of a hit


@dataclass(frozen=True)
class Hit:
    time_ms: int
    first_ms: int  # when the lecture's first recording began, which a link to the hit needs
    kind: str
    parts: tuple[str, str, str]  # before the first term, the term as it is written, and after


def search(db: Session, among: ColumnElement[bool], query: str) -> list[tuple[Lecture, list[Hit]]]:
    """The passages that hold every word of the query, in the latest lectures that have any."""
    if not (terms := folded(query).split()[:MAX_TERMS]):
        return []
    notes = defaultdict(list)
    for lecture_id, start_ms, text in db.execute(
        select(StoredNote.lecture_id, StoredNote.start_ms, StoredNote.text).join(Lecture).where(among)
    ):
        if _holds(text, terms):
            notes[lecture_id].append((start_ms, text))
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
        first_ms = load_summary(analysis).first_ms
        lines = zip((analysis.words or "").split("\n"), analysis.passages or [], strict=False)
        hits = [
            Hit(time_ms, first_ms, kind, _marked(text, terms[0]))
            for line, (time_ms, kind, text) in lines
            if all(term in line for term in terms)
        ]
        hits += [
            Hit(max(0, start_ms + first_ms), first_ms, "Note", _marked(text, terms[0]))
            for start_ms, text in notes[lecture.id]
        ]
        found += [(lecture, sorted(hits, key=lambda hit: hit.time_ms))] * bool(hits)
        if len(found) == MAX_LECTURES:
            break
    return found


def _holds(text: str, terms: Sequence[str]) -> bool:
    return all(term in folded(text) for term in terms)


def _marked(text: str, term: str) -> tuple[str, str, str]:
    text = " ".join(text.split())
    start, longest = text.lower().find(term), 2 * len(term)

    def begins(start: int, end: int) -> bool:
        return folded(text[start:end]).startswith(term)

    if start < 0 or not begins(start, start + len(term)):  # folding changed a letter, or the text's length
        start = next((index for index in range(len(text)) if begins(index, index + longest)), 0)
    end = next((end for end in range(start, start + longest + 1) if begins(start, end)), start)
    before, after = text[:start], text[end:]
    return shortened(before[::-1], AROUND)[::-1], text[start:end], shortened(after, AROUND)
