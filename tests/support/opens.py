"""Counts how often a file is opened: the way to see, from outside, what was read and when."""
import ctypes
import os
import struct
from pathlib import Path

from support.waiting import until

IN_CLOSE_NOWRITE, IN_OPEN = 0x10, 0x20
EVENT = struct.Struct("iIII")


class Opens:
    def __init__(self, path: Path) -> None:
        libc = ctypes.CDLL(None, use_errno=True)
        self._path, self._opened = path, 0
        self._fd = libc.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC)
        # The folder, since updates replace the file. Closes too, since inotify merges equal events in a row.
        watch = libc.inotify_add_watch(self._fd, bytes(path.parent), IN_OPEN | IN_CLOSE_NOWRITE)
        assert watch >= 0, os.strerror(ctypes.get_errno())

    def close(self) -> None:
        os.close(self._fd)

    def count(self) -> int:
        try:
            while events := os.read(self._fd, 1 << 16):
                while events:
                    _, mask, _, size = EVENT.unpack_from(events)
                    if events[EVENT.size:EVENT.size + size].rstrip(b"\0") == os.fsencode(self._path.name):
                        self._opened += bool(mask & IN_OPEN)
                    events = events[EVENT.size + size:]
        except BlockingIOError:
            pass
        return self._opened

    def await_more(self, opens: int = 4) -> None:
        """The default is enough for one whole look to have begun and been reported."""
        wanted = self.count() + opens
        until(lambda: self.count() >= wanted, lambda: f"{self._path} was opened {self._opened} times")
