"""Fits the weights that find sentences in text without punctuation: python -m training.fit_boundaries DATA"""

from pathlib import Path

import numpy as np
import typer
from sklearn.linear_model import LogisticRegression

from training import discourse
from training.written import LESSONS_DATA, read_lessons
from worker.stages.speech.boundaries import WEIGHTS, gap_features
from worker.stages.speech.transcript import WORD

MIN_MEETING_WORDS = 3  # leaves out "Yeah." and the like
MAX_MEETING_SENTENCES = 25_000
INVERSE_PENALTY = 0.5  # scikit-learn's C
DECIMALS = 2  # rounded weights compress well


def running_text(sentences: list[str]) -> tuple[list[str], np.ndarray]:
    """The words, and whether a sentence ends after each."""
    words, is_end = [], []
    for sentence in sentences:
        sentence_words = WORD.findall(sentence)
        words += sentence_words
        is_end += [index == len(sentence_words) - 1 for index in range(len(sentence_words))]
    return words, np.array(is_end)


def main(data: Path) -> None:
    lessons = read_lessons("fit") + read_lessons("sentences")
    written = [span.text or "" for lesson in lessons for span in lesson.sentences]
    meetings = [text for text in discourse.meeting_talk(data / "discourse") if len(text.split()) >= MIN_MEETING_WORDS]
    tutors = discourse.tutors_talk(data / "discourse")
    words, is_end = running_text(written + meetings[:MAX_MEETING_SENTENCES] + tutors)

    model = LogisticRegression(C=INVERSE_PENALTY, fit_intercept=False, solver="liblinear")
    model.fit(gap_features(words), is_end)
    weights = model.coef_[0].round(DECIMALS).astype(np.float16)
    sets = [LESSONS_DATA, *discourse.MEETING_DATA, *discourse.TUTOR_DATA]
    WEIGHTS.save({"weights": weights}, "training.fit_boundaries", sets)


if __name__ == "__main__":
    typer.run(main)
