"""Fits the weights that find teaching links among coded behaviours: python -m training.fit_links

It codes the lessons with the coder's present weights, so it runs after training.fit_coder and training.fit_statements.
"""

from dataclasses import replace

import numpy as np

from app.settings import Settings
from app.timeline import links
from app.timeline.labels import BEHAVIOUR
from app.timeline.model import Timeline
from app.timeline.sentences import bare
from training.held_back import HeldBackLesson, load_held_back
from training.regression import fit_softmax
from training.scoring import link_by_step
from training.written import LESSONS_DATA
from worker.models.loading import Models
from worker.stages.coding import behaviours
from worker.stages.coding.coder import link_cues
from worker.stages.coding.sentence_acts import spread
from worker.stages.coding.setting import Setting
from worker.stages.coding.statements import read_statements

INVERSE_PENALTY = 0.5  # scikit-learn's C


def coded_timeline(held_back: HeldBackLesson, models: Models) -> Timeline:
    """The lesson with the coder's behaviours, mistakes included, and its cues to the links."""
    moves, wording, heard = held_back.moves, held_back.wording, held_back.lesson.heard
    texts = [move.text for move in moves if move.text]
    statements = spread(read_statements(texts, models.sentences([bare(text) for text in texts])), wording.has_words)
    codes = behaviours.code_moves(moves, wording, statements, Setting.of(moves, heard), {}).codes
    spans = [replace(move, label=behaviours.CODES[code]) for move, code in zip(moves, codes, strict=True)]
    return replace(heard, tracks={BEHAVIOUR.key: spans}, link_cues=link_cues(moves, wording, heard.duration_ms))


def main() -> None:
    models = Models(Settings()).fetch()
    features, truth = [], []
    for held_back in load_held_back():
        steps = links.link_features(coded_timeline(held_back, models))
        features.append(steps[:, :-1])  # the last column is the constant, which the regression adds itself
        truth.append(link_by_step(held_back.lesson.links, len(steps)))
    weights = fit_softmax(np.vstack(features), np.concatenate(truth), links.KEYS, INVERSE_PENALTY)
    links.WEIGHTS.save({"weights": weights}, "training.fit_links", [LESSONS_DATA])


if __name__ == "__main__":
    main()
