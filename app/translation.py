"""The reader's language, and Lectern's texts in it. locales/README.md says how to add or change a text."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from gettext import GNUTranslations, NullTranslations
from typing import Literal, TypeAlias

from babel.messages import Catalog
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po

from app import ROOT

Language: TypeAlias = Literal["en", "ja", "zh"]
LANGUAGES: dict[Language, str] = {"en": "English", "ja": "日本語", "zh": "简体中文"}  # each in its own words
LANGUAGE_TAGS: dict[Language, str] = {"en": "en", "ja": "ja", "zh": "zh-Hans"}  # BCP 47


@dataclass
class _Reader:
    language: Language


# A request's dependencies run in copies of its context, so they share the reader and change it in place.
_reader: ContextVar[_Reader] = ContextVar("reader")


def current_language() -> Language:
    reader = _reader.get(None)
    return reader.language if reader else "en"


@contextmanager
def in_language(language: Language) -> Iterator[None]:
    token = _reader.set(_Reader(language))
    try:
        yield
    finally:
        _reader.reset(token)


def switch_language(language: Language) -> None:
    """For the rest of the enclosing `in_language`."""
    _reader.get().language = language


@cache
def catalogue(language: Language, domain: str) -> Catalog:
    if language == "en":
        return Catalog(locale=language)
    with (ROOT / "locales" / language / f"{domain}.po").open("rb") as file:
        return read_po(file)


@cache
def _compiled(language: Language) -> NullTranslations:
    """Compiled at first use, so that there is no build step."""
    compiled = io.BytesIO()
    write_mo(compiled, catalogue(language, "messages"))
    return GNUTranslations(io.BytesIO(compiled.getvalue()))


def translations() -> NullTranslations:
    return _compiled(current_language())


def _(text: str, /, **values: object) -> str:
    """The text in the reader's language, with its {places} filled."""
    translated = translations().gettext(text) if text else ""
    return translated.format(**values) if values else translated


def ngettext(singular: str, plural: str, count: int, /, **values: object) -> str:
    """As `_`, for a text that has a {count}."""
    return translations().ngettext(singular, plural, count).format(count=count, **values)


def pgettext(context: str, text: str, /, **values: object) -> str:
    """As `_`, for a word that is translated in more than one way."""
    return translations().pgettext(context, text).format(**values)


def N_(text: str) -> str:
    """Marks a constant for the catalogue. `_` translates it where it is shown."""
    return text
