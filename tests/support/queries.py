"""Random queries with operators, each with what Python's sets make of it."""

import operator

from hypothesis import strategies as st

_BINARY = {"OR": operator.or_, "AND": operator.and_, "NOT": operator.sub}


def expressions(parts):
    """Pairs of a text and a function of `pages_of(part)` and all pages. Each has an operator."""
    leaves = st.sampled_from(parts).map(lambda part: (part, lambda pages_of, _: pages_of(part)))
    return _operations(st.recursive(leaves, _operations, max_leaves=4))


def _operations(operands):
    binary = st.builds(_joined, operands, st.sampled_from(sorted(_BINARY)), operands)
    return binary | operands.map(_negated)


def _joined(left, name, right):
    def evaluate(*given):
        return _BINARY[name](left[1](*given), right[1](*given))

    return f"({left[0]} {name} {right[0]})", evaluate


def _negated(operand):
    return f"(NOT {operand[0]})", lambda pages_of, every: set(every) - operand[1](pages_of, every)
