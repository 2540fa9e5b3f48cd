"""Turns what an administrator typed into a form, or says what is wrong with it."""

import string
import unicodedata
from collections import Counter
from collections.abc import Iterable
from typing import Annotated

from fastapi import HTTPException
from pydantic import BaseModel, Field

from app.forms.definition import FormSection, ObservationForm, Tag
from app.translation import _
from app.web.dependencies import Line, Paragraph
from app.wording import folded

KEYS = tuple(string.digits[1:] + "0" + string.ascii_lowercase)  # in the order in which they are given out
MAX_SECTIONS = 12
MAX_PROMPTS = 40
MAX_TAGS = len(KEYS)


class TypedTag(BaseModel):
    key: Line = ""
    name: Line = ""
    meaning: Line = ""


class TypedSection(BaseModel):
    title: Line = ""
    prompts: list[Paragraph] = []
    tags: list[TypedTag] = []


class TypedForm(BaseModel):
    name: Line = ""
    description: Paragraph = ""
    has_intervals: bool = False
    sections: list[TypedSection] = []
    seen: Annotated[str, Field(max_length=64)] = ""


def checked_form(typed: TypedForm) -> ObservationForm:
    """Rows and sections that were left blank are dropped."""
    sections = [section for section in map(_without_blanks, typed.sections) if section != TypedSection()]
    tags = [tag for section in sections for tag in section.tags]
    prompt_count = sum(len(section.prompts) for section in sections)
    if not typed.name:
        raise HTTPException(422, _("Give the form a name."))
    if not (tags or prompt_count):
        raise HTTPException(422, _("A form needs at least one prompt or tag."))
    if len(sections) > MAX_SECTIONS or prompt_count > MAX_PROMPTS or len(tags) > MAX_TAGS:
        limits = {"sections": MAX_SECTIONS, "prompts": MAX_PROMPTS, "tags": MAX_TAGS}
        raise HTTPException(
            422, _("A form holds at most {sections} sections, {prompts} prompts and {tags} tags.", **limits)
        )
    _check_names(sections)
    keys = iter(_keys_of(tags))
    checked = [
        FormSection(section.title, section.prompts, [Tag(next(keys), tag.name, tag.meaning) for tag in section.tags])
        for section in sections
    ]
    return ObservationForm(typed.name, typed.description, checked, typed.has_intervals and bool(tags))


def _without_blanks(section: TypedSection) -> TypedSection:
    tags = [tag for tag in section.tags if tag != TypedTag()]
    return section.model_copy(update={"prompts": list(filter(None, section.prompts)), "tags": tags})


def _check_names(sections: list[TypedSection]) -> None:
    if not all(section.title for section in sections):
        raise HTTPException(422, _("Give each section a title."))
    if title := _repeated(section.title for section in sections):
        raise HTTPException(422, _("Two sections have the title “{title}”.", title=title))
    for section in sections:
        if not all(tag.name for tag in section.tags):
            raise HTTPException(422, _("A tag in “{title}” has no name.", title=section.title))
        if name := _repeated(tag.name for tag in section.tags):
            raise HTTPException(422, _("“{title}” has the tag “{name}” twice.", title=section.title, name=name))


def _keys_of(tags: list[TypedTag]) -> list[str]:
    """A tag without a key gets a free one."""
    keys = [unicodedata.normalize("NFKC", tag.key).lower() for tag in tags]  # an input method may give full width
    for tag, key in zip(tags, keys, strict=True):
        if key and key not in KEYS:
            raise HTTPException(
                422, _("The key of “{name}” must be one letter from A to Z, or a digit.", name=tag.name)
            )
    if repeated := _repeated(filter(None, keys)):
        raise HTTPException(422, _("Two tags have the key {key}.", key=repeated.upper()))
    free = (key for key in KEYS if key not in keys)
    return [key or next(free) for key in keys]


def _repeated(texts: Iterable[str]) -> str | None:
    listed = list(texts)
    counts = Counter(map(folded, listed))
    return next((text for text in listed if counts[folded(text)] > 1), None)
