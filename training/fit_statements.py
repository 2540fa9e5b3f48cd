"""Fits the reading of statements in unscripted speech: python -m training.fit_statements DATA"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import typer

from app.settings import Settings
from app.timeline.labels import BY_TEACHER
from app.timeline.sentences import bare
from training import discourse
from training.regression import fit_softmax
from training.written import FOLDER, LESSONS_DATA, read_lessons
from worker.models.loading import Models
from worker.stages.coding.statements import STATEMENTS, WEIGHTS, statement_features

INVERSE_PENALTY = 0.6  # scikit-learn's C
# The encoder was tuned on the written lessons, so their vectors are too easy to learn much from.
WRITTEN_WEIGHT, SPOKEN_WEIGHT = 1.0, 25.0
REAL_TALK = FOLDER / "real-talk.txt"


def written_statements(part: str) -> Iterator[tuple[str, str]]:
    """The text and the code of each of the teacher's statements in a folder of lessons."""
    for lesson in read_lessons(part):
        code_at = {span.start_ms: span.label for span in lesson.behaviours}
        for sentence in lesson.sentences:
            if sentence.label == BY_TEACHER.key and code_at[sentence.start_ms] in STATEMENTS:
                yield sentence.text or "", code_at[sentence.start_ms]


def real_statements(folder: Path) -> Iterator[tuple[str, str]]:
    """The same for the model-labelled sentences of real teachers. `folder` is DATA/discourse."""
    talk = discourse.teachers_talk(folder)
    for line in REAL_TALK.read_text("utf-8").splitlines():
        name, code, *numbers = line.split()
        yield from ((talk[name][int(number)], code) for number in numbers)


def fit_statements(data: Path, models: Models) -> np.ndarray:
    written = [*written_statements("fit"), *written_statements("sentences")]
    spoken = [*written_statements("spoken"), *real_statements(data / "discourse")]
    texts, codes = zip(*written, *spoken, strict=True)
    features = statement_features(texts, models.sentences([bare(text) for text in texts]))
    importance = np.repeat([WRITTEN_WEIGHT, SPOKEN_WEIGHT], [len(written), len(spoken)])
    return fit_softmax(features, np.array(codes), STATEMENTS, INVERSE_PENALTY, importance)


def main(data: Path) -> None:
    weights = fit_statements(data, Models(Settings()).fetch()).astype(np.float16)
    WEIGHTS.save({"weights": weights}, "training.fit_statements", [LESSONS_DATA, *discourse.TEACHERS_DATA])


if __name__ == "__main__":
    typer.run(main)
