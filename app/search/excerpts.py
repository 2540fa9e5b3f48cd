"""A passage as a list of hits shows it: shortened, with every term marked as it is written."""

import unicodedata
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from app.search.query import Term
from app.wording import folded, shortened

CONTEXT_LETTERS = 70  # shown on either side of a term
ELLIPSIS = "\N{HORIZONTAL ELLIPSIS}"


class Piece(NamedTuple):
    text: str
    is_marked: bool


def excerpt(text: str, terms: Sequence[Term]) -> list[Piece]:
    letters = _letters(" ".join(unicodedata.normalize("NFC", text).split()))
    marked = _marked_letters(letters, terms)
    pieces = [
        Piece("".join(letters[index] for index in indices), is_marked)
        for is_marked, indices in groupby(range(len(letters)), key=marked.__contains__)
    ]
    return [
        piece if piece.is_marked else Piece(_context(piece.text, index > 0, index < len(pieces) - 1), False)
        for index, piece in enumerate(pieces)
    ]


def _letters(text: str) -> list[str]:
    """Each with the accents that follow it, since they fold together."""
    if text.isascii():
        return list(text)
    letters: list[str] = []
    for character in text:
        if letters and unicodedata.combining(unicodedata.normalize("NFKC", character)[0]):
            letters[-1] += character
        else:
            letters.append(character)
    return letters


def _marked_letters(letters: Sequence[str], terms: Sequence[Term]) -> set[int]:
    """Folding can make several letters of one, so each folded letter remembers where it came from."""
    foldings = [letter.lower() if letter.isascii() else folded(letter) for letter in letters]
    origins = [index for index, folding in enumerate(foldings) for _ in folding]
    text = "".join(foldings)
    return {index for term in terms for found in term.pattern.finditer(text) for index in origins[slice(*found.span())]}


def _context(text: str, follows_term: bool, precedes_term: bool) -> str:
    start = shortened(text, CONTEXT_LETTERS)
    end = shortened(text[::-1], CONTEXT_LETTERS)[::-1]  # reversed, to cut its beginning
    if not (follows_term and precedes_term):
        return end if precedes_term else start
    return text if len(text) <= 2 * CONTEXT_LETTERS else start + end.replace(ELLIPSIS, " ", 1)
