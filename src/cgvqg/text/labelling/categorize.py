"""Gives a question one of the eleven categories, by rules over its words."""

from cgvqg.text.labelling import closed_questions, open_questions, topics
from cgvqg.text.lexicon import AUXILIARIES, BE, PREPOSITIONS, WH, at, phrase_end
from cgvqg.text.words import tokenize


def categorize(question: str, answer: str | None = None) -> str | None:
    """The question's category, or None if it has none: text, brands, opinion, outside knowledge, identity.

    The answer, if given, settles whether "Where is the person?" asks for a position or for the scene.
    """
    tokens = _core(tokenize(question))
    if len(tokens) < 2:
        return None
    if tokens[0] in AUXILIARIES:
        return closed_questions.closed(tokens)
    if tokens[0] in ("what", "which"):
        return open_questions.what(tokens)
    if tokens[0] == "how":
        return open_questions.how(tokens)
    if tokens[0] == "where":
        return open_questions.where(tokens, tokenize(answer or ""))
    if tokens[0] == "when" and "taken" in tokens:
        return "scene_recognition"
    return None


def _core(tokens: list[str]) -> list[str]:
    """The question in its plain order, without the words that only frame it."""
    tokens = _without_picture(tokens)
    for i in range(len(tokens) - 3):
        if tokens[i : i + 3] in (["do", "you", "think"], ["do", "you", "suppose"], ["would", "you", "say"]):
            # "Do you think the dog is asleep" asks "is the dog asleep".
            clause = tokens[i + 3 :]
            verb = next((j for j, word in enumerate(clause) if word in AUXILIARIES), None)
            if verb is not None:
                return [*tokens[:i], clause[verb], *clause[:verb], *clause[verb + 1 :]]
    if not tokens or tokens[0] in WH or tokens[0] in AUXILIARIES:
        return tokens
    if tokens[0] in ("name", "identify", "describe"):
        return ["what", "is", *tokens[1:]]
    opening = next((i for i, word in enumerate(tokens) if word in WH), None)
    verb = next((i for i, word in enumerate(tokens) if word in AUXILIARIES), None)
    if opening is None:  # "in this photo is it raining", "overcast or sunny"
        return (
            tokens[verb:]
            if verb and tokens[0] in PREPOSITIONS
            else ["is", "it", *tokens]
            if verb is None
            else []
        )
    if verb is not None and verb < opening and AUXILIARIES.isdisjoint(tokens[opening:]):
        # "The table is made of what" asks "what is the table made of".
        return [*tokens[opening:], tokens[verb], *tokens[:verb], *tokens[verb + 1 : opening]]
    return tokens[opening:]


def _without_picture(tokens: list[str]) -> list[str]:
    """Drops "in this photo", unless it is all that a question says: "what is in this photo"."""
    for i in range(len(tokens) - 2):
        if tokens[i] == "in" and tokens[i + 1] in ("the", "this") and tokens[i + 2] in topics.PICTURES:
            last = i + 3 == len(tokens)
            bare = (
                last and i > 0 and (tokens[i - 1] in BE or (tokens[0] in BE and _is_noun_phrase(tokens[1:i])))
            )
            return [*tokens[:i], *(["shown"] if bare else []), *tokens[i + 3 :]]
    return tokens


def _is_noun_phrase(tokens: list[str]) -> bool:
    return (
        at(tokens, 0) not in ("", "this", "that")
        and phrase_end(tokens, 0) == len(tokens)
        and (len(tokens) <= 2 or tokens[0] in ("a", "an", "any"))
    )
