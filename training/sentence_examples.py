"""Labelled sentences to tune the sentence model on, from the written lessons and from the public sets."""

import random
from dataclasses import dataclass, replace
from pathlib import Path

from app.timeline.labels import BY_TEACHER, RESPONSES
from app.timeline.model import Span
from app.timeline.sentences import QUESTION, STATEMENT, ending, tokens
from training import discourse
from training.written import WrittenLesson
from worker.stages.coding.sentence_acts import NO_LINK, QUESTIONS, REPLY, STUDENT_ACTS, TEACHER_ACTS

RESPONSE_KEYS = [label.key for label in RESPONSES]
NOT_QUESTIONS = [act for act in TEACHER_ACTS if act not in QUESTIONS]
OPENING_SENTENCES = 2  # of a link, which are taken to announce it
TURNS_BEFORE, TURNS_AFTER = 2, 1  # sentences around the teacher's, in which a student's turn counts as next to it

# Drawn for each epoch: so many questions from each reader, and as many statements.
PUBLIC_SENTENCES = ((discourse.meeting_talk, 900), (discourse.tutors_talk, 900), (discourse.chinese_talk, 250))
PUBLIC_ACTS = 400  # sentences with a labelled act
PUBLIC_LENGTHS = range(3, 25)  # tokens

TAGS = (", right?", ", okay?", ", OK?", ", yeah?", ", all right?")
TAGGED_SHARE = 0.04  # of English statements


@dataclass(frozen=True)
class SentenceExample:
    text: str
    allowed: dict[str, list[str]]  # by head of the model, the choices that would be right; any is, for other heads


def lesson_examples(lesson: WrittenLesson) -> list[SentenceExample]:
    code_at = {span.start_ms: span.label for span in lesson.behaviours}
    examples = []
    for link in lesson.links:
        sentences = [span for span in lesson.sentences if link.start_ms <= span.start_ms < link.end_ms]
        for index, sentence in enumerate(sentences):
            neighbours = sentences[max(0, index - TURNS_BEFORE) : index + TURNS_AFTER + 1]
            allowed = _allowed_acts(sentence, neighbours, code_at)
            if link.label:
                allowed["within"] = [link.label]
                allowed["opens"] = [link.label if index < OPENING_SENTENCES else NO_LINK]
            examples.append(SentenceExample(sentence.text or "", allowed))
    return examples


def _allowed_acts(sentence: Span, neighbours: list[Span], code_at: dict[int, str]) -> dict[str, list[str]]:
    code = code_at[sentence.start_ms]
    if sentence.label != BY_TEACHER.key:
        return {"student": [code]} if code in STUDENT_ACTS else {}
    allowed = {"teacher": [REPLY if code in RESPONSE_KEYS else code]}
    # What the teacher says just before and after a turn tells its kind, where its own words are unclear.
    turn_codes = {code_at[other.start_ms] for other in neighbours if other.label != BY_TEACHER.key}
    if student_acts := turn_codes & set(STUDENT_ACTS):
        allowed["student"] = sorted(student_acts)
    return allowed


def public_examples(folder: Path, sampler: random.Random) -> list[SentenceExample]:
    """A fresh sample of DATA/discourse. Punctuation that people wrote tells a question from a statement."""
    examples = []
    for read_talk, count in PUBLIC_SENTENCES:
        sentences = [text for text in read_talk(folder) if len(tokens(text)) in PUBLIC_LENGTHS]
        for kind, acts in ((QUESTION, QUESTIONS), (STATEMENT, NOT_QUESTIONS)):
            chosen = sampler.sample([text for text in sentences if ending(text) == kind], count)
            examples += [SentenceExample(text, {"teacher": acts}) for text in chosen]
    labelled = sampler.sample(discourse.labelled_acts(folder), PUBLIC_ACTS)
    return examples + [SentenceExample(text, {"teacher": [act]}) for text, act in labelled]


def with_question_tags(examples: list[SentenceExample], sampler: random.Random) -> list[SentenceExample]:
    """Ends some statements in "right?" or the like, which does not make them questions."""
    varied = []
    for example in examples:
        is_english_statement = example.text.isascii() and example.text.endswith(".")
        if is_english_statement and sampler.random() < TAGGED_SHARE:
            example = replace(example, text=example.text[:-1] + sampler.choice(TAGS))
        varied.append(example)
    return varied
