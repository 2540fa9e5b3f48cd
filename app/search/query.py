"""Reads a query into terms. A bare term matches by letters; a quoted phrase by whole words, in their order."""

import re
from dataclasses import dataclass

from app.wording import folded

QUOTATION_MARKS = '"“”„«»「」『』'
QUOTED_OR_BARE = re.compile(
    rf"[{QUOTATION_MARKS}]([^{QUOTATION_MARKS}]*)[{QUOTATION_MARKS}]?|([^\s{QUOTATION_MARKS}]+)"
)
# Scripts in which no space shows where a word ends: Thai, Lao, Myanmar, Khmer, and those of East Asia.
UNSPACED = r"\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\ud7ff\uf900-\ufaff\U00020000-\U0003ffff"
SPACED_LETTER = rf"[^\W{UNSPACED}]"
# What a transcript may put between a phrase's words. A line's end is among them, so a phrase runs across sentences.
GAP = r"\s.,;:!?()\-–—。、・" + QUOTATION_MARKS
WORD = re.compile(rf"(?![{GAP}])[{UNSPACED}]|[^{GAP}{UNSPACED}]+")


@dataclass(frozen=True)
class Term:
    pattern: re.Pattern[str]  # for folded text
    words: tuple[str, ...]  # a matching text holds these in this order, which a database can look for


def read_query(query: str) -> list[Term]:
    """A quotation that is not closed yet, as while it is typed, runs to the end."""
    terms = (
        _phrase(quoted) if quoted else _literal(bare)
        for quoted, bare in QUOTED_OR_BARE.findall(folded(query))
        if quoted.strip() or bare
    )
    return list(dict.fromkeys(terms))


def _literal(text: str) -> Term:
    return Term(re.compile(re.escape(text)), (text,))


def _phrase(text: str) -> Term:
    if not (words := WORD.findall(text)):
        return _literal(text.strip())
    pattern = f"[{GAP}]*".join(_whole(word) for word in words)
    return Term(re.compile(pattern), tuple(words))


def _whole(word: str) -> str:
    """The pattern of a word that is not part of a longer one. It begins with the word, which is quick to look for."""
    pattern = re.escape(word)
    if re.match(SPACED_LETTER, word[0]):
        pattern += f"(?<!{SPACED_LETTER}{re.escape(word)})"
    if re.match(SPACED_LETTER, word[-1]):
        pattern += f"(?!{SPACED_LETTER})"
    return pattern
