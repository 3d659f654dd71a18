"""Lets callers use the worker one at a time, urgent ones first."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from cuelight.matching.messages import ModelNotReady


class Turnstile:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._busy = self._slow = False
        self._urgent_callers = 0

    @contextmanager
    def enter(self, *, urgent: bool, patient: bool) -> Iterator[None]:
        with self._changed:
            self._urgent_callers += urgent
            try:
                while self._busy or (self._urgent_callers and not urgent):
                    if self._slow and not patient:
                        raise ModelNotReady("The model is starting.")
                    self._changed.wait()
            finally:
                self._urgent_callers -= urgent
            self._busy = True
        try:
            yield
        finally:
            with self._changed:
                self._busy = self._slow = False
                self._changed.notify_all()

    def set_slow(self, slow: bool) -> None:
        """The caller inside will take seconds, so those who are not patient should stop waiting."""
        with self._changed:
            self._slow = slow
            self._changed.notify_all()
