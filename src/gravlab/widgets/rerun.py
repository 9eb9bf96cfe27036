"""Physics or artefact? Repeat an experiment more carefully, and see from when it differs."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from time import perf_counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gravlab.errors import SimulationError
from gravlab.simulation import Simulation
from gravlab.widgets import theme
from gravlab.widgets.bodies import FEW, prominent
from gravlab.widgets.exact import separation, steps_until
from gravlab.widgets.logbook import Logbook, Setting
from gravlab.widgets.racer import Style
from gravlab.widgets.scales import natural_view

# Two runs disagree once they are this share of the scene's view apart: about 14 pixels.
TOLERANCE = 0.03
_SAMPLES, _MOST_TRACED, _POINTS_A_RUN = 1000, 6, 3000
_SLICE_SECONDS = 0.004
_WATCHED = Style("As watched", theme.MUTED, ())
_HALVED = Style("At Δt/2", theme.VERMILION, theme.DASHES[1])
_ADAPTIVE = Style("Adaptive", theme.GREEN, theme.DASHES[2])
_NUDGED = _ADAPTIVE._replace(label="Start nudged")
# A few dozen rounding errors, which is about what an adaptive run gathers.
_NUDGE = 1e-14


@dataclass
class Run:
    """One repeat of the experiment.

    Attributes
    ----------
    overrides : dict
        Settings that stay fixed, whatever the user chose.
    step_share : float
        Its Δt, as a share of the user's.
    samples : list of ndarray
        The positions of the traced bodies, NaN if absent, and last the centre of mass.
    gaps : list of float
        Its distance from the watched run at each sample.
    disagrees_from : float or None
        The time at which it first parted from the watched run.
    parting : int or None
        The number of the sample at that time.
    failure : str
        Why it could not go on, if it could not.
    """

    style: Style
    simulation: Simulation
    overrides: dict[str, str] = field(default_factory=dict)
    step_share: float = 1.0
    samples: list[NDArray[np.float64]] = field(default_factory=list)
    gaps: list[float] = field(default_factory=list)
    disagrees_from: float | None = None
    parting: int | None = None
    failure: str = ""

    def assign(self, name: str, value: Any) -> None:
        """Follow one of the user's settings."""
        if name == "dt":
            value = value * self.step_share
        setattr(self.simulation, name, self.overrides.get(name, value))

    def run_to(self, time: float) -> Iterator[None]:
        """Take whole steps until this time, pausing every few milliseconds."""
        simulation = self.simulation
        while not self.failure and (steps := steps_until(simulation, time)) > 0:
            try:
                simulation.step_within(_SLICE_SECONDS, steps)
            except (SimulationError, ValueError) as error:
                self.failure = str(error)
            yield


def _values(logbook: Logbook, name: str) -> list[Any]:
    """Every value that a setting has had in the experiment."""
    settings = (change for change in logbook.changes if isinstance(change, Setting))
    later = [setting.value for setting in settings if setting.name == name]
    return [getattr(logbook.origin, name), *later]


def _shortcuts(logbook: Logbook) -> str:
    """Name the departures from Newton's law that were in force at some time."""
    gravities = _values(logbook, "gravity")
    found = {
        "the softening": any(_values(logbook, "softening")),
        "the tree": "tree" in gravities,
        "heaviest-only gravity": "heaviest" in gravities,
    }
    return " or ".join(shortcut for shortcut, taken in found.items() if taken)


class Rerun:
    """Repeats a logbook's experiment up to the present: as it was, at Δt/2, and adaptively.

    Each slider move and edit is made again at the same time. Nothing runs until `work` is called.

    Attributes
    ----------
    watched, halved : Run
    adaptive : Run or None
        None if the scene is too large. If the experiment was itself adaptive, this run starts
        a hair's breadth away, to show whether chaos has magnified its rounding errors.
    tolerance : float
        The distance at which two runs disagree.
    times : list of float
        The time of each sample so far.
    traced : ndarray
        The ids of the bodies whose paths are kept.
    progress : float
        From 0 to 1.
    """

    def __init__(self, logbook: Logbook, present: Simulation) -> None:
        origin, self._changes, self._end = logbook.origin, list(logbook.changes), present.time
        moments = [origin.time, *(change.time for change in self._changes), self._end]
        self._duration = float(np.abs(np.diff(moments)).sum())
        if not self._duration:
            raise ValueError("Nothing has happened yet. Let the scene play, and then check it.")
        self.watched = Run(_WATCHED, origin.copy())
        self.halved = Run(_HALVED, origin.copy(), step_share=0.5)
        self.halved.assign("dt", origin.dt)
        self._always_adaptive = all(name == "adaptive" for name in _values(logbook, "integrator"))
        self._shortcuts = _shortcuts(logbook)
        self.adaptive: Run | None = None
        span = natural_view(origin)[1]
        if self._always_adaptive:
            self.adaptive = Run(_NUDGED, origin.copy())
            for body in prominent(origin, 2)[-1:]:
                nudged = origin.position[body] + _NUDGE * (span + abs(origin.position[body]))
                self.adaptive.simulation.edit(body, position=nudged)
        elif logbook.small:
            self.adaptive = Run(_ADAPTIVE, origin.copy(), {"integrator": "adaptive"})
            self.adaptive.assign("integrator", origin.integrator)
        self.checks = [self.halved, self.adaptive] if self.adaptive else [self.halved]
        self.tolerance = TOLERANCE * span
        self.traced = present.ids[prominent(present, _MOST_TRACED)]
        self._samples = min(_SAMPLES, _POINTS_A_RUN // max(len(self.traced), 1))
        self._scene, self._crowd = origin.scene, len(present) > FEW
        self.times: list[float] = []
        self.progress, self.finished = 0.0, False
        self._steps = self._replay()

    @property
    def runs(self) -> list[Run]:
        """The watched run, and those that check it."""
        return [self.watched, *self.checks]

    @property
    def disagrees_from(self) -> float | None:
        """The time at which a check first parted from the watched run, or None if none has."""
        partings = [run.parting for run in self.checks if run.parting is not None]
        return self.times[min(partings)] if partings else None

    def work(self, seconds: float = math.inf) -> None:
        """Go on for about this much wall time, or until `finished`."""
        deadline = perf_counter() + seconds
        for _ in self._steps:
            if perf_counter() > deadline:
                return
        self.progress, self.finished = 1.0, True

    @property
    def verdict(self) -> str:
        """The finding, in words."""
        gap = theme.pretty(self.tolerance, 2, self._scene.length_unit)
        time = self.disagrees_from
        if time is None:
            who = "nine bodies in ten" if self._crowd else "the runs"
            sentences = [f"Physics: up to {self._at(self.times[-1])} {who} agree within {gap}."]
            if self._shortcuts:
                sentences.append(f"That does not test {self._shortcuts}, which all the runs share.")
        else:
            who = "a tenth of the bodies are" if self._crowd else "a body is"
            parted = [
                run.gaps[run.parting or 0] for run in self.checks if run.disagrees_from == time
            ]
            how = "one of them cannot go on" if np.isnan(parted).all() else f"{who} over {gap} off"
            cause = "rounding error" if self._always_adaptive else "Δt"
            sentences = [
                f"The runs disagree from {self._at(time)}, when {how}. From then on the path"
                f" depends on {cause}, and is partly artefact."
            ]
        sentences += [f"{run.style.label}: {run.failure}" for run in self.runs if run.failure]
        if self._always_adaptive:
            sentences.append(
                "Adaptive ignores Δt, so the real test is the start nudged in its 14th digit."
            )
        elif self.adaptive is None:
            sentences.append("The scene is too large for an adaptive run.")
        return " ".join(sentences)

    def finding(self, run: Run) -> str:
        """Say in a few words how one run compares so far."""
        if run is self.watched:
            return run.style.label
        if run.disagrees_from is None:
            return f"{run.style.label}: agrees"
        return f"{run.style.label}: differs from {self._at(run.disagrees_from)}"

    def __repr__(self) -> str:
        return self.verdict if self.finished else f"<Rerun: {self.progress:.0%} done>"

    def _at(self, time: float) -> str:
        return f"t = {theme.pretty(time, 3, self._scene.time_unit)}"

    def _replay(self) -> Iterator[None]:
        self._sample()
        for change in self._changes:
            yield from self._run_to(change.time)
            for run in self.runs:
                if isinstance(change, Setting):
                    run.assign(change.name, change.value)
                elif not run.failure:
                    yield from change.repeat(run.simulation)
            yield
        yield from self._run_to(self._end)
        self._sample()

    def _run_to(self, end: float) -> Iterator[None]:
        """Bring every run to this time, comparing them on the way."""
        watched = self.watched.simulation
        start, dt = watched.time, watched.dt
        steps = steps_until(watched, end)
        stride = max(1, math.ceil(self._duration / self._samples / abs(dt)))
        done = 0
        while done < steps and not self.watched.failure:
            taken = min(stride, steps - done)
            done += taken
            for run in self.runs:
                yield from run.run_to(end if done == steps else start + done * dt)
            self.progress = min(self.progress + taken * abs(dt) / self._duration, 1.0)
            # A dragged slider cuts the run into more pieces than are worth keeping.
            if self.progress * self._samples > len(self.times) - 0.5:
                self._sample()

    def _sample(self) -> None:
        watched = self.watched.simulation
        self.times.append(watched.time)
        for run in self.runs:
            simulation = run.simulation
            sample = np.full((len(self.traced) + 1, 2), np.nan)
            if not run.failure:
                rows, indices = np.nonzero(self.traced[:, None] == simulation.ids)
                sample[rows], sample[-1] = simulation.position[indices], simulation.centre_of_mass()
            run.samples.append(sample)
        for run in self.checks:
            run.gaps.append(math.nan if run.failure else separation(watched, run.simulation))
            if run.parting is None and not run.gaps[-1] <= self.tolerance:
                run.parting, run.disagrees_from = len(self.times) - 1, watched.time
