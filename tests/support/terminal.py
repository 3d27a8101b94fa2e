"""A pseudo-terminal that keeps what is written to it."""
import contextlib
import fcntl
import os
import re
import struct
import termios

from support.waiting import until

ESCAPE = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")


class Terminal:
    def __init__(self, columns: int) -> None:
        self._master, self.fd = os.openpty()
        fcntl.ioctl(self.fd, termios.TIOCSWINSZ, struct.pack("4H", 24, columns, 0, 0))
        os.set_blocking(self._master, False)
        self._raw = b""

    def close(self) -> None:
        os.close(self._master)
        os.close(self.fd)

    def raw(self) -> str:
        with contextlib.suppress(BlockingIOError):
            while True:
                self._raw += os.read(self._master, 1 << 16)
        return self._raw.decode()

    def screen(self) -> list[str]:
        """The lines as a person sees them. The last is the one that the cursor is in."""
        return [ESCAPE.sub("", line.rpartition("\r\x1b[K")[2]) for line in self.raw().split("\r\n")]

    def await_text(self, text: str) -> None:
        until(lambda: text in self.raw(), self.raw)
