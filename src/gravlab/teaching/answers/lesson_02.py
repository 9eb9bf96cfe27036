"""Answers for lesson 2: why explicit Euler spirals outward."""

from math import pi

from gravlab.teaching.exercises import Exercise, choice, formula, number

_SECONDS_PER_YEAR = 365.25 * 86_400
_STEP_IN_YEARS = (1.01**3 - 1) / (6 * 4 * pi**2 * 100)

EXERCISES = {
    "2.2": Exercise(
        choice(
            "closest",
            {
                "farthest": "r³ is underneath in 1 + GM Δt²/r³. What does a large r do to that?",
                "same everywhere": "It would be on a circle. On an ellipse, r changes.",
            },
        ),
        hint="each step multiplies L by 1 + GM Δt²/r³.",
        moral="Ten times closer is a thousand times worse for each step. Close passes are where "
        "simulations go wrong, and lesson 4 is about them.",
    ),
    "2.3": Exercise(
        formula(
            lambda GM, a0, dt: 7 * a0**3 / (6 * GM * dt),
            [{"GM": 1.0, "a0": 1.0, "dt": 0.01}, {"GM": 3.0, "a0": 2.0, "dt": 0.005}],
            [
                (lambda GM, a0, dt: a0**3 / (6 * GM * dt), "That doubles a³. We want to double a."),
                (
                    lambda GM, a0, dt: 8 * a0**3 / (6 * GM * dt),
                    "a³ starts from a0³, not from zero.",
                ),
                (
                    lambda GM, a0, dt: 7 * a0**3 / (6 * GM * dt**2),
                    "That is the number of steps. How much time do they take?",
                ),
                (
                    lambda GM, a0, dt: 7 * a0**3 / 6 * GM * dt,
                    "Python reads x / 6 * GM * dt as dividing by 6 alone. Put brackets round all "
                    "that belongs underneath.",
                ),
            ],
        ),
        hint="put a = 2·a0 into a³ = a0³ + 6 GM Δt t, and solve for t.",
        moral="The time goes as 1/Δt: it is long for a small step, but it is never infinite.",
    ),
    "2.4": Exercise(
        number(
            _STEP_IN_YEARS * _SECONDS_PER_YEAR,
            [
                (_STEP_IN_YEARS, "That is in years. Give it in seconds."),
                (_STEP_IN_YEARS * _SECONDS_PER_YEAR / 3.03, "It is a that may grow by 1%, not a³."),
                (_STEP_IN_YEARS * _SECONDS_PER_YEAR * 4 * pi**2, "In these units, GM is not 1."),
            ],
            tolerance=0.03,
        ),
        hint="put a0 = 1, a = 1.01, t = 100 and GM = 4π² into the law, solve for Δt, and convert.",
        moral="About 40 seconds, or 78 million steps, for a poor result over a mere century. With "
        "the next lesson's method, a step of a whole day would do.",
    ),
}
