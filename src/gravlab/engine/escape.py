"""Whether a body has left for good.

Distance alone cannot say: a comet may go very far, and come back. Energy alone cannot either: in
a close tangle a body is often unbound for a moment, and then pulled back. So a body has escaped
when it is receding from the centre of mass of the rest, has the energy never to return, and is
past being interfered with. That last holds in either of two cases:

- the rest are bound to each other, it is beyond CLEAR times their size, and it is no one's moon;
- the whole system is unbound, and it is outrunning every other body singly.

The size of the rest is G Σ m_j m_k / 2|E|: for a pair, its semi-major axis; for one body, zero.

A member of a binary never passes that test, since its partner holds it. So the outermost clump of
bodies is also tried as a whole, under the first case, with its own size added to the rest's.
"""

import numpy as np

from gravlab.engine.direct import well
from gravlab.engine.groups import Company, Group, apart, belongs, depth, energy, moments
from gravlab.engine.jit import Floats, helper, inlined, kernel
from gravlab.engine.lanes import Lanes, as_lanes, total

NOBODY = -1
CLEAR = 5.0


@kernel()
def first_escape(company: Company, frames: Floats) -> tuple[int, int]:
    """The first of some motions in which a body has escaped, and that body; or NOBODY twice."""
    for frame in range(len(frames)):
        body = escaper(company, frames[frame])
        if body != NOBODY:
            return frame, body
    return NOBODY, NOBODY


@helper()
def escaper(company: Company, motion: Floats) -> int:
    """The lightest body that has escaped alone, or the heaviest of a clump that has, or NOBODY."""
    found = _lone_escaper(company, motion)
    # With three free bodies, a pair that leaves the third is the third leaving the pair.
    if found == NOBODY and len(company.sources) + company.anchored > 3:
        return _clump_escaper(company, motion)
    return found


@inlined
def _lone_escaper(company: Company, motion: Floats) -> int:
    state, mass, found, whole = as_lanes(motion), company.mass, NOBODY, np.nan
    for i in company.free:
        others = Group(i, 0.0, False)
        rest, products, centre, drift = moments(company, state, others)
        r, v = state[0, i, 0] - centre, state[1, i, 0] - drift
        if rest == 0.0 or total(r * v) < 0.0 or (found != NOBODY and mass[i] > mass[found]):
            continue
        kinetic, deep = _parting_energy(company, v, mass[i], rest), depth(company, state, i, others)
        if kinetic < deep or kinetic == 0.0:
            continue
        if np.isnan(whole):
            whole = energy(company, state, Group(NOBODY, 0.0, False))
        size = _size(company, products, whole - mass[i] * (kinetic - deep))
        alone = Group(i, 0.0, True)
        clear = _is_clear(size, r, kinetic, deep) and not _is_moon(company, state, alone, r)
        if clear or (whole > 0.0 and _outruns_all(company, state, i, rest + mass[i])):
            found = i
    return found


@helper()
def _clump_escaper(company: Company, motion: Floats) -> int:
    state, mass = as_lanes(motion), company.mass
    clump = _outermost_clump(company, state)
    others = Group(clump.hub, clump.radius, False)
    leader, free_mass, deep = NOBODY, 0.0, 0.0
    for i in company.free:
        if mass[i] > 0.0 and belongs(state, i, clump):
            leader = i if leader == NOBODY or mass[i] > mass[leader] else leader
            free_mass, deep = free_mass + mass[i], deep + mass[i] * depth(company, state, i, others)
    own, own_products, position, velocity = moments(company, state, clump)
    rest, products, centre, drift = moments(company, state, others)
    r, v = position - centre, velocity - drift
    if free_mass < own or own_products == 0.0 or total(r * v) < 0.0:
        return NOBODY
    own_size = _size(company, own_products, energy(company, state, clump))
    size = _size(company, products, energy(company, state, others))
    kinetic = _parting_energy(company, v, own, rest)
    clear = _is_clear(own_size + size, r, kinetic, deep / own)
    return leader if clear and not _is_moon(company, state, clump, r) else NOBODY


@inlined
def _outermost_clump(company: Company, state: Lanes) -> Group:
    """The body furthest from the heaviest, and all that are CLEAR times nearer to it than that."""
    heaviest = outermost = company.sources[0]
    for i in company.sources:
        if company.mass[i] > company.mass[heaviest]:
            heaviest = i
    for i in company.sources:
        if apart(state, i, heaviest) > apart(state, outermost, heaviest):
            outermost = i
    return Group(outermost, apart(state, outermost, heaviest) / CLEAR, True)


@inlined
def _parting_energy(company: Company, v: Lanes, mass: float, rest: float) -> float:
    """Per unit of the leaver's mass, so that a massless body is no special case."""
    return total(v * v) / 2 * (1.0 if company.anchored else rest / (rest + mass))


@inlined
def _size(company: Company, products: float, own_energy: float) -> float:
    if products == 0.0:
        return 0.0
    return company.G * products / (-2 * own_energy) if own_energy < 0.0 else np.inf


@inlined
def _is_clear(size: float, r: Lanes, kinetic: float, deep: float) -> bool:
    nearness = size / np.sqrt(total(r * r))
    # A group is not a point, and its stirring can still take about this much energy.
    return CLEAR * nearness < 1.0 and kinetic >= deep * (1 + 4 * nearness**2)


@helper()
def _is_moon(company: Company, state: Lanes, leaver: Group, r: Lanes) -> bool:
    """Whether a leaver is bound to its neighbours, whose orbit lends it speed for a while.

    The size of the rest says nothing of them, since one tight pair can make it small.
    """
    own, _, position, velocity = moments(company, state, leaver)
    if own == 0.0:
        position, velocity = state[0, leaver.hub, 0], state[1, leaver.hub, 0]
    around = Group(leaver.hub, max(leaver.radius, np.sqrt(total(r * r)) / 2), True)
    mass, _, centre, drift = moments(company, state, around)
    if mass == own:
        return False
    lever = mass / (mass - own)  # from the common centre to the neighbours' own
    gap, v = (position - centre) * lever, (velocity - drift) * lever
    return total(v * v) / 2 < -company.G * mass * well(gap[0], gap[1], company.softening_squared)


@inlined
def _outruns_all(company: Company, state: Lanes, i: int, all_mass: float) -> bool:
    """Whether body i would leave each other body, even if that one had all the mass."""
    for j in company.sources:
        if j != i:
            r, v = state[0, i, 0] - state[0, j, 0], state[1, i, 0] - state[1, j, 0]
            outward = total(r * v) / np.sqrt(total(r * r))
            deep = -company.G * all_mass * well(r[0], r[1], company.softening_squared)
            if not (outward > 0.0 and outward * outward / 2 > deep):
                return False
    return True
