"""Fits the weights that find sentences in text without punctuation: python -m training.fit_boundaries DATA"""

from pathlib import Path

import numpy as np
import typer
from sklearn.linear_model import LogisticRegression

from training import discourse
from training.written import read_lessons
from worker.stages.speech.boundaries import WEIGHTS, gap_features
from worker.stages.speech.transcript import WORD


def running_text(sentences: list[str]) -> tuple[list[str], np.ndarray]:
    """The words, and whether a sentence ends after each."""
    split = [WORD.findall(sentence) for sentence in sentences]
    ends = [index == len(own) - 1 for own in split for index in range(len(own))]
    return [word for own in split for word in own], np.array(ends)


def main(data: Path) -> None:
    written = [
        span.text or "" for lesson in read_lessons("fit") + read_lessons("sentences") for span in lesson.sentences
    ]
    spoken = [text for text in discourse.meeting_talk(data / "discourse") if len(text.split()) > 2][:25_000]
    words, is_end = running_text(written + spoken + discourse.tutors_talk(data / "discourse"))
    model = LogisticRegression(C=0.5, fit_intercept=False, solver="liblinear").fit(gap_features(words), is_end)
    np.savez_compressed(WEIGHTS, weights=model.coef_[0].round(2).astype(np.float16))


if __name__ == "__main__":
    typer.run(main)
