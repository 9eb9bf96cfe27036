"""Short exercises with instant feedback: a number, a choice, a formula or a goal to reach.

An `Exercise` has a judge: a function that looks at an answer and returns what is wrong with it, or
None. `number`, `choice` and `formula` make the usual judges.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gravlab.errors import SimulationError
from gravlab.teaching.attempt import Array, Attempt, Mistake, Unanswered, as_numbers, is_blank
from gravlab.teaching.report import Report

Judge = Callable[[Any], str | None]


@dataclass(frozen=True)
class Exercise:
    """One question's feedback.

    Parameters
    ----------
    judge : callable
        Takes an answer, and returns a sentence on what is wrong with it, or None if it is right.
    hint : str
        Shown while there is no answer, or a wrong one.
    moral : str
        Shown once the answer is right.
    """

    judge: Judge
    hint: str
    moral: str

    def check(self, answer: Any, subject: str = "This exercise") -> Report:
        """Judge an answer. A wrong or missing one gives a report, never an exception."""
        hint = f"Hint: {self.hint}"
        try:
            if answer is None or is_blank(answer):
                raise Unanswered
            problem = self.judge(answer)
        except Unanswered:
            return Report(subject, [hint], answered=False)
        except (Mistake, SimulationError) as mistake:
            problem = str(mistake)
        return Report(subject, [problem], [hint]) if problem else Report(subject, [], [self.moral])


def check(label: str, answer: Any) -> Report:
    """Check the answer to one of the course's exercises.

    Parameters
    ----------
    label : str
        The lesson and the exercise, such as ``"2.1"``.
    answer : object
        Whatever the exercise asks for. ``...`` gets a hint.
    """
    lesson = re.fullmatch(r"(\d\d?)\.\d+", label) if isinstance(label, str) else None
    module = f"gravlab.teaching.answers.lesson_{int(lesson[1]):02}" if lesson else None
    exercises = import_module(module).EXERCISES if module and find_spec(module) else {}
    if label not in exercises:
        known = f"one of {', '.join(exercises)}" if exercises else 'a string such as "2.1"'
        raise ValueError(f"There is no exercise {label!r}. The label should be {known}.")
    return exercises[label].check(answer, f"Exercise {label}")


def read_numbers(answer: Any, shape: tuple[int, ...] = (), what: str = "the answer") -> Array:
    """Return an answer as finite numbers of the given shape, or raise `Mistake`."""
    numbers = as_numbers(answer, what)
    if numbers.shape != shape:
        wanted = f"{' × '.join(map(str, shape))} numbers" if shape else "a single number"
        found = " × ".join(map(str, numbers.shape)) or "only one"
        raise Mistake(f"Expected {wanted} for {what}, but found {found}.")
    if not np.isfinite(numbers).all():
        raise Mistake(f"There is a nan or inf in {what}. Look for a division by zero.")
    return numbers


def _is_near(found: Array, expected: ArrayLike, tolerance: float) -> bool:
    return bool(_are_near(found, expected, tolerance).all())


def _are_near(found: Array, expected: ArrayLike, tolerance: float) -> np.ndarray:
    wanted = np.asarray(expected, dtype=float)
    # An entry that should be zero has no size of its own, so it borrows the largest entry's.
    scale = np.where(wanted == 0, np.abs(wanted).max(), np.abs(wanted))
    return np.abs(found - wanted) <= tolerance * scale


def number(
    expected: ArrayLike, mistakes: Sequence[tuple[ArrayLike, str]] = (), tolerance: float = 0.01
) -> Judge:
    """Make a judge for a number or a vector.

    Parameters
    ----------
    expected : array_like
        The right answer.
    mistakes : sequence of (array_like, str)
        Likely wrong answers, each with what to say about it.
    tolerance : float
        The relative error allowed.
    """

    def judge(answer: Any) -> str | None:
        found = read_numbers(answer, np.shape(expected))
        if _is_near(found, expected, tolerance):
            return None
        for wrong, remark in mistakes:
            if _is_near(found, wrong, tolerance):
                return remark
        if _is_near(-found, expected, tolerance):
            return "The size is right, but check the sign."
        if found.shape == (2,):
            first, second = _are_near(found, expected, tolerance)
            which = "The second number is" if first else "The first number is"
            return f"{which} off." if first or second else "Both numbers are off."
        if found.ndim:
            return "At least one of the numbers is off."
        return f"{found:.6g} is too {'large' if found > np.asarray(expected) else 'small'}."

    return judge


def choice(expected: str, mistakes: Mapping[str, str]) -> Judge:
    """Make a judge for one word out of several; ``mistakes`` has a reply to each wrong one."""

    def judge(answer: Any) -> str | None:
        word = str(answer).strip().casefold()
        replies = {option.casefold(): reply for option, reply in mistakes.items()}
        if word == expected.casefold():
            return None
        options = ", ".join(f'"{option}"' for option in sorted([expected, *mistakes]))
        return replies.get(word, f"Answer with one of {options}.")

    return judge


def formula(
    expected: Callable[..., Any],
    cases: Sequence[Mapping[str, Any]],
    mistakes: Sequence[tuple[Callable[..., Any], str]] = (),
    tolerance: float = 1e-6,
) -> Judge:
    """Make a judge for a short function, by the values that it returns.

    Parameters
    ----------
    expected : callable
        A right function.
    cases : sequence of dict
        Arguments to try, by name and in order.
    mistakes : sequence of (callable, str)
        Likely wrong functions, each with what to say about it.
    tolerance : float
        The relative error allowed.
    """

    def judge(answer: Any) -> str | None:
        attempt = Attempt(answer, *cases[0])
        shapes = [np.shape(expected(*case.values())) for case in cases]
        results = [
            read_numbers(attempt(*case.values()), shape, "the result")
            for case, shape in zip(cases, shapes, strict=True)
        ]

        def differences(function: Callable[..., Any]) -> list[str]:
            return [
                f"Given {', '.join(f'{name} = {value}' for name, value in case.items())}, "
                f"the function returns {np.array2string(result, precision=4)}, which is not right."
                for case, result in zip(cases, results, strict=True)
                if not _is_near(result, function(*case.values()), tolerance)
            ]

        failures = differences(expected)
        if not failures:
            return next(iter(attempt.changed_inputs()), None)
        return next((remark for wrong, remark in mistakes if not differences(wrong)), failures[0])

    return judge
