"""The loop around the Taylor series: inner steps, contacts, drag's work and samples.

The inner steps depend on the bodies alone. Any time that is asked for is read from the
polynomials of the step that covers it, so how a run is split or sampled changes nothing.
"""

import numpy as np

from gravlab.engine.contacts import NEVER, TOUCHING, Discs, approaching, can_touch
from gravlab.engine.drag import Drag
from gravlab.engine.film import Film, expose, next_mark
from gravlab.engine.jit import Floats, Integers, helper, inlined, kernel
from gravlab.engine.lanes import Lanes, as_lanes, total
from gravlab.engine.series import (
    DRAG_WORK,
    ORDER,
    SCALE,
    Series,
    move_on,
    offset,
    restart,
    state_at,
    time_at,
)
from gravlab.engine.taylor import expand

ARRIVED, CONTACT, PAUSED, STALLED = range(4)
# Entries of `plan`, which describes the inner step under way; each body's range follows them.
REACH, CONTACT_AT, FIRST, SECOND, RANGES = range(5)
UNSTARTED, UNEXPANDED = -2.0, -1.0  # values of REACH

PARTS = 8  # a step is searched for contacts in parts too short to hold two closest approaches
# Gauss-Legendre points and weights on [0, 1]: exact to rounding over an inner step.
_NODES = np.array([0.1834346424956498, 0.525532409916329, 0.7966664774136267, 0.9602898564975363])
_WEIGHTS = np.array([0.362683783378362, 0.3137066458778873, 0.2223810344533745, 0.1012285362903763])
_NODES, _WEIGHTS = np.r_[1 - _NODES, 1 + _NODES] / 2, np.r_[_WEIGHTS, _WEIGHTS] / 2


@kernel()
def advance_adaptively(
    series: Series,
    plan: Floats,
    order: Integers,
    drag: Drag,
    discs: Discs,
    film: Film,
    end: float,
    most_steps: int,
    motion: Floats,
) -> tuple[int, float, int, float]:
    """Go on to the time `end`, or to a contact, and write where the bodies are into `motion`.

    Returns what ended the loop, the time reached, the inner steps taken and drag's work so far.
    `motion` means nothing after PAUSED (`most_steps` were taken) or STALLED.
    """
    if plan[REACH] == UNSTARTED:
        work = series.clock[DRAG_WORK]
        restart(series, time_at(series, 0.0), series.clock[SCALE])
        series.clock[DRAG_WORK] = work
    steps = 0
    while True:
        if plan[REACH] < 0.0:
            if steps == most_steps:
                return PAUSED, time_at(series, 0.0), steps, 0.0
            plan[REACH], plan[CONTACT_AT], steps = expand(series), NEVER, steps + 1
            if len(discs.columns) and plan[REACH] > 0.0:
                plan_contact(series, discs, plan)
        reach, goal = plan[REACH], offset(series, end)
        if reach == 0.0:
            return STALLED, time_at(series, 0.0), steps, 0.0

        until = min(reach, plan[CONTACT_AT], goal)
        while offset(series, next_mark(film)) <= until:
            read_motion(series, offset(series, next_mark(film)), order, motion)
            expose(film, motion)
        work = series.clock[DRAG_WORK]
        if drag.rate != 0.0:
            work += _drag_work(series, drag, until)
        if until == goal or until == plan[CONTACT_AT]:
            if not read_motion(series, until, order, motion):
                return STALLED, time_at(series, 0.0), steps, 0.0
            if until == plan[CONTACT_AT]:
                return CONTACT, time_at(series, until), steps, work
            return ARRIVED, end, steps, work
        move_on(series, reach)
        series.clock[DRAG_WORK], plan[REACH] = work, UNEXPANDED


@helper()
def read_motion(series: Series, u: float, order: Integers, motion: Floats) -> bool:
    """Write the state at `u` in the user's order. False if a number is not finite."""
    out, check = as_lanes(motion), 0.0
    for i in range(len(order)):
        position, velocity = state_at(series, i, u)
        out[0, order[i], 0], out[1, order[i], 0] = position, velocity
        check += total(position * 0.0 + velocity * 0.0)
    return check == 0.0


@helper()
def _drag_work(series: Series, drag: Drag, u: float) -> float:
    """−γ ∫ Σ m v² dt, from the start of the step to `u`."""
    mean = 0.0
    for node in range(len(_NODES)):
        rest = state_at(series, 0, u * _NODES[node])[1] * drag.frame
        for i in range(len(series.gm)):
            velocity = state_at(series, i, u * _NODES[node])[1] - rest
            mean += _WEIGHTS[node] * drag.weight[i] * total(velocity * velocity)
    return -drag.rate * mean * u * series.clock[SCALE]


@helper()
def plan_contact(series: Series, discs: Discs, plan: Floats) -> None:
    """Find the first contact within the step."""
    p, reach = as_lanes(series.terms), plan[REACH]
    for i in range(len(series.gm)):
        farthest = 0.0
        for k in range(ORDER, 0, -1):
            farthest = (farthest + abs(p[k, i][0]) + abs(p[k, i][1])) * reach
        plan[RANGES + i] = farthest + TOUCHING * discs.radius[i]
    for i in discs.columns:
        for j in range(len(series.gm)):
            r, within = p[0, j] - p[0, i], plan[RANGES + i] + plan[RANGES + j]
            if total(r * r) <= within * within and can_touch(discs, i, j):
                u = _first_touch(series, discs, i, j, reach)
                if u < plan[CONTACT_AT]:
                    plan[CONTACT_AT], plan[FIRST], plan[SECOND] = u, i, j


@helper()
def _first_touch(series: Series, discs: Discs, i: int, j: int, reach: float) -> float:
    touch = (discs.radius[i] + discs.radius[j]) ** 2
    for part in range(PARTS):
        low, high = reach * part / PARTS, reach * (part + 1) / PARTS
        square, closing = _gap(series, i, j, low)
        if square <= TOUCHING * touch and (part == 0 or square <= touch):
            if discs.sticky or closing:
                return low
            continue
        square, still_closing = _gap(series, i, j, high)
        if square > touch and (still_closing or not closing):
            continue
        # Halve the interval, towards the first touch or, failing that, the closest approach.
        touched = square <= touch
        middle = (low + high) / 2
        while low < middle < high:
            square, closing = _gap(series, i, j, middle)
            if square <= touch or not (closing or touched):
                high, touched = middle, touched or square <= touch
            else:
                low = middle
            middle = (low + high) / 2
        if touched and (discs.sticky or _gap(series, i, j, high)[1]):
            return high
    return NEVER


@helper()
def _gap(series: Series, i: int, j: int, u: float) -> tuple[float, bool]:
    """The squared distance between two bodies at `u`, and whether it is shrinking."""
    position_i, velocity_i = state_at(series, i, u)
    position_j, velocity_j = state_at(series, j, u)
    r, v = position_j - position_i, (velocity_j - velocity_i) * np.sign(series.clock[SCALE])
    return total(r * r), approaching(r[0], r[1], v[0], v[1], _size(velocity_i) + _size(velocity_j))


@inlined
def _size(vector: Lanes) -> float:
    return abs(vector[0]) + abs(vector[1])
