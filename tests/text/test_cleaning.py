import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cgvqg.text.cleaning import UNSAFE_WORDS, clean, is_acceptable
from cgvqg.text.words import sentence, tokenize


def rows(table):
    return [line.strip() for line in table.strip().splitlines()]


@pytest.mark.parametrize(
    "row",
    rows("""
    What is the little girl holding in her hand? > What is the person holding in their hand?
    What's he doing > What is the person doing?
    What color is her bag? > What color is the person's bag?
    What is behind her? > What is behind the person?
    Does the man know where he is going? > Does the person know where they are going?
    Does the dog have his tongue out? > Does the dog have its tongue out?
    What colour is the mans shirt? > What color is the person's shirt?
    How many young men are skiing? > How many people are skiing?
    Is there a woman in the photo? > Is there a person in the photo?
    What is the female skier wearing? > What is the skier wearing?
    Is there a baby elephant? > Is there an elephant?
    How many dogs? > How many dogs are there?
    How many clocks on the tower? > How many clocks are on the tower?
    How many planes is pictured? > How many planes are pictured?
    What color is the pants? > What color are the pants?
    Is there mushrooms on the pizza? > Are there mushrooms on the pizza?
    Are there a dog on the bed? > Is there a dog on the bed?
    Are there any any trees? > Are there any trees?
    Does he has a hat? > Does the person have a hat?
    Does the giraffe have it's tongue out? > Does the giraffe have its tongue out?
    What we use to cut bread > What do we use to cut bread?
    """),
)
def test_rewords_and_repairs(row):
    typed, expected = row.split(" > ")
    assert sentence(clean(typed)) == expected
    assert is_acceptable(tokenize(expected))


@pytest.mark.parametrize(
    "text",
    rows("""
    Is this a man or a woman?
    Is the skier a girl?
    How many of them are girls?
    Is this an elderly person?
    How old is the player?
    How old is the patient?
    What race is this man?
    Is the person Asian?
    Is the player black?
    Are these two a couple?
    Are they related?
    Is the woman pregnant?
    Is he fat?
    What color is the man's skin?
    Is the dog pooping?
    Is the man next to the woman?
    How many planes is
    What kind of food?
    What color is the car is in front?
    Is the a suitcase on the bed?
    What animal are these?
    How many zebra are there?
    Is the red red bus moving?
    Is this a cat or cat?
    Is there dog in the room?
    What is the on the table?
    Look at the sign. What does it say?
    Name the bird.
    ?
    """),
)
def test_drops(text):
    assert clean(text) is None


@pytest.mark.parametrize(
    "text",
    rows("""
    How old is the building?
    Is the person on an old bench?
    Is this a race car?
    Is this Asian food?
    What body of water is the person in?
    What color is the helmet of the catcher?
    Is the pattern stripes?
    Which dog has the toys?
    Are the sheep grazing?
    Are there a lot of people?
    Are the cat and the dog asleep?
    How many planes is the pilot watching?
    What covers the ground?
    Do you think the dog has a toy?
    Does it look like it has rained?
    Is there a mass in the left breast?
    What part of the patient's body is shown?
    Is the left lung larger than the right lung?
    Is this an MRI or a CT scan?
    Where is the skin lesion?
    How many bars exceed 50?
    Is point A higher than point B?
    Which category had the highest value in 2019?
    In which year did sales peak?
    What is the invoice's total?
    Who signed the letter?
    """),
)
def test_keeps_as_it_is(text):
    assert clean(text) == tokenize(text)
    assert is_acceptable(tokenize(text))


@pytest.mark.parametrize(
    "text",
    ["What is he doing?", "How many animals?", "Is there a apple?", "What color is the pants?", "Is the", ""],
)
def test_what_needs_mending_is_not_acceptable(text):
    assert not is_acceptable(tokenize(text))


WORDS = "what how many is are does the a an  there man women her he young baby dog dogs 's of on or color"


@settings(max_examples=1000)
@given(st.lists(st.sampled_from(WORDS.split()), max_size=8).map(" ".join) | st.text())
def test_whatever_comes_in_nothing_unsafe_comes_out(text):
    assert UNSAFE_WORDS.isdisjoint(clean(text) or [])
