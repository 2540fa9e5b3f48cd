"""The languages whose speech Lectern can write down, by ISO 639 code."""

from babel import Locale

from app.translation import LANGUAGES, current_language

# Parakeet's, from its model card. Whisper hears the others.
EUROPEAN = frozenset("bg cs da de el en es et fi fr hr hu it lt lv mt nl pl pt ro ru sk sl sv uk".split())  # noqa: SIM905
OTHERS = frozenset(
    """af am ar as az ba be bn bo br bs ca cy eu fa fo gl gu ha haw he hi ht hy id is ja jw ka kk km kn ko la lb
    ln lo mg mi mk ml mn mr ms my ne nn no oc pa ps sa sd si sn so sq sr su sw ta te tg th tk tl tr tt ur uz vi
    yi yo zh""".split()  # noqa: SIM905
)
SPOKEN_LANGUAGES = EUROPEAN | OTHERS
STANDARD_CODES = {"jw": "jv"}  # where Whisper has its own


def language_name(code: str) -> str:
    """In the reader's language."""
    return Locale(current_language()).languages.get(STANDARD_CODES.get(code, code), code)


def language_choices() -> dict[str, str]:
    """Names by code: those that Lectern itself speaks, then the others in the order of their names."""
    codes = [current_language(), *LANGUAGES, *sorted(SPOKEN_LANGUAGES, key=language_name)]
    return {code: language_name(code) for code in codes}
