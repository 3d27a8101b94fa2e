"""A management datagram as it travels between libumad2sim and ibsim."""
import socket
import struct

LID_ROUTED, DIRECTED, SA, PERFORMANCE = 0x01, 0x81, 0x03, 0x04
GET = 0x01
CLASS_PORT_INFO, NODE_DESCRIPTION, NODE_INFO, PORT_INFO, SM_INFO, PATH_RECORD = 0x01, 0x10, 0x11, 0x15, 0x20, 0x35

ENVELOPE_SIZE = 32


class Packet:
    def __init__(self, raw: bytes) -> None:
        self.raw = bytearray(raw)
        self.mad = memoryview(self.raw)[ENVELOPE_SIZE:]
        self.lid = socket.ntohs(struct.unpack_from("=I", raw)[0])
        self.management_class, self.method = self.mad[1], self.mad[3] & 0x7f
        self.attribute, self.modifier, self.mkey = struct.unpack_from("!H2xIQ", self.mad, 16)
        self.uses_qp0 = self.management_class in (LID_ROUTED, DIRECTED)
        # The exit port at each node, in a reply as in its request.
        self.route = tuple(self.mad[129:129 + self.mad[7]]) if self.management_class == DIRECTED else None
        self.data = self.mad[64:128]

    @property
    def kind(self) -> tuple[int, int]:
        return self.management_class, self.attribute

    def __repr__(self) -> str:
        return f"<class {self.management_class:#x} attribute {self.attribute:#x} to {self.route or self.lid}>"
