"""Takes out of recognised words what a captioner leaves out: filled pauses, and a short word said twice."""

import re
from collections.abc import Sequence
from dataclasses import replace

from worker.stages.speech.transcript import SpokenWord

# English only: “um” is a word in German and Portuguese, and “nous nous” is good French.
FILLER = re.compile(r"\s*(?:u+m+|u+h+|e+r+m)[,.]?", re.IGNORECASE)
STUTTERED = re.compile(
    r"\s*(?:an?|and|at|but|for|i|if|in|it|it's|of|on|or|the|this|to|we|what|with|you)", re.IGNORECASE
)


def without_disfluencies(words: Sequence[SpokenWord]) -> list[SpokenWord]:
    kept: list[SpokenWord] = []
    needs_capital = False
    for word in words:
        if FILLER.fullmatch(word.text):
            needs_capital |= word.text.strip()[0].isupper()
            if kept and word.text.endswith(".") and kept[-1].text[-1] not in ".?!":
                kept[-1] = replace(kept[-1], text=kept[-1].text.rstrip(",") + ".")
        elif kept and STUTTERED.fullmatch(word.text) and word.text.lower() == kept[-1].text.lower():
            kept[-1] = replace(kept[-1], end_ms=word.end_ms)
        else:
            kept.append(_capitalised(word) if needs_capital else word)
            needs_capital = False
    return kept


def _capitalised(word: SpokenWord) -> SpokenWord:
    return replace(word, text=re.sub(r"\w", lambda letter: letter[0].upper(), word.text, count=1))
