"""Says when the further rounds of a rerun would add nothing."""

from __future__ import annotations

import mmap
import re

from .outcome import Outcome

_SLOW_REDS_MS = 1500  # trial.SlowReds
_SIGNATURE = re.compile(r"987,?654,?321|gutcheck-wrong")
_RERUN, _ATTEMPTS, _REDS, _UNSIGNED, _RED_MS = range(5)


class Rounds:
    """Counts the mutants' attempts of the running rerun, in memory that forks share."""

    def __init__(self) -> None:
        self._counts = memoryview(mmap.mmap(-1, 5 * 8)).cast("q")

    def are_enough(self, rerun: int, mutants: int, outcome: Outcome, milliseconds: float) -> bool:
        """Add an attempt. A whole round is enough if all passed, or two reds are slow or show the value."""
        counts = self._counts
        if counts[_RERUN] != rerun:
            counts[_RERUN] = rerun
            counts[_ATTEMPTS] = counts[_REDS] = counts[_UNSIGNED] = counts[_RED_MS] = 0
        counts[_ATTEMPTS] += 1
        if outcome.status != "passed":
            counts[_REDS] += 1
            counts[_UNSIGNED] += not _SIGNATURE.search(outcome.message)
            counts[_RED_MS] += int(milliseconds)
        are_telling = counts[_REDS] >= 2 and (not counts[_UNSIGNED] or counts[_RED_MS] >= _SLOW_REDS_MS)
        return counts[_ATTEMPTS] % mutants == 0 and (not counts[_REDS] or are_telling)
