"""Following pointers from text to text."""

from collections.abc import Mapping, Sequence


def roots(pointers: Mapping[bytes, bytes], max_steps: int) -> dict[bytes, bytes]:
    """The root of each text that is not its own."""
    found = {}
    for start in pointers:
        path = [start]
        for _ in range(max_steps + 1):
            path.append(pointers.get(path[-1], path[-1]))
        if (root := root_of(path)) != start:
            found[start] = root
    return found


def root_of(path: Sequence[bytes]) -> bytes:
    """Where a walk ends, on which a text without a pointer points to itself.

    A cycle's root is its lowest digest. A walk that has not ended leaves its start as it is.
    """
    cycle = path[path.index(path[-1]) : -1]
    return min(cycle, default=path[0])
