"""Containers for jobs. ../container.py is the way in, and plugin.c has Slurm call it."""
