"""Tunes the sentence encoder and its heads: uv run --group fit python -m training.fit_sentences DATA

The two are tuned together, so this writes two weights files. It also writes the held-back predictions, from which
training.fit_coder and training.fit_links learn.
"""

import random
from pathlib import Path

import typer
from threadpoolctl import threadpool_limits

from app.settings import Settings
from app.timeline.sentences import bare
from training import discourse
from training.held_back import save_held_back
from training.lora import LoraTuner
from training.sentence_examples import SentenceExample, lesson_examples, public_examples, with_question_tags
from training.written import LESSONS_DATA, WrittenLesson, read_lessons
from worker.models.loading import Models
from worker.models.sentences import CHANGES, Pretrained, SentenceEncoder
from worker.stages.coding.sentence_acts import WEIGHTS, SentenceActs

SCRIPT = "training.fit_sentences"
DATA = [LESSONS_DATA, *discourse.MEETING_DATA, *discourse.TUTOR_DATA, *discourse.CHINESE_DATA]

HELD_BACK_STRIDE = 3  # one lesson in so many is kept out of the first phase
FIRST_EPOCHS, FIRST_LEARNING_RATE = 3, 3e-3
SECOND_EPOCHS, SECOND_LEARNING_RATE = 2, 1.2e-3  # on the held-back lessons
REPLAY_PARTS = 3  # each of those epochs repeats one in so many of the first phase's examples, lest they be forgotten
ENCODER_THREADS = 2


def predict(lessons: list[WrittenLesson], tuner: LoraTuner, model_folder: Path) -> dict[str, SentenceActs]:
    """What the product's own encoder would make of each lesson's sentences, with the weights as tuned so far."""
    encoder, heads = SentenceEncoder(model_folder, ENCODER_THREADS, tuner.encoder_changes()), tuner.heads()
    return {
        lesson.name: SentenceActs.of(encoder([bare(span.text or "") for span in lesson.sentences]), heads)
        for lesson in lessons
    }


def main(data: Path) -> None:
    sampler, settings = random.Random(0), Settings()
    model_folder = Models(settings).fetch().folder
    lessons = read_lessons("fit")
    held_back = lessons[::HELD_BACK_STRIDE]
    first_lessons = [lesson for lesson in lessons + read_lessons("sentences") if lesson not in held_back]
    first_examples = [example for lesson in first_lessons for example in lesson_examples(lesson)]
    held_back_examples = [example for lesson in held_back for example in lesson_examples(lesson)]

    def epoch(examples: list[SentenceExample]) -> list[SentenceExample]:
        return with_question_tags(examples, sampler) + public_examples(data / "discourse", sampler)

    def replayed() -> list[SentenceExample]:
        return sampler.sample(first_examples, len(first_examples) // REPLAY_PARTS)

    threadpool_limits(settings.cores)
    tuner = LoraTuner(Pretrained(model_folder))
    tuner.train([epoch(first_examples) for _ in range(FIRST_EPOCHS)], FIRST_LEARNING_RATE)
    save_held_back(predict(held_back, tuner, model_folder))

    tuner.train([epoch(held_back_examples + replayed()) for _ in range(SECOND_EPOCHS)], SECOND_LEARNING_RATE)
    CHANGES.save(tuner.encoder_changes(), SCRIPT, DATA)
    WEIGHTS.save(tuner.heads(), SCRIPT, DATA)


if __name__ == "__main__":
    typer.run(main)
