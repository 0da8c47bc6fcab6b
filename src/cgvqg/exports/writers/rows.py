"""Our own JSON Lines again, after filters, balancing, splitting or corrections."""

from pathlib import Path

from cgvqg.exports.spool import Part


def write(part: Part, target: Path) -> None:
    with target.open("w", encoding="ascii", newline="") as file:
        file.writelines(item.row.to_json() + "\n" for item in part)
