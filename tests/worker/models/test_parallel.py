import pytest

from worker.models.parallel import ITEMS_AHEAD, made_ahead, map_on_threads


@pytest.mark.parametrize("threads", [1, 3])
def test_outcomes_keep_the_order_of_their_items(threads):
    assert map_on_threads(str, range(50), threads) == [str(number) for number in range(50)]


def test_only_a_few_items_are_made_ahead():
    numbers = iter(range(100))
    ahead = made_ahead(numbers)
    assert [next(ahead), next(ahead)] == [0, 1]
    ahead.close()
    assert next(numbers) == 2 + ITEMS_AHEAD


def test_a_failure_in_making_an_item_reaches_the_caller_in_its_turn():
    ahead = made_ahead(1 // number for number in (1, 0))
    assert next(ahead) == 1
    with pytest.raises(ZeroDivisionError):
        next(ahead)
