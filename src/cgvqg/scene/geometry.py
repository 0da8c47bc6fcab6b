"""A box, and what two boxes say of how their things stand. Left and right are the viewer's."""

from collections.abc import Callable
from typing import NamedTuple

EDGE = 0.015  # a box this near the photo's edge is taken to be cut by it


class Box(NamedTuple):
    """In fractions of the photo."""

    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def area(self) -> float:
        return max((self.right - self.left) * (self.bottom - self.top), 1e-6)

    @property
    def x(self) -> float:
        return (self.left + self.right) / 2

    @property
    def y(self) -> float:
        return (self.top + self.bottom) / 2

    def is_cut(self, side: str) -> bool:
        return not EDGE < getattr(self, side) < 1 - EDGE

    def part(self, left: float, top: float, right: float, bottom: float) -> "Box":
        """The box at these fractions of this one."""
        x, y, width, height = self.left, self.top, self.width, self.height
        return Box(x + left * width, y + top * height, x + right * width, y + bottom * height)

    def share_in(self, other: "Box") -> float:
        across = min(self.right, other.right) - max(self.left, other.left)
        down = min(self.bottom, other.bottom) - max(self.top, other.top)
        return max(across, 0) * max(down, 0) / self.area

    def overlap(self, other: "Box") -> float:
        """Intersection over union."""
        shared = self.share_in(other) * self.area
        return shared / max(self.area + other.area - shared, 1e-9)


def is_left_of(a: Box, b: Box) -> bool:
    return a.right - b.left < 0.25 * min(a.width, b.width)


def is_just_left_of(a: Box, b: Box) -> bool:
    """Also near it, and at its height."""
    level = min(a.bottom, b.bottom) - max(a.top, b.top) > 0.5 * min(a.height, b.height)
    # Where they are very unlike in size, one is most likely far behind the other.
    return (
        level
        and 0.1 < a.area / b.area < 10
        and is_left_of(a, b)
        and b.left - a.right < min(0.15, max(a.width, b.width))
    )


def is_on(a: Box, b: Box) -> bool:
    return a.share_in(b.part(0, -0.6, 1, 1)) > 0.9 and a.area < b.area and b.top < a.bottom < b.bottom


def is_holding(person: Box, thing: Box) -> bool:
    within_reach = person.part(-0.1, -0.1, 1.1, 0.85)
    return (
        thing.share_in(person) > 0.05 and thing.share_in(within_reach) > 0.25 and thing.area < 2 * person.area
    )


def is_riding(person: Box, thing: Box) -> bool:
    astride = (
        thing.left < person.x < thing.right and person.top < thing.top < person.bottom + 0.05 * person.height
    )
    # Someone who stands beside a tall thing reaches the ground that it stands on.
    lift = 0.08 if thing.height > 0.5 * person.height else -0.03
    return astride and thing.bottom - person.bottom > lift * person.height and thing.y > person.y


def is_closer(a: Box, b: Box) -> bool:
    """For things that stand on one surface, the nearer one ends lower in the photo."""
    return a.bottom - b.bottom > 0.14 and 1 < a.area / b.area < 12 and a.share_in(b) + b.share_in(a) < 0.1


# Whether the second thing is that to the first: "left" means that it is on the first one's left.
RELATIONS: dict[str, Callable[[Box, Box], bool]] = {
    "holding": is_holding,
    "riding": is_riding,
    "on": is_on,
    "under": lambda a, b: is_on(b, a),
    "left": lambda a, b: is_just_left_of(b, a),
    "right": is_just_left_of,
}
