"""An observation form: sections of prompts for written answers, and of tags that one key marks."""

from dataclasses import dataclass, field, replace
from functools import cached_property

from pydantic import TypeAdapter

from app.translation import _
from app.wording import annotated, headed


@dataclass(frozen=True)
class Tag:
    key: str  # a lower-case letter or a digit
    name: str
    meaning: str = ""
    code: str = ""  # its abbreviation in a published protocol


@dataclass(frozen=True)
class FormSection:
    title: str
    prompts: list[str] = field(default_factory=list)
    tags: list[Tag] = field(default_factory=list)


@dataclass(frozen=True)
class ObservationForm:
    name: str
    description: str
    sections: list[FormSection]
    has_intervals: bool = False  # a tag is ticked for each two minutes, and not marked at a moment
    is_shipped: bool = False  # so its texts are in the catalogues

    @property
    def prompts(self) -> list[str]:
        """A prompt's number is its index here."""
        return [prompt for section in self.sections for prompt in section.prompts]

    def numbered_prompts(self, section: FormSection) -> list[tuple[int, str]]:
        first = sum(len(earlier.prompts) for earlier in self.sections[: self.sections.index(section)])
        return list(enumerate(section.prompts, first))

    @cached_property
    def tag_names(self) -> dict[str, str]:
        """By key. Where several sections have tags, a name begins with its section's."""
        tagged = [section for section in self.sections if section.tags]
        names = {}
        for section in tagged:
            for tag in section.tags:
                name = annotated(tag.name, tag.code) if tag.code else tag.name
                names[tag.key] = headed(section.title, name) if len(tagged) > 1 else name
        return names

    def for_reader(self) -> "ObservationForm":
        """A shipped form in the reader's language. An institution's stays as it was written."""
        if not self.is_shipped:
            return self
        sections = [_translated(section) for section in self.sections]
        return ObservationForm(_(self.name), _(self.description), sections, self.has_intervals)


def _translated(section: FormSection) -> FormSection:
    tags = [replace(tag, name=_(tag.name), meaning=_(tag.meaning)) for tag in section.tags]
    return FormSection(_(section.title), [_(prompt) for prompt in section.prompts], tags)


FORM = TypeAdapter(ObservationForm)
