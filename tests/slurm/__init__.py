"""A benchmark of what the Slurm script costs slurmctld. tests/slurm/bench runs it."""
