"""What an analysis tells the instructor. It is stored as a key with values, and worded when it is shown."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from string import Formatter
from typing import Annotated, Any, TypeAlias

from babel import Locale
from pydantic import PlainSerializer
from pydantic_core import core_schema

from app import wording
from app.timeline.labels import BEHAVIOUR
from app.timeline.message_texts import EXPORTED_TEXTS, TEXTS
from app.translation import _, current_language, in_language, ngettext

Value: TypeAlias = "str | int | float | Message | Sequence[Value]"
AS_STORED = {"keeps_keys": True}  # the context in which pydantic dumps a message as its key and values


@dataclass(frozen=True, init=False)
class Message:
    """`str` words it for the reader. A key that has no text is its own: earlier versions stored whole sentences."""

    key: str
    values: Mapping[str, Value]

    def __init__(self, key: str, /, **values: Value) -> None:
        object.__setattr__(self, "key", key)
        object.__setattr__(self, "values", values)

    def __hash__(self) -> int:
        return hash(self.key)

    def __str__(self) -> str:
        return _WORDER.worded(self)

    def exported(self) -> str:
        """As analysis.json and the API have it, whoever reads them."""
        with in_language("en"):
            return _EXPORT_WORDER.worded(self)

    def is_about(self, subject: str) -> bool:
        return self.values.get("what") == Message(subject)

    def to_stored(self) -> dict[str, Any]:
        return {"key": self.key, "values": {name: _dump(value) for name, value in self.values.items()}}

    @classmethod
    def from_stored(cls, stored: "Message | str | Mapping[str, Any]") -> "Message":
        if isinstance(stored, Message):
            return stored
        if isinstance(stored, str):
            return cls(stored)
        return cls(stored["key"], **{name: _load(value) for name, value in stored["values"].items()})

    @classmethod
    def __get_pydantic_core_schema__(cls, *_unused: object) -> core_schema.CoreSchema:
        def dump(message: Message, info: core_schema.SerializationInfo) -> object:
            return message.to_stored() if info.context == AS_STORED else message.exported()

        serializer = core_schema.plain_serializer_function_ser_schema(dump, info_arg=True)
        return core_schema.no_info_plain_validator_function(cls.from_stored, serialization=serializer)

    @classmethod
    def __get_pydantic_json_schema__(cls, *_unused: object) -> dict[str, str]:
        return {"type": "string"}


NAMED_IN_CAPTIONS = Message("named_in_captions")  # coding trusts such a turn, however short


def _dump_subject(key: str, info: core_schema.SerializationInfo) -> str:
    return key if info.context == AS_STORED else Message(key).exported()


Subject = Annotated[str, PlainSerializer(_dump_subject, return_type=str)]  # the key of a message without values


def paragraph(sentences: Sequence[Message]) -> Message:
    return sentences[0] if len(sentences) == 1 else Message("paragraph", sentences=list(sentences))


def _dump(value: Value) -> Any:
    if isinstance(value, Message):
        return value.to_stored()
    return value if isinstance(value, str | int | float) else [_dump(item) for item in value]


def _load(stored: Any) -> Value:
    if isinstance(stored, dict):
        return Message.from_stored(stored)
    return [_load(item) for item in stored] if isinstance(stored, list) else stored


class _Worder(Formatter):
    """Words a message for its reader. A text may ask for a format, as in "It lasts {length_ms:length}."."""

    def __init__(self) -> None:
        self.formats: dict[str, Callable[[Any], str]] = {
            "": self.worded,
            "clock": wording.clock,
            "length": wording.length,
            "percent": wording.percent,
            "language": _language,
            "behaviour": self.behaviour,
            "behaviours": lambda keys: wording.listed(map(self.behaviour, keys)),
            "sentences": lambda count: ngettext("{count} sentence", "{count} sentences", count),
            "listed": lambda items: wording.listed(map(self.worded, items)),
            "commas": lambda items: wording.commas(map(self.worded, items)),
            "spaces": lambda items: wording.sentences(map(self.worded, items)),
        }

    def worded(self, value: Value) -> str:
        if not isinstance(value, Message):
            return str(value)
        if value.key not in TEXTS:
            return value.key
        text = self.text(value.key)
        return self.vformat(text, (), value.values) if "{" in text else text

    def text(self, key: str) -> str:
        return _(TEXTS[key])

    def behaviour(self, key: str) -> str:
        return wording.quoted(BEHAVIOUR[key].name)

    def format_field(self, value: Any, format_spec: str) -> str:
        return self.formats[format_spec](value)


class _ExportWorder(_Worder):
    """In English only, and in the paper's terms."""

    def text(self, key: str) -> str:
        return EXPORTED_TEXTS.get(key, TEXTS[key])

    def behaviour(self, key: str) -> str:
        return BEHAVIOUR[key].term.lower()


def _language(english_name: str) -> str:
    """Messages store a language by its English name."""
    english, readers = Locale("en").languages, wording.LOCALES[current_language()].languages
    code = next((code for code, name in english.items() if name == english_name), "")
    return readers.get(code, english_name)


_WORDER, _EXPORT_WORDER = _Worder(), _ExportWorder()
