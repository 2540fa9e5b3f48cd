"""Finds the passages that hold every term of a query."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

from app.search.query import Term

RUNS_ON, BREAK = "\n", "\0"  # between two lines. A phrase can cross the first, and nothing the second


def find_matches(lines: Sequence[str], runs_on: Sequence[bool], terms: Sequence[Term]) -> list[range]:
    """The lines of each match, in order. Lines are folded, and `runs_on` says of each whether the next continues it.

    Every term begins in one line or, failing that, in one of two that run on.
    """
    endings = (RUNS_ON if is_continued else BREAK for is_continued in runs_on)
    text = "".join(line + ending for line, ending in zip(lines, endings, strict=True))
    starts = list(accumulate((len(line) + 1 for line in lines), initial=0))
    places = [_places(term, text, starts) for term in terms]

    def is_whole(line: int) -> bool:
        return all(line in place for place in places)

    matches: list[range] = []
    rarest = min(places, key=len)  # a match holds it, in its first line or its second
    with_any = set().union(*places)
    for first in sorted(with_any & {*rarest, *(line - 1 for line in rarest)}):
        beginnings = [first]
        if not is_whole(first):
            is_taken = bool(matches) and first in matches[-1]
            if is_taken or not runs_on[first] or is_whole(first + 1):
                continue
            beginnings.append(first + 1)
        ends = [next((place[line] for line in beginnings if line in place), None) for place in places]
        if None not in ends:
            matches.append(range(first, max(filter(None, ends))))
    return matches


def _places(term: Term, text: str, starts: Sequence[int]) -> dict[int, int]:
    """For each line in which the term begins, the line after the one in which it ends."""
    return {
        bisect_right(starts, found.start()) - 1: bisect_right(starts, found.end() - 1)
        for found in term.pattern.finditer(text)
    }
