"""A relay between ib-ready and ibsim that records every request.

It also adds what ibsim lacks: M_Keys, any bytes in a description, and losses that take a timeout to notice.
"""
import contextlib
import selectors
import socket
import struct
import threading
from collections.abc import Callable
from functools import partial

from fabric.packet import Packet

# From ibsim.h: magic, client, type, length, and data that starts with a process or client number.
CONTROL = struct.Struct("=IIIII60s")
ERROR, CONNECT, DISCONNECT, SET_ISSM = 0, 1, 2, 9


def address(name: str) -> str:
    return f"\0{name}\0"


def bound_socket(name: str) -> socket.socket:
    end = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
    end.bind(address(name))
    return end


class Tap:
    def __init__(self, simulator_socket: str) -> None:
        self.socket_name = f"{simulator_socket}-tap"
        self.sent: list[Packet] = []
        self.joins = 0
        self.issm_opened = False
        self.loses: Callable[[Packet], bool] = lambda request: False
        self.edit: Callable[[Packet], None] = lambda reply: None
        self._simulator = simulator_socket
        self._clients: dict[int, tuple[socket.socket, socket.socket]] = {}

    def __enter__(self) -> "Tap":
        self._control = bound_socket(f"{self.socket_name}:ctl")
        self._upstream = bound_socket(f"{self._simulator}:ctl-tap")
        self._upstream.connect(address(f"{self._simulator}:ctl"))
        self._selector = selectors.DefaultSelector()
        self._selector.register(self._control, selectors.EVENT_READ, self._relay_control)
        self._open = True
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._open = False
        self._upstream.sendto(b"", self._control.getsockname())
        self._thread.join(5)
        for end in (self._control, self._upstream, *(end for ends in self._clients.values() for end in ends)):
            end.close()
        self._selector.close()

    def kinds(self) -> list[tuple[int, int]]:
        return [packet.kind for packet in self.sent]

    def _serve(self) -> None:
        while self._open:
            key, _ = self._selector.select()[0]
            # The client may have been killed meanwhile.
            with contextlib.suppress(ConnectionError):
                key.data()

    def _relay_control(self) -> None:
        request, sender = self._control.recvfrom(CONTROL.size)
        if not request:
            return
        _, client, kind, _, pid, _ = CONTROL.unpack(request)
        self.issm_opened |= kind == SET_ISSM
        far = bound_socket(f"{self._simulator}:in{pid}") if kind == CONNECT else None
        self._upstream.send(request)
        reply = self._upstream.recv(CONTROL.size)
        _, _, outcome, _, new_client, _ = CONTROL.unpack(reply)
        if far and outcome != ERROR:
            self._join(new_client, pid, far)
        elif kind == DISCONNECT:
            for end in self._clients.pop(client):
                self._selector.unregister(end)
                end.close()
        self._control.sendto(reply, sender)

    def _join(self, client: int, pid: int, far: socket.socket) -> None:
        self.joins += 1
        near = bound_socket(f"{self.socket_name}:out{client}")
        self._clients[client] = near, far
        far.connect(address(f"{self._simulator}:out{client}"))
        near.connect(address(f"{self.socket_name}:in{pid}"))
        self._selector.register(near, selectors.EVENT_READ, partial(self._relay_request, near, far))
        self._selector.register(far, selectors.EVENT_READ, partial(self._relay_reply, far, near))

    def _relay_request(self, near: socket.socket, far: socket.socket) -> None:
        request = Packet(near.recv(512))
        self.sent.append(request)
        if not self.loses(request):
            far.send(request.raw)

    def _relay_reply(self, far: socket.socket, near: socket.socket) -> None:
        reply = Packet(far.recv(512))
        self.edit(reply)
        with contextlib.suppress(OSError):
            near.send(reply.raw)
