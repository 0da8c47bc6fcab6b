from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cgvqg.questions.beam import beam_search
from cgvqg.questions.config import END, START

WORDS = (3, 4, 5)


def language(seed):
    """For two prompts, the log probability of each word after each word."""
    table = np.full((2, 6, 6), -np.inf, np.float32)
    table[:, :, END:] = np.log(np.random.default_rng(seed).dirichlet(np.ones(4), (2, 6)))
    return table


def search(table, **options):
    def step(words, state):
        return table[state[0], words[:, -1]], state

    return beam_search(step, (np.arange(2),), max_words=3, **options)


@given(st.integers(0, 1000), st.floats(-8, -1))
def test_a_wide_search_finds_all_above_the_floor(seed, floor):
    table = language(seed)
    expected = {
        (prompt, words): sum(table[prompt, a, b] for a, b in zip((START, *words), (*words, END), strict=True))
        for prompt in range(2)
        for length in range(4)
        for words in product(WORDS, repeat=length)
    }
    found = {(b.prompt, b.words): b.log_probability for b in search(table, per_prompt=99, floor=floor)}
    assert found == pytest.approx({key: value for key, value in expected.items() if value > floor}, abs=1e-4)


@given(st.integers(0, 1000))
def test_one_beam_a_prompt_is_greedy(seed):
    table = language(seed)
    for beam in search(table, per_prompt=1):
        for before, word in zip((START, *beam.words), beam.words, strict=False):
            assert word == 3 + table[beam.prompt, before, 3:].argmax()
