"""Prints polynomials.h, before clang-format. Needs mpmath.

Each fit is a weighted least-squares one, reweighted by Lawson's method until it is nearly minimax.
Coefficients are then rounded one at a time, and those still free make up for each rounding.
"""

from collections.abc import Callable
from typing import TypeAlias

import mpmath as mp

Real: TypeAlias = mp.mpf
Function: TypeAlias = Callable[[Real], Real]
Interval: TypeAlias = tuple[Real, Real]

mp.mp.dps = 90
NODES = 160
REWEIGHTINGS = 12
TYPES = {"float": (24, "F"), "double": (53, "")}

EXP_REACH = mp.log(2) / 2 * 1.001
LOG_REACH = (3 - mp.sqrt(8)) ** 2
# The quadrant of a large argument can be misjudged a little.
SINE_REACH = {"float": (mp.pi / 4 * 1.06) ** 2, "double": (mp.pi / 4 * 1.01) ** 2}
ERF_REACH = {"float": 3, "double": 5}


def of_root(function: Function) -> Function:
    return lambda z: function(mp.sqrt(z))


def fits(real: str) -> list[tuple[str, str, Interval, tuple[int, int], Function, Function]]:
    """Name, meaning, interval, terms for float and double, function, and what an error in it costs."""
    return [
        ("kExp", "e^r = 1 + r + r^2 P(r), |r| <= ln(2) / 2", (-EXP_REACH, EXP_REACH), (5, 10),
         lambda r: (mp.expm1(r) - r) / r**2, lambda r: r**2 / mp.expm1(r)),
        ("kLog", "2 atanh(s) = 2 s + s^3 P(s^2), |s| <= 3 - sqrt(8)", (0, LOG_REACH), (3, 7),
         of_root(lambda s: 2 * (mp.atanh(s) - s) / s**3), lambda z: z / 2),
        ("kFineLog", "2 atanh(s) = 2 s + 2/3 s^3 + s^5 P(s^2), likewise", (0, LOG_REACH), (3, 7),
         of_root(lambda s: 2 * (mp.atanh(s) - s - s**3 / 3) / s**5), lambda z: z**2 / 2),
        ("kSin", "sin(r) = r + r^3 P(r^2), |r| <= pi / 4 and a little", (0, SINE_REACH[real]), (3, 6),
         of_root(lambda r: (mp.sin(r) - r) / r**3), of_root(lambda r: r**3 / mp.sin(r))),
        ("kCos", "cos(r) = 1 + r^2 P(r^2), likewise", (0, SINE_REACH[real]), (4, 7),
         of_root(lambda r: (mp.cos(r) - 1) / r**2), of_root(lambda r: r**2 / mp.cos(r))),
        ("kAtan", "atan(t) = t + t^3 P(t^2), |t| <= 1/2", (0, 0.25), (5, 12),
         of_root(lambda t: (mp.atan(t) - t) / t**3), of_root(lambda t: t**3 / mp.atan(t))),
        ("kErf", "erf(x) = x + x P(x^2), |x| <= 1", (0, 1), (7, 12),
         of_root(lambda x: mp.erf(x) / x - 1), of_root(lambda x: x / mp.erf(x))),
        ("kErfTail", "erf(1 + t) = 1 - e^P(t), 0 <= t <= 3 for float and 5 for double", (0, ERF_REACH[real]), (7, 17),
         lambda t: mp.log(mp.erfc(1 + t)), lambda t: mp.erfc(1 + t) / mp.erf(1 + t)),
    ]  # fmt: skip


def solve(powers: list[list[Real]], targets: list[Real], weights: list[Real], first: int, terms: int) -> list[Real]:
    """The coefficients from `first` on that best give the targets."""
    moments = [mp.fdot(weights, power) for power in powers]
    weighted = [weight * target for weight, target in zip(weights, targets, strict=True)]
    free = range(first, terms)
    matrix = mp.matrix([[moments[i + j] for j in free] for i in free])
    return list(mp.lu_solve(matrix, [mp.fdot(weighted, powers[i]) for i in free]))


def fit(interval: Interval, terms: int, function: Function, cost: Function, digits: int) -> tuple[list[Real], Real]:
    low, high = interval
    nodes = [low + (high - low) * (1 + mp.cospi(mp.mpf(2 * i + 1) / (2 * NODES))) / 2 for i in range(NODES)]
    powers = [[x**k for x in nodes] for k in range(2 * terms - 1)]
    targets, costs = [function(x) for x in nodes], [abs(cost(x)) for x in nodes]
    weights = [c**2 for c in costs]
    for _ in range(REWEIGHTINGS):
        highest_first = solve(powers, targets, weights, 0, terms)[::-1]
        weights = [
            w * c * abs(mp.polyval(highest_first, x) - y)
            for w, c, x, y in zip(weights, costs, nodes, targets, strict=True)
        ]
        total = sum(weights)
        weights = [w / total for w in weights]
    rounded = []
    for k in range(terms):
        exact = solve(powers, targets, weights, k, terms)[0]
        with mp.workprec(digits):
            rounded.append(+exact)
        targets = [y - rounded[-1] * power for y, power in zip(targets, powers[k], strict=True)]
    return rounded, max(c * abs(y) for c, y in zip(costs, targets, strict=True))


def literal(value: Real, suffix: str) -> str:
    mantissa, exponent = float(value).hex().split("p")
    return f"{mantissa.rstrip('0').rstrip('.')}p{exponent}{suffix}"


print("#pragma once\n\n// Written by fit_polynomials.py. Coefficients go from the lowest power up.\n//")
for name, meaning, *_details in fits("float"):
    print(f"//   {name:9} {meaning}")
print("\n#include <array>\n\nnamespace tensor::kernels {\n\ntemplate <class Real>\nstruct Fits;")
for column, (real, (digits, suffix)) in enumerate(TYPES.items()):
    print(f"\ntemplate <>\nstruct Fits<{real}> {{")
    for name, _, interval, terms, function, cost in fits(real):
        coefficients, error = fit(interval, terms[column], function, cost, digits)
        print(f"  // Relative error 2^{float(mp.log(error, 2)):.1f}")
        print(f"  static constexpr std::array {name}{{{', '.join(literal(c, suffix) for c in coefficients)}}};")
    print("};")
print("\n}  // namespace tensor::kernels")
