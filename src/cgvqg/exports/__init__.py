"""Turn results into files that other tools open: data sets, quizzes and spreadsheets."""

from cgvqg.exports.exporter import export
from cgvqg.exports.formats import FORMATS, Format, Style
from cgvqg.exports.selection import Selection
from cgvqg.exports.summary import Summary

__all__ = ["FORMATS", "Format", "Selection", "Style", "Summary", "export"]
