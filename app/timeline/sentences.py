"""A sentence's words and its ending, apart: recognisers and captions often lack punctuation."""

import re
import unicodedata
from collections.abc import Iterable

TOKEN = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[^\W_\u3040-\u30ff\u3400-\u9fff]+")
# A tag asks for no answer. Tags are a closed class of words, so they are listed and not learned.
TAG = re.compile(
    r"(?:^|[,，、.]\s*|\s[-–]+\s*)(?:ok|okay|(?:all |al)?right|yeah|yes|no|eh|huh|see|you (?:know|see)|cool|good|fine"
    r"|(?:is|are|was|were|do|does|did|has|have|ca|wo|would|could|should)(?:n['’]?t)? (?:it|they|we|you|he|she|there|I)"
    r"|[对對是好行][吧吗嗎]|[对對]不[对對]|是不是|好不好|いいですか|いいですね|ね)[?？]$|(?:よ?ね|でしょう?|[对對是好]吧)[?？]$",
    re.I,
)
QUESTION, STATEMENT, UNMARKED = "question", "statement", "unmarked"


def tokens(text: str) -> list[str]:
    """Words, and the single characters of Japanese and Chinese."""
    lowered = unicodedata.normalize("NFKC", text).lower()
    without_apostrophes = re.sub("['’]", "", lowered)
    with_numbers_alike = re.sub(r"\d+", "0", without_apostrophes)
    return TOKEN.findall(with_numbers_alike)


def is_tag(text: str) -> bool:
    return TAG.fullmatch(text.strip()) is not None


def ending(text: str) -> str:
    """QUESTION, STATEMENT or UNMARKED, by the punctuation. A tag question is a statement."""
    text = text.rstrip(" \"'”’)」』")
    if text.endswith(("?", "？")):
        return STATEMENT if TAG.search(text) else QUESTION
    return STATEMENT if text.endswith((".", "!", "。", "！")) and not text.endswith("...") else UNMARKED


def bare(text: str) -> str:
    """In lower case and without punctuation."""
    words = re.findall(r"[\w']+", unicodedata.normalize("NFKC", text).lower().replace("’", "'"))
    return joined(words)


def joined(parts: Iterable[str]) -> str:
    """With spaces, except between Japanese or Chinese characters."""
    return re.sub(r"(?<=[\u3000-\u9fff\uff00-\uffef]) (?=[\u3000-\u9fff\uff00-\uffef])", "", " ".join(parts))
