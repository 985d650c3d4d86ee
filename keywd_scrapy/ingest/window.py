"""A stream that can be read by offset."""

from collections.abc import Iterable


class Window:
    """Keeps the part of a stream that has been asked for and not yet forgotten."""

    def __init__(self, chunks: Iterable[bytes]) -> None:
        self._chunks = iter(chunks)
        self._kept = bytearray()
        self._end = 0
        self._forgotten = 0

    def read(self, start: int, size: int) -> bytes:
        """`size` bytes from `start`, or fewer at the end of the stream."""
        while self._end < start + size and self._fill():
            pass
        at = start - self._end + len(self._kept)
        return bytes(memoryview(self._kept)[at : at + size])

    def forget(self, before: int) -> None:
        """Give up everything before an offset, even if it has not been read yet."""
        self._forgotten = max(self._forgotten, before)
        del self._kept[: max(0, self._forgotten - self._end + len(self._kept))]

    def skip_to(self, needle: bytes, start: int) -> int | None:
        """The next offset of `needle` that is not forgotten. What comes before it then is."""
        self.forget(start)
        while (at := self._kept.find(needle)) < 0:
            self.forget(self._end - len(needle))
            if not self._fill():
                return None
        return self._end - len(self._kept) + at

    def _fill(self) -> bool:
        chunk = next(self._chunks, None)
        if chunk is None:
            return False
        self._kept += chunk
        self._end += len(chunk)
        self.forget(self._forgotten)
        return True
