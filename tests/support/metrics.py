"""Reads the Prometheus text format."""


def samples(text: str) -> dict[str, float]:
    """Values by name and labels. A sample with a timestamp, which node_exporter refuses, fails here too."""
    lines = [line.split(" ") for line in text.splitlines() if not line.startswith("#")]
    return {series: float(value) for series, value in lines}
