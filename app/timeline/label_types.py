"""What a label and a track are. labels.py defines each of them."""

from dataclasses import dataclass
from functools import cached_property

from app.translation import _

DARK_INK, LIGHT_INK = "#14171a", "#ffffff"
DARK_INK_ABOVE_LUMA = 105  # of 255


@dataclass(frozen=True)
class Label:
    key: str
    english_name: str
    english_meaning: str
    colour: str
    symbol: str
    formal_name: str = ""  # the paper's, or the exports', where pages have a plainer one

    @property
    def name(self) -> str:
        """In plain words and in the reader's language. Never stored or exported."""
        return _(self.english_name)

    @property
    def meaning(self) -> str:
        return _(self.english_meaning)

    @property
    def term(self) -> str:
        """What the exports call it, whoever reads them."""
        return self.formal_name or self.english_name

    def for_scripts(self) -> dict[str, str]:
        return {field: getattr(self, field) for field in ("key", "name", "term", "meaning", "colour", "symbol")}

    @property
    def ink(self) -> str:
        """A text colour that can be read on the label's own."""
        red, green, blue = (int(self.colour[start : start + 2], 16) for start in (1, 3, 5))
        luma = 0.3 * red + 0.59 * green + 0.11 * blue
        return DARK_INK if luma > DARK_INK_ABOVE_LUMA else LIGHT_INK


@dataclass(frozen=True, eq=False)
class Track:
    key: str
    english_name: str
    labels: tuple[Label, ...]
    formal_name: str = ""  # as a label's

    @property
    def name(self) -> str:
        return _(self.english_name)

    @property
    def term(self) -> str:
        return self.formal_name or self.english_name

    def __getitem__(self, key: str) -> Label:
        return self._by_key[key]

    @cached_property
    def _by_key(self) -> dict[str, Label]:
        return {label.key: label for label in self.labels}
