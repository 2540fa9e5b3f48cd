"""The models of one process, each loaded on first use: a runtime that was loaded before a fork can hang."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import TypeVar

import cv2
from threadpoolctl import threadpool_limits

from worker.inference.face import FaceReader
from worker.inference.people import PeopleFinder
from worker.inference.pose import PoseReader
from worker.inference.text import TextReader

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


class Models:
    def __init__(self, folder: Path, threads: int) -> None:
        self.folder, self.threads = folder, threads
        # Their own thread pools spin on arrays this small, and cost more than they save.
        cv2.setNumThreads(0)
        threadpool_limits(1)

    @cached_property
    def people(self) -> PeopleFinder:
        return PeopleFinder(self.folder, self.threads)

    @cached_property
    def pose(self) -> PoseReader:
        return PoseReader(self.folder, self.threads)

    @cached_property
    def face(self) -> FaceReader:
        return FaceReader(self.folder, self.threads)

    @cached_property
    def text(self) -> TextReader:
        return TextReader()

    def map(self, function: Callable[[Item], Outcome], items: Iterable[Item]) -> list[Outcome]:
        """`function` of each item on this process's threads, holding only a few items at a time."""
        outcomes: list[Outcome] = []
        remaining = iter(items)
        with ThreadPoolExecutor(self.threads) as pool:
            while batch := list(islice(remaining, 2 * self.threads)):
                outcomes += pool.map(function, batch)
        return outcomes
