import asyncio

from app.reports.turns import Turns
from tests.helpers.loops import run_async


def test_a_batch_of_pdfs_takes_one_place_and_lets_others_pass():
    started, running, peaks = [], [], []

    async def render(turns, person):
        async with turns.take(person):
            started.append(person)
            running.append(person)
            peaks.append((len(running), running.count(person)))
            for _ in range(10):
                await asyncio.sleep(0)
            running.remove(person)

    async def ask(people):
        turns = Turns(2)
        await asyncio.gather(*(render(turns, person) for person in people))

    run_async(ask, "aaaaaaaabc")
    assert "".join(started) == "abcaaaaaaa"
    assert set(peaks) == {(1, 1), (2, 1)}
