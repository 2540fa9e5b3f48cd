"""Shares the work of one piece among threads, so that no core idles while the last piece is measured."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from typing import TypeVar

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")
ITEMS_AHEAD = 4  # enough to even out quick and slow ones


def map_on_threads(function: Callable[[Item], Outcome], items: Iterable[Item], threads: int) -> list[Outcome]:
    """`function` of each item, in their order, holding only a few items at a time."""
    if threads == 1:
        return [function(item) for item in items]
    outcomes: list[Outcome] = []
    remaining = iter(items)
    with ThreadPoolExecutor(threads) as pool:
        running = deque(pool.submit(function, item) for item in islice(remaining, 2 * threads))
        while running:
            outcomes.append(running.popleft().result())
            running.extend(pool.submit(function, item) for item in islice(remaining, 1))
    return outcomes


def made_ahead(items: Iterator[Item]) -> Iterator[Item]:
    """The same items, of which none is None. Another thread makes the next few while the caller works on one."""
    with ThreadPoolExecutor(1) as pool:
        coming = deque(pool.submit(next, items, None) for _ in range(ITEMS_AHEAD))
        while (item := coming.popleft().result()) is not None:
            coming.append(pool.submit(next, items, None))
            yield item
