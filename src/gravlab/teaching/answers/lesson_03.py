"""Answers for lesson 3: why symplectic Euler closes orbits."""

from gravlab.teaching.exercises import Exercise, formula, number

_AS_SQUARE = "That has the band going as Δt². How did it change in the table?"

EXERCISES = {
    "3.2": Exercise(
        number(
            2.1,
            [
                (0.7, "The speed is not what is kept: the comet speeds up as it falls."),
                (0.7 / 3, "That has it slower when closer. Which product stays the same?"),
                (1.35, "That takes GM = 1, but this star's mass is unknown. Use L, not energy."),
                (6.3, "L contains r, not r²."),
            ],
        ),
        hint="at both points the velocity is at right angles to the position, so L = r v.",
        moral="Three times closer, three times faster: a short, wide triangle has the same area as "
        "a long, thin one.",
    ),
    "3.3": Exercise(
        number(
            0.0014,
            [
                (0.00014, _AS_SQUARE),
                (0.00007, _AS_SQUARE),
                (0.014, "The band does depend on Δt: look at the table again."),
                (0.14, "The band does not grow with the length of the run. That is the point!"),
            ],
            tolerance=0.05,
        ),
        hint="read from the table how the band depends on Δt. Does the number of orbits matter?",
        moral="A tenth of the step 0.01 gives a tenth of its band, and the length of the run does "
        "not come into it.",
    ),
    "3.4": Exercise(
        formula(
            lambda x, v, dt: x**2 + v**2 + dt * x * v,
            [{"x": 1.0, "v": 0.5, "dt": 0.1}, {"x": -0.3, "v": 2.0, "dt": 0.4}],
            [
                (lambda x, v, dt: x**2 + v**2 - dt * x * v, "That is kept when the kick is first."),
                (
                    lambda x, v, dt: x**2 + v**2,
                    "That is kept by the true motion, not by the steps.",
                ),
                (
                    lambda x, v, dt: (x**2 + v**2 + dt * x * v) / 2,
                    "That is kept too: now double it.",
                ),
            ],
        ),
        hint="try x² + v² + c·x·v, with x′ = x + v Δt and v′ = v − x′ Δt, and find c.",
        moral="The two orders err in opposite directions. Use half a step of each and the errors "
        "cancel: that is leapfrog, in lesson 5.",
    ),
}
