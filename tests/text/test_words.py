import pytest
from hypothesis import given
from hypothesis import strategies as st

from cgvqg.text.words import sentence, tokenize


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("What's on the dog's collar?", "what is on the dog 's collar"),
        ("What\u2019s on the dog\u2019s collar", "what is on the dog 's collar"),
        ('  Is this a "double-decker" bus , or not ??', "is this a double-decker bus or not"),
        ("Is the cafe\u0301 open at 3:30?", "is the café open at 3:30"),
        ("Isn't that the players' bench?", "isn't that the players 's bench"),
        ("Is 'no dogs' written here?", "is no dogs written here"),
        ("What're they doing?", "what are they doing"),
        ("?!", ""),
    ],
)
def test_tokenize(text, tokens):
    assert tokenize(text) == tokens.split()


def test_sentence():
    assert sentence(tokenize("is the person's tv on")) == "Is the person's TV on?"
    assert (
        sentence(tokenize("are the dogs' toys by the bus's door")) == "Are the dogs' toys by the bus's door?"
    )


@given(st.lists(st.sampled_from(["dog", "dogs", "bus's", "cat's toy", "tv", "café", "t-shirt", "3.5"])))
def test_showing_a_question_keeps_its_tokens(words):
    tokens = tokenize(" ".join(["is", *words]))
    assert tokenize(sentence(tokens)) == tokens
