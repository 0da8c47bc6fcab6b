"""A guesser that reads the questions and never sees a photo: how well it does, and what to drop to foil it.

It gives a question the commonest answer to the same words. Words that occur once tell it nothing, so for
those it takes the commonest answer to all such questions of the same form, such as "how" counts.
"""

import re
import sqlite3
from collections.abc import Iterable, Iterator
from functools import lru_cache

from cgvqg.results.rows import Question

# A form is weaker evidence than a wording, so thinning by form stops when this share of the pairs is left.
LEAST_KEPT = 2 / 3
_WORD = re.compile(r"[^\W_]+")
_SAME_WORDS = {
    "picture": "photo",
    "image": "photo",
    **dict.fromkeys(["this", "that", "these", "those"], "the"),
}

# For each wording or form: its commonest answer, how often that is given, and how often the runner-up is.
_FAVORITES = """
CREATE TABLE by_{key} AS SELECT {key}, answer, times, runner_up, total FROM (
    SELECT {key}, answer, times, row_number() OVER ranked AS place,
        lead(times, 1, 0) OVER ranked AS runner_up, sum(times) OVER (PARTITION BY {key}) AS total
    FROM (SELECT {key}, answer, count(*) AS times FROM {pairs} GROUP BY {key}, answer)
    WINDOW ranked AS (PARTITION BY {key} ORDER BY times DESC, answer)
) WHERE place = 1
"""
# With a lead of one, a pair's answer only ties once the pair itself is set aside.
_GUESSABLE = "times > runner_up + 1"
# The surest stay. Among equals a scrambled number decides, which favors no part of the file.
_SURPLUS = f"""
SELECT number FROM (
    SELECT number, times, runner_up, row_number() OVER (
        PARTITION BY {{key}} ORDER BY confidence DESC, number * 2654435761 % 4294967296
    ) AS place
    FROM {{pairs}} JOIN by_{{key}} USING ({{key}}, answer) WHERE {_GUESSABLE}
) WHERE place > runner_up + 1
"""


@lru_cache(2**14)
def plain(text: str) -> str:
    """The words, without differences that change no meaning."""
    words = _WORD.findall(text.casefold())
    return " ".join(map(_SAME_WORDS.get, words, words))


class Guesser:
    """Add all the questions, then call either `score` or `surplus`, once."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        database.execute("CREATE TABLE pairs (number INTEGER PRIMARY KEY, wording, form, answer, confidence)")
        self.pairs = self._questions = 0

    def add(self, questions: Iterable[Question]) -> None:
        """Questions are numbered from 1 as they come, with an answer or not."""
        pairs = []
        for question in questions:
            self._questions += 1
            if answer := question.answer:
                wording = plain(question.text)
                form = f"{plain(question.aspect or question.category)}: {wording.partition(' ')[0]}"
                pairs.append((self._questions, wording, form, plain(answer.text), answer.confidence))
        self._database.executemany("INSERT INTO pairs VALUES (?, ?, ?, ?, ?)", pairs)
        self.pairs += len(pairs)

    def score(self) -> tuple[int, int]:
        """How many answers the other pairs of their wording give away, and the most that it can get."""
        self._rank("wording", "pairs")
        self._gather_lone("total = 1")
        return (
            self._sum(f"times FROM by_wording WHERE {_GUESSABLE}"),
            self._sum("times FROM by_wording WHERE total > 1") + self._sum("times FROM by_form"),
        )

    def most_guessable(self, limit: int) -> list[tuple[str, str, int, int]]:
        """After `score`: wordings, their commonest answer, how often that is right, and out of how many."""
        query = (
            f"SELECT wording, answer, times, total FROM by_wording WHERE {_GUESSABLE} "
            "ORDER BY times - runner_up DESC, wording LIMIT ?"
        )
        return self._database.execute(query, (limit,)).fetchall()

    def commonest_answers(self, limit: int) -> dict[str, int]:
        query = "SELECT answer, count(*) FROM pairs GROUP BY answer ORDER BY 2 DESC, 1 LIMIT ?"
        return dict(self._database.execute(query, (limit,)))

    def surplus(self) -> Iterator[tuple[int, str]]:
        """In order, the questions to drop so that no answer leads by over one, and "wording" or "form"."""
        run = self._database.execute
        run("CREATE TABLE surplus (number INTEGER PRIMARY KEY, cause TEXT)")
        self._rank("wording", "pairs")
        surplus = _SURPLUS.format(key="wording", pairs="pairs")
        dropped = run(f"INSERT INTO surplus SELECT number, 'wording' FROM ({surplus})").rowcount
        # A wording that is down to one pair can go whole without giving another answer the lead.
        self._gather_lone("runner_up = 0 AND number NOT IN (SELECT number FROM surplus)")
        surplus = (
            _SURPLUS.format(key="form", pairs="lone") + "ORDER BY 1.0 * place / times DESC, number LIMIT ?"
        )
        spare = max(0, int(self.pairs * (1 - LEAST_KEPT)) - dropped)
        run(f"INSERT INTO surplus SELECT number, 'form' FROM ({surplus})", (spare,))
        return run("SELECT number, cause FROM surplus ORDER BY number")

    def _rank(self, key: str, pairs: str) -> None:
        self._database.execute(_FAVORITES.format(key=key, pairs=pairs))
        self._database.execute(f"CREATE UNIQUE INDEX each_{key} ON by_{key} ({key})")

    def _gather_lone(self, condition: str) -> None:
        self._database.execute(
            "CREATE TABLE lone AS SELECT number, form, pairs.answer, confidence "
            f"FROM pairs CROSS JOIN by_wording USING (wording) WHERE {condition}"
        )
        self._rank("form", "lone")

    def _sum(self, what: str) -> int:
        return int(self._database.execute(f"SELECT total(times) FROM (SELECT {what})").fetchone()[0])
