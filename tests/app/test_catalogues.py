"""The translations are those of today's texts: none is missing, and none is left over."""

from functools import cache
from string import Formatter

import pytest

from app.translation import catalogue
from tests.helpers.catalogues import SOURCES, texts_in_source

pytestmark = [pytest.mark.parametrize("language", ["ja", "zh"]), pytest.mark.parametrize("domain", SOURCES)]


@cache
def wanted(domain):
    return {(message.context, message.id) for message in texts_in_source(domain)}


def entries(language, domain):
    return [message for message in catalogue(language, domain) if message.id]


def last_form(text):
    return text if isinstance(text, str) else text[-1]


def places(text):
    return {(name, form) for _, name, form, _ in Formatter().parse(last_form(text)) if name}


def test_each_text_has_an_entry_and_each_entry_a_text(language, domain):
    translated = {
        (entry.context, entry.id) for entry in entries(language, domain) if last_form(entry.string) and not entry.fuzzy
    }
    assert wanted(domain)
    assert not wanted(domain) - translated, "missing"
    assert not translated - wanted(domain), "no longer used"


def test_a_translation_has_the_places_of_its_english(language, domain):
    assert not [entry.id for entry in entries(language, domain) if places(entry.id) != places(entry.string)]
