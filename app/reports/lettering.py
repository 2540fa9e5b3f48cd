"""What a typesetter cannot tell from the letters: whose forms Chinese characters take, and which way a text runs."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache

from app.translation import Language, catalogue, current_language

# Chinese characters and kana, with the punctuation within a sentence. A quotation mark ends a run.
# templates/reports/document.typ finds the same runs.
RUN = re.compile("[\u3001-\u3007\u3041-\u30ff\u3400-\u9fff\uf900-\ufaff\uff01\uff0c\uff1f\U00020000-\U0003ffff]+")
KANA = re.compile("[\u3041-\u3096\u30a1-\u30fa]")
FIRST_STRONG_ISOLATE, END_OF_ISOLATE = "\u2068", "\u2069"
RIGHT_TO_LEFT = ("R", "AL")  # Unicode's bidirectional classes


def han_languages(texts: Iterable[str], spoken_language: str | None) -> dict[str, str]:
    """For each run of Chinese characters in a document, "ja" or "zh". The two draw many shared characters differently.

    A run that its own characters do not decide is Lectern's own words, or goes with the rest of its text, or with the
    lecture's language, or with the other texts that people wrote.
    """
    reader = current_language()
    runs_by_text = [RUN.findall(text) for text in dict.fromkeys(texts) if not text.isascii()]
    own = {run for runs in runs_by_text for run in runs if _is_own(run, reader)}
    peoples = [[run for run in runs if run not in own] for runs in runs_by_text]
    usual = spoken_language if spoken_language in ("ja", "zh") else None
    usual = usual or _language_of("".join(map("".join, peoples))) or ("ja" if reader == "ja" else "zh")
    languages: dict[str, str] = dict.fromkeys(own, reader)
    for runs in peoples:
        of_text = _language_of("".join(runs)) or usual
        languages |= {run: _language_of(run) or of_text for run in runs}
    return languages


def _is_own(run: str, language: Language) -> bool:
    """Lists and paragraphs join several of the catalogue's texts in one run."""
    return language != "en" and all(piece in _own_words(language) for piece in re.split("[、。和]", run))


@cache
def _own_words(language: Language) -> str:
    return " ".join(str(message.string) for message in catalogue(language, "messages") if message.id)


def _language_of(characters: str) -> str | None:
    """By kana, or else by the national character sets that hold them all. None if that does not decide it."""
    if KANA.search(characters):
        return "ja"
    is_japanese = _fits(characters, "shift_jis")
    is_chinese = _fits(characters, "gb2312") or _fits(characters, "big5")
    if is_japanese == is_chinese:
        return None
    return "ja" if is_japanese else "zh"


def _fits(characters: str, character_set: str) -> bool:
    return b"?" not in characters.encode(character_set, errors="replace")


def isolated(text: str) -> str:
    """Keeps the punctuation and numbers of an Arabic or Hebrew line in their places, on a left-to-right page."""
    if text.isascii() or not any(unicodedata.bidirectional(letter) in RIGHT_TO_LEFT for letter in text):
        return text
    return "\n".join(FIRST_STRONG_ISOLATE + line + END_OF_ISOLATE for line in text.split("\n"))
