"""Fits what the coder reads in a sentence: uv run --group fit python -m training.fit_sentences DATA

Some lessons are first held back and read as new ones would be. training.fit_coder learns from those readings.
"""

import random
from pathlib import Path

import numpy as np
import typer
from threadpoolctl import threadpool_limits

from app.settings import Settings
from app.timeline.labels import BY_TEACHER, RESPONSES
from app.timeline.sentences import QUESTION, STATEMENT, bare, ending, tokens
from training import discourse
from training.tuning import Example, Tuner
from training.written import HELD_BACK, WrittenLesson, read_lessons
from worker.models.loading import Models
from worker.models.sentences import CHANGES, Pretrained, SentenceEncoder
from worker.stages.coding.sentence_acts import NO_LINK, QUESTIONS, REPLY, STUDENT_ACTS, TEACHER_ACTS, WEIGHTS, Wording

OPENING_SENTENCES = 2
TAGS = (", right?", ", okay?", ", OK?", ", yeah?", ", all right?")
TAGGED = 0.04  # of English statements get a tag


def lesson_examples(lesson: WrittenLesson) -> list[Example]:
    behaviours = {span.start_ms: span.label for span in lesson.behaviours}
    examples = []
    for link in lesson.links:
        inside = [span for span in lesson.sentences if link.start_ms <= span.start_ms < link.end_ms]
        for index, span in enumerate(inside):
            act = behaviours[span.start_ms]
            allowed = {"student": [act]} if act in STUDENT_ACTS else {}
            if span.label == BY_TEACHER.key:
                allowed = {"teacher": [REPLY if act in (label.key for label in RESPONSES) else act]}
                # What the teacher says just before and after a turn tells its kind, where its own words are unclear.
                turns = [other for other in inside[max(0, index - 2) : index + 2] if other.label != BY_TEACHER.key]
                kinds = {behaviours[other.start_ms] for other in turns} & set(STUDENT_ACTS)
                allowed |= {"student": sorted(kinds)} if kinds else {}
            if link.label:
                opens = [link.label] if index < OPENING_SENTENCES else [NO_LINK]
                allowed |= {"within": [link.label], "opens": opens}
            examples.append(Example(span.text or "", allowed))
    return examples


def public_examples(data: Path, sampler: random.Random) -> list[Example]:
    """A fresh sample each time. Punctuation that people wrote tells a question from a statement."""
    examples = []
    others = [act for act in TEACHER_ACTS if act not in QUESTIONS]
    for talk, count in ((discourse.meeting_talk, 900), (discourse.tutors_talk, 900), (discourse.chinese_talk, 250)):
        sentences = [text for text in talk(data) if 2 < len(tokens(text)) < 25]
        for kind, acts in ((QUESTION, QUESTIONS), (STATEMENT, others)):
            chosen = sampler.sample([text for text in sentences if ending(text) == kind], count)
            examples += [Example(text, {"teacher": acts}) for text in chosen]
    return examples + [
        Example(text, {"teacher": [act]}) for text, act in sampler.sample(discourse.labelled_acts(data), 400)
    ]


def with_tags(examples: list[Example], sampler: random.Random) -> list[Example]:
    def tagged(example: Example) -> Example:
        takes_one = example.text.isascii() and example.text.endswith(".") and sampler.random() < TAGGED
        return Example(example.text[:-1] + sampler.choice(TAGS), example.allowed) if takes_one else example

    return list(map(tagged, examples))


def main(data: Path) -> None:
    sampler, settings = random.Random(0), Settings()
    folder = Models(settings).fetch().folder
    lessons = read_lessons("fit")
    held_back = lessons[::3]
    first = [
        e for lesson in lessons + read_lessons("sentences") if lesson not in held_back for e in lesson_examples(lesson)
    ]
    rest = [example for lesson in held_back for example in lesson_examples(lesson)]

    def round_of(examples: list[Example]) -> list[Example]:
        return with_tags(examples, sampler) + public_examples(data / "discourse", sampler)

    threadpool_limits(settings.cores)
    tuner = Tuner(Pretrained(folder))
    tuner.train([round_of(first) for _ in range(3)], rate=3e-3)
    changes, readings = tuner.arrays()
    encoder = SentenceEncoder(folder, 2, changes)
    unseen: dict[str, np.ndarray] = {}
    for lesson in held_back:
        wording = Wording.of(encoder([bare(span.text or "") for span in lesson.sentences]), readings)
        unseen |= {f"{lesson.name} {name}": values.astype(np.float16) for name, values in vars(wording).items()}
    np.savez_compressed(HELD_BACK, allow_pickle=False, **unseen)

    tuner.train([round_of(rest + sampler.sample(first, len(first) // 3)) for _ in range(2)], rate=1.2e-3)
    changes, readings = tuner.arrays()
    np.savez_compressed(CHANGES, allow_pickle=False, **changes)
    np.savez_compressed(WEIGHTS, allow_pickle=False, **readings)


if __name__ == "__main__":
    typer.run(main)
