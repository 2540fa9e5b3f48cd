"""The words of a sentence that can name a subject. No tagger is at hand, so common words mark where a phrase ends."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from app.timeline.sentences import joined

COMMON_WORDS = frozenset(Path(__file__).with_name("common_words.txt").read_text(encoding="utf-8").split())
COMMON_CHINESE = re.compile(
    "我们|你们|他们|大家|同学|这个|那个|这些|那些|这样|那么|什么|怎么|为什么|因为|所以|但是|如果|然后|现在|今天|可以|就是|一个|一下|"
    "一些|问题|时候|知道|非常|已经|还是|或者|比如|其实|下面|接下来|首先|东西|例子|需要|应该|没有|"
    "[的了是在和与或就也都很还又把被让给对从到我你他她它这那有不吗呢吧啊么个来去说讲看要会能们呀嗯好再先]"
)
WORD = re.compile(r"[\u30a1-\u30fc\u3400-\u9fff々]+|[\u3040-\u309f]+|[^\W_\u3040-\u9fff]+(?:['’-][^\W_]+)*|\S")
UNSPACED = re.compile(r"[\u30a1-\u30fc\u3400-\u9fff]")
KANA = re.compile(r"[\u3040-\u309f]")
NOUN_MARKERS = frozenset(["the", "a", "an", "of", "about", "called", "this", "these", "our", "your", "some", "with"])
NAMING_BEFORE = re.compile(
    r"(?:called|known as|call (?:it|this|that|these|them)|we call|(?:concept|idea|notion|definition) (?:of|with))"
    r"(?: an?| the)? $|(?:叫做|称为)$"
)
NAMING_AFTER = re.compile(r"と(?:いい|言い|呼び|呼ば|は)")
NAMING_LETTERS = 24
JOINING_WORD = "of"  # as in "rate of change"
SHORTEST_WORD = 3  # letters; shorter ones are symbols of a formula
LONGEST_PHRASE, LONGEST_CHINESE_PHRASE = 4, 6  # words, and characters
READ_LETTERS = 1000  # of a sentence: more than anyone says in one

Key = tuple[str, ...]  # a phrase in lower case and in the singular


@dataclass(frozen=True)
class Run:
    """Telling words in a row, as they were said. In Chinese each character is one."""

    words: tuple[str, ...]
    is_noun: bool  # by the word before it; in Japanese and Chinese there is no such sign, so all count
    is_named: bool  # brought in as a term, as by "is called"
    is_chinese: bool = False


@dataclass(frozen=True)
class Phrase:
    key: Key
    text: str
    is_whole: bool  # not just the start or the end of a longer name
    is_noun: bool
    is_named: bool


def runs_in(text: str, language: str | None) -> list[Run]:
    said = text[:READ_LETTERS]
    marked = COMMON_CHINESE.sub(lambda found: "·" * len(found[0]), said) if language == "zh" else said
    runs: list[Run] = []
    before, bridge = "", None  # the last word, and what would join this one to the last run
    for found in WORD.finditer(marked):
        word = found[0]
        is_unspaced = UNSPACED.match(word) is not None
        is_telling = not is_unspaced and _is_telling(word)
        if is_unspaced and len(word) > 1 and word not in COMMON_WORDS:
            words = tuple(word) if language == "zh" else (word,)
            runs.append(Run(words, True, _is_named(said, found), is_chinese=language == "zh"))
        elif is_telling and bridge is not None:
            runs[-1] = replace(runs[-1], words=(*runs[-1].words, *bridge, word))
        elif is_telling:
            runs.append(Run((word,), before in NOUN_MARKERS or language != "en", _is_named(said, found)))
        before = word.lower()
        bridge = _bridge_after(word, is_telling, bridge)
    return runs


def _bridge_after(word: str, is_telling: bool, bridge: tuple[str, ...] | None) -> tuple[str, ...] | None:
    if is_telling:
        return ()
    return (word,) if word.lower() == JOINING_WORD and bridge == () else None


def _is_named(text: str, word: re.Match[str]) -> bool:
    before = text[max(0, word.start() - NAMING_LETTERS) : word.start()].lower()
    return bool(NAMING_BEFORE.search(before) or NAMING_AFTER.match(text, word.end()))


def terms_of(run: Run) -> list[Key]:
    """What is counted to tell one topic from the next: words, and in Chinese pairs of characters."""
    key = tuple(word for word in key_of(run.words) if word != JOINING_WORD)
    size = 2 if run.is_chinese else 1
    return [key[start : start + size] for start in range(len(key) - size + 1)]


def phrases_of(run: Run) -> Iterator[Phrase]:
    key = key_of(run.words)
    edged = (JOINING_WORD, *key, JOINING_WORD)
    lengths = range(2, LONGEST_CHINESE_PHRASE + 1) if run.is_chinese else range(1, LONGEST_PHRASE + 1)
    for start, end in ((start, start + length) for length in lengths for start in range(len(key) - length + 1)):
        stutters = not run.is_chinese and len(set(key[start:end])) < end - start
        if stutters or JOINING_WORD in (key[start], key[end - 1]):
            continue
        opens, closes = edged[start] == JOINING_WORD, edged[end + 1] == JOINING_WORD
        is_noun = closes and (run.is_noun or JOINING_WORD in key[:start])
        is_named = run.is_named and end - start == len(key)
        yield Phrase(key[start:end], joined(run.words[start:end]), opens and end == len(key), is_noun, is_named)


def key_of(words: tuple[str, ...]) -> Key:
    return tuple(_singular(word.lower().replace("’", "'")) for word in words)


def _is_telling(word: str) -> bool:
    plain = word.lower().replace("’", "'")
    is_long = len(word) >= SHORTEST_WORD or (len(word) > 1 and word.isupper())
    is_plain = "'" not in plain and not any(map(str.isdigit, word))  # unlike the names in a formula
    return is_long and word[0].isalpha() and is_plain and plain not in COMMON_WORDS and not KANA.match(word)


def _singular(word: str) -> str:
    if word.endswith("ies"):
        return word[:-3] + "y"
    if word.endswith(("sses", "shes", "ches", "xes")):
        return word[:-2]
    return word if word.endswith(("ss", "us", "is")) else word.removesuffix("s")
