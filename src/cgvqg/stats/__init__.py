"""What a set of questions holds, and how much of it needs no photo."""

from cgvqg.stats.report import Report, describe

__all__ = ["Report", "describe"]
