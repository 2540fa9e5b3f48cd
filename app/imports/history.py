"""The states that a lecture's timeline has been in, for exports of Lectern 0.2, which do not record their origin."""

from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass

from app.timeline.corrections.applying import Correction, corrected
from app.timeline.model import Timeline

PROBES = 8  # states tried in each round of the search
MAX_REPLAYED = 100_000  # corrections, after which no further round begins; some seconds' work
TRUSTED_SHARE = 0.5  # of a file's facts; a state that has fewer comes from another analysis


@dataclass(frozen=True)
class History:
    machine: Timeline
    corrections: Sequence[Correction]  # in the order in which they were made
    now: Timeline

    def closest_to(self, facts: Set[tuple], facts_of: Callable[[Timeline], Set[tuple]]) -> tuple[Timeline, bool]:
        """The state whose facts differ least from a file's, and whether the file can have come from it.

        The difference grows with each correction before or after the export, so the search narrows in on its low point.
        """
        differences: dict[int, int] = {}  # by the number of corrections made
        low, high = 0, len(self.corrections)
        while True:
            step = max(1, (high - low) // PROBES)
            for count in {*range(low, high, step), high} - differences.keys():
                differences[count] = len(facts ^ facts_of(self._after(count)))
            best = min(sorted(differences), key=differences.__getitem__)
            if step == 1 or sum(differences) > MAX_REPLAYED:
                break
            low, high = max(low, best - step), min(high, best + step)
        state = self._after(best)
        return state, len(facts & facts_of(state)) >= TRUSTED_SHARE * len(facts)

    def _after(self, count: int) -> Timeline:
        return corrected(self.machine, self.corrections[:count])
