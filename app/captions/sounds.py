"""Tells a captioner's notes, such as "[LAUGHTER]", from speech in brackets, such as "[0, 1]" or "a[i]"."""

import re

UNHEARD = re.compile(
    r"\b(?:in?audible|unintelligible|indiscernible|indistinct\w*|unclear|crosstalk|interposing|mumbl\w+|off[- ]mic\w*"
    r"|speaking|speaks|unverständlich|ininteligible)\b|聞き取|聴き取|聴取不|不明瞭|听不清|聽不清",
    re.I,
)
SOUND = re.compile(
    r"\b(?:music|applau[sd]\w*|silence|pause|noises?|static|blank_audio|no audio|side conversations?"
    r"|(?:laugh|chuckl|giggl|cough|sneez|sigh|gasp|groan|cheer|clap|chatter|murmur|whisper|beep|buzz|rustl)"
    r"(?:e?s|e|ing|ping|ter)?|clears throat|playing|rings|ringing|musi(?:k|que)|música|rires|risas|lachen)\b"
    r"|^(?:笑い?声?|拍手|音[楽乐樂]|掌[声聲]|咳|沈黙|雑音)$",
    re.I,
)
SOURCE_OF_SOUND = re.compile(
    r"\b(?:doors?|phones?|alarm|crowd|video|audio|playback|foreign|sounds?|typing|writing|footsteps)\b", re.I
)
DOUBTED = re.compile(r"\[\? ?([^\[\]?]*?) ?\?\]")  # a captioner's best guess at the words
BRACKETED = re.compile(r"\[([^\[\]]*)\]|[(（【]([^()（）【】]*)[)）】]")
MUSIC = re.compile(r"♪[^♪]*♪|[♪♫]")
FORMULA = re.compile(r"""[\d,=+*/<>_:;^"]|\b(?![aAI] \w\w)[A-Za-z]\b(?<!['’.].)(?!\.)|^\W*[A-Za-z]{0,2}\W*$""")
INDEXED = re.compile(r"[A-Za-z0-9_\])]")  # what comes right before the bracket of "a[i]"
WITHIN_SENTENCE = re.compile(r"[a-z,] ")
BLEEP = "__"  # YouTube's
GAP = "\0"  # marks where a note stood; a line of a caption has no control characters
GAP_BEFORE_MARK = re.compile(r" ?\0(?=[.,?!;:])")
LONGEST_ASIDE = 4  # words of a note in round brackets, which otherwise hold speech


def is_note(text: str) -> bool:
    """Whether the text in a pair of brackets describes a sound, or speech that was not made out."""
    return bool(SOUND.search(text) or UNHEARD.search(text))


def could_be_note(text: str) -> bool:
    return is_note(text) or SOURCE_OF_SOUND.search(text) is not None


def has_unheard_speech(text: str) -> bool:
    return any(UNHEARD.search(found[0]) for found in BRACKETED.finditer(text))


def spoken_words(text: str) -> str:
    """The text without notes and music."""
    text = BRACKETED.sub(_if_spoken, DOUBTED.sub(r"\1", text))
    text = GAP_BEFORE_MARK.sub("", text).replace(GAP, " ")
    text = " ".join(MUSIC.sub(" ", text).split())
    return text if any(map(str.isalnum, text)) else ""


def _if_spoken(found: re.Match[str]) -> str:
    square, other = found.groups()
    before = found.string[max(0, found.start() - 2) : found.start()]
    is_index = INDEXED.fullmatch(before[-1:]) is not None
    is_mid_sentence = WITHIN_SENTENCE.fullmatch(before) is not None
    if square is None:
        longest = 1 if is_mid_sentence and not other.isupper() else LONGEST_ASIDE
        is_dropped = not is_index and len(other.split()) <= longest and is_note(other)
    elif is_index:
        is_dropped = square.isupper() and is_note(square)
    elif square.strip() == BLEEP or is_note(square):
        is_dropped = True
    else:
        is_insertion = is_mid_sentence and square.islower() and not could_be_note(square)
        is_dropped = not (is_insertion or FORMULA.search(square))
    return GAP if is_dropped else found[0]
