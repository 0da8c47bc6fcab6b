import pytest

from cgvqg.datasets.examples import Example, HumanQuestion
from cgvqg.training.text import TextPreparer, choose_vocabulary


def lessons(categories, known=()):
    questions = [HumanQuestion("Is the cat healthy?", "yes", name) for name in categories]
    return TextPreparer(True, known).lessons(Example("cat", None, [], questions))


@pytest.mark.parametrize("spelling", ["vet_check", "VET-CHECK", "Vet check"])
def test_fine_tuning_keeps_the_models_spelling_of_a_category(spelling):
    base = choose_vocabulary(lessons(["Vet check"]), [], None)
    more = lessons([spelling, "Coat care"], base.categories)
    assert [lesson.category for lesson in more] == ["Vet check", "Coat care"]
    assert choose_vocabulary(more, [], base).categories == ["Vet check", "Coat care"]
