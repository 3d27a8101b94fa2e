"""Stands in for systemd's end of $NOTIFY_SOCKET."""
import socket
import uuid

from support.waiting import until


class NotifySocket:
    def __init__(self) -> None:
        # Abstract, because pytest's temporary paths can be too long for a socket.
        name = f"ib-ready-test-{uuid.uuid4().hex}"
        self.address = "\0" + name
        self.env = {"NOTIFY_SOCKET": "@" + name}
        self._socket = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM | socket.SOCK_NONBLOCK)
        self._socket.bind(self.address)
        self._lines: list[str] = []

    def close(self) -> None:
        self._socket.close()

    def lines(self) -> list[str]:
        """Every assignment received so far, in order."""
        try:
            while True:
                self._lines += self._socket.recv(65536).decode().splitlines()
        except BlockingIOError:
            return list(self._lines)

    def ready(self) -> bool:
        return "READY=1" in self.lines()

    def statuses(self) -> list[str]:
        return [line.removeprefix("STATUS=") for line in self.lines() if line.startswith("STATUS=")]

    def await_ready(self) -> None:
        until(self.ready, self.lines)

    def await_status(self, text: str) -> str:
        """Waits until the newest status contains `text`, and returns it."""
        return until(lambda: "".join(status for status in self.statuses()[-1:] if text in status), self.lines)
