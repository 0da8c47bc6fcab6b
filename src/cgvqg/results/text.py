"""A row as people read it in a terminal."""

from cgvqg.files import printable
from cgvqg.results.rows import Question, Result


def as_text(row: Result) -> str:
    """The photo's name, its objects with the indexes that `--about` takes, then one question a line."""
    indexes: dict[str, list[str]] = {}
    for index, each in enumerate(row.objects):
        indexes.setdefault(each.label, []).append(str(index))
    objects = ", ".join(f"{label} ({' '.join(numbers)})" for label, numbers in indexes.items())
    width = max((len(_with_answer(question)) for question in row.questions), default=0)
    questions = [f"  {_with_answer(question):{width}}  [{question.category}]" for question in row.questions]
    none = f"no questions: {row.reason}" if row.reason else "no questions"
    lines = [row.image or "(image)", f"  objects: {objects or 'none'}", *(questions or [f"  ({none})"])]
    return "".join(f"{printable(line)}\n" for line in lines)


def _with_answer(question: Question) -> str:
    answer = question.answer
    return f"{question.text} {answer.text} ({answer.confidence:.0%})" if answer else question.text
