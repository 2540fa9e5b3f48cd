import time

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from worker.models.recent_vectors import RecentVectors


class Encoder:
    def __init__(self):
        self.asked = []

    def __call__(self, texts):
        self.asked += texts
        return np.array([[len(text), sum(map(ord, text))] for text in texts], np.float32).reshape(-1, 2)


@settings(max_examples=30, derandomize=True)
@given(st.lists(st.lists(st.text("abc", max_size=2), max_size=8), max_size=5))
def test_remembered_vectors_are_the_encoders_whatever_callers_do_to_them(calls):
    recent = RecentVectors(Encoder(), max_texts=3, kept_s=1)
    for texts in calls:
        vectors = recent(texts)
        assert np.array_equal(vectors, Encoder()(texts))
        vectors[:] = -1


def test_a_text_is_encoded_once_until_newer_ones_push_it_out():
    encoder = Encoder()
    recent = RecentVectors(encoder, max_texts=2)
    for texts in (["a", "b", "a"], ["b", "a"], ["c"], ["b", "a"]):
        recent(texts)
    assert encoder.asked == ["a", "b", "c", "a"]


def test_vectors_are_forgotten_after_a_while():
    encoder = Encoder()
    recent = RecentVectors(encoder, kept_s=0.01)
    for _ in range(500):
        recent(["a"])
        if len(encoder.asked) == 3:
            break
        time.sleep(0.01)
    assert encoder.asked == ["a"] * 3
