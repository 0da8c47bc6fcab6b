"""Beam search over many prompts at once."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from cgvqg.arrays import Array
from cgvqg.questions.config import END, START

State = tuple[Array, ...]  # each with a row for each hypothesis
Step = Callable[[Array, State], tuple[Array, State]]  # (words so far, state) -> (log probabilities, state)


class Beam(NamedTuple):
    prompt: int
    words: tuple[int, ...]
    log_probability: float


def beam_search(
    step: Step, state: State, *, per_prompt: int, floor: float = -30.0, max_words: int = 24
) -> list[Beam]:
    """Every finished question found, from a prompt for each row of `state`.

    Each prompt keeps at most `per_prompt` hypotheses. None falls below the log probability `floor`.
    """
    prompts = np.arange(len(state[0]))
    words = np.full((len(prompts), 1), START)
    so_far = np.zeros(len(prompts), np.float32)
    finished: list[Beam] = []
    for _ in range(max_words + 1):
        if not len(prompts):
            break
        following, state = step(words, state)
        rows, chosen = np.divmod(np.flatnonzero(following > (floor - so_far)[:, None]), following.shape[1])
        extended = so_far[rows] + following[rows, chosen]
        ends = chosen == END
        finished += [
            Beam(int(prompts[row]), tuple(words[row, 1:].tolist()), value)
            for row, value in zip(rows[ends].tolist(), extended[ends].tolist(), strict=True)
        ]
        order = np.flatnonzero(~ends)
        order = order[np.argsort(-extended[order], kind="stable")]
        kept = order[_turns(prompts[rows[order]]) < per_prompt]
        rows, so_far = rows[kept], extended[kept]
        prompts, words = prompts[rows], np.column_stack([words[rows], chosen[kept]])
        state = tuple(part[rows] for part in state)
    return finished


def _turns(values: Array) -> Array:
    """For each value, how many equal ones come before it."""
    order = np.argsort(values.astype(np.int16), kind="stable")
    turns = np.empty_like(order)
    turns[order] = np.arange(len(values)) - np.searchsorted(values[order], values[order])
    return turns
