"""Plain beam search: the likeliest questions, with no check on what they say."""

import math
from collections.abc import Callable, Sequence
from itertools import chain, zip_longest
from typing import NamedTuple

import torch
from torch import Tensor

from cgvqg.arrays import Array
from cgvqg.questions.beam import State, beam_search
from cgvqg.questions.config import PAD, START
from cgvqg.training.generator import Generator

BEAMS = 8
LEAST_LOG_PROBABILITY = -20.0  # the search ends when every beam is below this


class Draft(NamedTuple):
    prompt: int
    words: tuple[int, ...]
    probability: float


def best_beams(step: Callable[..., Sequence[Tensor]], state: list[Tensor], n: int = 1) -> list[list[Draft]]:
    """For each row of `state`, at least `n` questions if there are so many, likeliest first.

    `step` maps a word and the state's parts to the next word's log probabilities and the new parts.
    """
    device, beams = state[0].device, max(BEAMS, n)

    def advance(words: Array, parts: State) -> tuple[Array, State]:
        following, *new = step(*(torch.from_numpy(each).to(device) for each in (words[:, -1], *parts)))
        following[:, [PAD, START]] = -math.inf
        best = following.topk(min(beams + 1, following.shape[1]))  # no other word can enter the beam
        following = torch.full_like(following, -math.inf).scatter(1, best.indices, best.values)
        return following.cpu().numpy(), tuple(part.cpu().numpy() for part in new)

    start = tuple(part.cpu().numpy() for part in state)
    found = beam_search(advance, start, per_prompt=beams, floor=LEAST_LOG_PROBABILITY)
    ranked: list[list[Draft]] = [[] for _ in start[0]]
    for beam in sorted(found, key=lambda beam: -beam.log_probability):
        if beam.words and len(ranked[beam.prompt]) < beams:
            ranked[beam.prompt].append(Draft(beam.prompt, beam.words, math.exp(beam.log_probability)))
    return ranked


def lstm_beams(generator: Generator, start: Tensor, context: Tensor, n: int = 1) -> list[list[Draft]]:
    def step(word: Tensor, state: Tensor, cell: Tensor, gates: Tensor) -> tuple[Tensor, ...]:
        return *generator.step(word, state, cell, gates), gates

    return best_beams(step, [start, torch.zeros_like(start), generator.context_gates(context)], n)


def in_turns(ranked: list[list[Draft]], n: int) -> list[Draft]:
    """`n` different questions: each prompt's best, then each one's second best, and so on."""
    different: dict[tuple[int, ...], Draft] = {}
    for draft in filter(None, chain.from_iterable(zip_longest(*ranked))):
        different.setdefault(draft.words, draft)
    return list(different.values())[:n]
