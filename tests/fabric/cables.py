"""The output of ib-ready --links and of iblinkinfo, in one form."""
import re
from typing import Any

# Description, port GUID, LID and port number.
End = tuple[str, int, int, int]

IBLINKINFO_LINE = re.compile(r'(0x\w+) " *(.*?)" +(\d+) +(\d+)\[.*LinkUp\)==> +(0x\w+) +(\d+) +(\d+)\[.*?\] "(.*?)"')


def from_links(links: list[dict[str, Any]]) -> list[list[End]]:
    return sorted(sorted((end["description"], int(end["port_guid"], 16), end["lid"], end["port"])
                         for end in (link["from"], link["to"])) for link in links)


def from_iblinkinfo(text: str) -> list[list[End]]:
    """Takes the output of --line, which has each cable once from either end."""
    cables = {tuple(sorted([(name, int(guid, 16), int(lid), int(port)),
                            (far_name, int(far_guid, 16), int(far_lid), int(far_port))]))
              for guid, name, lid, port, far_guid, far_lid, far_port, far_name in IBLINKINFO_LINE.findall(text)}
    return sorted(list(cable) for cable in cables)
