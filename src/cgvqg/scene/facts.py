"""A fact: an aspect of a thing, of two things or of the photo, with its value if that is sure."""

from dataclasses import dataclass, field

from cgvqg.scene.aspects import Aspect
from cgvqg.scene.calibration import Evidence
from cgvqg.scene.referents import Referent
from cgvqg.scene.things import Thing

YES_NO = ("yes", "no")


@dataclass(frozen=True, eq=False)
class Fact:
    aspect: Aspect
    subject: Referent | None = None
    value: str | None = None  # the likeliest
    confidence: float = 0.0
    wrong: tuple[str, ...] = ()  # values of the same aspect that are not true here, the best decoys first
    other: Referent | None = None
    cue: str = ""  # words that the question needs, such as the choices that it offers
    named: tuple[Thing, ...] = ()  # the things whose name the answer gives
    steps: tuple[str, ...] = ()  # the simpler facts that it rests on
    is_dull: bool = False  # its answer is the one that anyone would expect
    evidence: Evidence = field(default_factory=dict)  # behind the confidence, for calibration

    @property
    def is_answered(self) -> bool:
        return self.value is not None and self.confidence >= self.aspect.sure

    @property
    def referents(self) -> list[Referent]:
        """All that its question mentions."""
        direct = [each for each in (self.subject, self.other) if each]
        return direct + [each.anchor for each in direct if each.anchor]

    @property
    def things(self) -> list[Thing]:
        """Its subject first, then what it mentions or what answers it."""
        return list(dict.fromkeys([*(x for each in self.referents for x in each.things), *self.named]))

    @property
    def level(self) -> str:
        if self.steps:
            return "hard"
        # Easy questions have short, common words, in the answer too.
        words = " ".join([*(each.phrase for each in self.referents), self.value or ""]).split()
        is_plain = all(len(word) <= 10 for word in words) and not any(x.which for x in self.referents)
        return self.aspect.level if is_plain else "medium"
