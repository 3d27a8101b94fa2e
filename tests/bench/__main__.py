import sys
import tempfile
from pathlib import Path

from bench import check_cost, idle_monitor, many_devices, prolog_cost

for benchmark in (check_cost.measure, prolog_cost.measure, many_devices.measure, idle_monitor.measure):
    # In memory, as sysfs is.
    with tempfile.TemporaryDirectory(dir="/dev/shm") as scratch:
        benchmark(Path(sys.argv[1]).absolute(), Path(scratch))
