"""A report for people: as text, and as one HTML page that needs no other file."""

from dataclasses import dataclass
from html import escape
from importlib.resources import files
from itertools import dropwhile

from cgvqg.files import printable
from cgvqg.spelling import counted
from cgvqg.stats.report import Report

TEXT_BARS = 12  # lines of a chart on a terminal
TEXT_WIDTH = 20


@dataclass(frozen=True, slots=True)
class Chart:
    title: str
    note: str
    bars: list[tuple[str, int]]

    def scaled(self) -> list[tuple[str, int, float]]:
        most = max(count for _, count in self.bars)
        return [(printable(label), count, count / most) for label, count in self.bars]


def as_text(report: Report) -> str:
    lines = [f"{figure:>10}  {caption}" for figure, caption in _headlines(report)]
    for chart in _charts(report):
        lines += ["", f"{chart.title} ({chart.note})"]
        for label, count, share in chart.scaled()[:TEXT_BARS]:
            lines.append(f"{count:>10,}  {'#' * round(share * TEXT_WIDTH):<{TEXT_WIDTH}}  {label}")
    return "\n".join(lines)


def as_page(report: Report, title: str) -> str:
    style = files("cgvqg.stats").joinpath("page.css").read_text(encoding="utf-8")
    title = escape(printable(title))
    figures = "".join(f"<li><b>{figure}</b> {caption}</li>" for figure, caption in _headlines(report))
    return (
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{title}</title>\n<style>{style}</style>\n<h1>{title}</h1>\n<ul>{figures}</ul>\n"
        f"<main>\n{''.join(map(_section, _charts(report)))}</main>\n</html>\n"
    )


def _section(chart: Chart) -> str:
    bars = "".join(
        f'<tr><th scope="row">{escape(label)}</th><td>{count:,}</td>'
        f'<td><div style="width: {share:.1%}"></div></td></tr>'
        for label, count, share in chart.scaled()
    )
    return f"<section><h2>{chart.title}</h2><p>{chart.note}</p><table>{bars}</table></section>\n"


def _headlines(report: Report) -> list[tuple[str, str]]:
    without = f"{report.photos_without_questions:,} without"
    headlines = [
        (f"{report.photos:,}", f"photos: {report.photos_with_questions:,} with questions, {without}"),
        (f"{report.questions:,}", f"questions, in {counted(report.distinct_questions, 'wording')}"),
    ]
    if not report.answered:
        return [*headlines, ("0", "answered")]
    return [
        *headlines,
        (f"{report.answered:,}", f"answered, {report.yes_no}% with yes or no"),
        (f"{report.guessable}%", "guessable: the words of the question give the answer away"),
        (f"{report.guessable_at_best}%", "right at best for a guesser with no photo, luck included"),
    ]


def _charts(report: Report) -> list[Chart]:
    guessable = [(f"{g.question}? {g.answer} (of {g.asked:,})", g.right) for g in report.most_guessable]
    repeats = f"times asked; {counted(report.repeats_within_a_photo, 'repeat')} within a photo"
    charts = [
        Chart("Categories", "questions", [*report.categories.items()]),
        Chart("Levels", "questions", [*report.levels.items()]),
        Chart("Confidence", "answers", list(dropwhile(lambda bar: not bar[1], report.confidences.items()))),
        Chart(
            "Things", f"photos that show each; {report.distinct_things:,} in all", [*report.things.items()]
        ),
        Chart("Answers", "the commonest", [*report.answers.items()]),
        Chart("Easiest to guess", "times that the commonest answer is right", guessable),
        Chart("Repeated questions", repeats, [(f"{q}?", n) for q, n in report.repeated_questions.items()]),
        Chart(
            "Repeated photos",
            f"rows about each; {counted(report.repeated_rows, 'row')} too many",
            [(photo.image, photo.rows) for photo in report.repeated_photos],
        ),
        Chart("Why there are no questions", "photos", [*report.reasons.items()]),
    ]
    return [chart for chart in charts if any(count for _, count in chart.bars)]
