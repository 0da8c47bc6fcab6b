"""Check a draft against the photo's objects, and say which of them it is about."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from cgvqg.questions.checks import doubt, referring
from cgvqg.questions.checks.giveaways import aspect_of, color_of, concepts, number_of, place_of, told_by
from cgvqg.questions.checks.layout import Layout
from cgvqg.questions.checks.needs import are_met
from cgvqg.questions.checks.sense import makes_sense
from cgvqg.questions.checks.suitability import DETAIL, is_suitable
from cgvqg.questions.checks.verbs import answering_objects, role_players
from cgvqg.questions.drafting import Draft
from cgvqg.questions.english.form import Form, Words
from cgvqg.questions.english.nouns import GROUPS, Mention, looks_plural
from cgvqg.questions.english.premises import takes_yes_or_no
from cgvqg.questions.english.rewording import with_other_openings, with_this

# In other categories "the animal" is just a vaguer "the dog".
_GENERAL_CATEGORIES = ("object_recognition", "counting")
_OPEN_ENDED = frozenset({"where", "behind", "background", "time"})  # unless the boxes hold the answer
_MASS_NOUNS = ("food", "furniture", "fruit")
_ONE_TO_A_SUBJECT = ("sport_recognition", "sentiment_understanding", "utility_affordance")


@dataclass(frozen=True, slots=True, eq=False)
class Candidate:
    words: Words
    category: str
    gist: object  # the same for two wordings of one question
    log_probability: float
    interest: float  # the log probability that someone asks this category about this object
    objects: tuple[int, ...] = ()  # the one that it is about comes first
    kinds: int = 0  # of object that it involves
    names: bool = False  # it calls an object by name
    yes_no: bool = False
    composed: bool = False  # it was made from the boxes, not by the generator
    slightness: float = 0  # 1 if it is true and answerable, but of little interest
    prominence: float = 0  # its subject's size
    phrase_worth: float = 0
    doubt: float = 0  # that the detector's errors make it false or unclear
    tells: frozenset[str] = frozenset()
    hides: frozenset[str] = frozenset()  # what its answer would tell


Wording = tuple[Words, referring.Phrase | None]


class Subject(NamedTuple):
    mention: Mention
    members: list[int]  # the objects that the noun could mean, the largest first


class Checker:
    """Turns one photo's drafts into candidates."""

    def __init__(
        self, layout: Layout, referrer: referring.Referrer, given_words: frozenset[str], in_color: bool
    ) -> None:
        self._layout, self._referrer = layout, referrer
        self._given_words, self._in_color = given_words, in_color

    def candidates(self, draft: Draft, focus: Sequence[int]) -> Iterator[Candidate]:
        form = draft.form
        if not makes_sense(draft, self._layout, self._given_words, self._in_color):
            return
        if (subjects := self._subjects(form)) is None:
            return
        if not subjects:
            yield from self._variants(draft, [], [], [(words, None) for words in with_other_openings(form)])
            return
        (mention, members), *others = subjects
        if not all(
            self._agrees(form, other) and (other.mention.plural or len(other.members) == 1)
            for other in others
        ):
            return
        beside = [index for other in others for index in other.members]
        if (
            mention.plural
            or form.counts(mention)
            or (mention.plural is None and form.has_plural_verb and members[1:])
        ):
            if self._agrees(form, subjects[0]):
                yield from self._variants(draft, members, beside, [(form.words, None)])
            return
        if mention.label == "sheep" and form.has_plural_verb:
            return
        focused = [index for index in focus if index in members]
        for subject in focused or [index for index in members[:1] if self._layout.things[index].sure]:
            yield from self._singled_out(draft, subjects[0], subject, beside)

    def _singled_out(
        self, draft: Draft, noun: Subject, subject: int, beside: list[int]
    ) -> Iterator[Candidate]:
        """The draft about one object: as it is if there is no other of its kind, and with each phrase."""
        form, (mention, members) = draft.form, noun
        wordings: list[Wording] = [] if members[1:] else [(form.words, None)]
        is_main = wordings and self._layout.things[subject].size > DETAIL and mention.plural is False
        if is_main and (pointing := with_this(form.words, mention.start)):
            wordings.append((pointing, None))
        for phrase in self._referrer.phrases(subject, members):
            if (not beside or phrase.other is None) and (words := referring.placed(form, mention, phrase)):
                wordings.append((words, phrase))
        if wordings:
            yield from self._variants(draft, [subject], beside, wordings)

    def _subjects(self, form: Form) -> list[Subject] | None:
        """Each noun that names objects, in order. None if the photo lacks one."""
        layout, found = self._layout, []
        for mention in form.given:
            if mention.label not in layout.sure_labels:
                return None
            if not (members := role_players(layout, form.words[mention.start], mention.label)):
                return None
            found.append(Subject(mention, members))
        for index in form.groups:
            word = form.words[index]
            labels = [label for label in layout.by_label if label in GROUPS[word]]
            if layout.sure_labels.isdisjoint(labels):
                if word in _MASS_NOUNS and word in self._given_words:
                    continue
                return None
            members = [each for label in labels for each in layout.by_label[label]]
            if word in _MASS_NOUNS and len(labels) == 1:
                members = members[:1]
            found.append(Subject(Mention(word, index, index + 1, looks_plural(word)), members))
        return sorted(found, key=lambda subject: subject.mention.start)

    def _agrees(self, form: Form, subject: Subject) -> bool:
        """A plural needs two. "How many dogs" does not."""
        return (
            not subject.mention.plural
            or self._layout.are_several(subject.members)
            or form.counts(subject.mention)
        )

    def _asked(self, form: Form) -> list[int]:
        return [index for mention in form.asked for index in self._layout.by_label.get(mention.label, [])]

    def _variants(
        self,
        draft: Draft,
        subjects: Sequence[int],
        beside: Sequence[int],
        wordings: Sequence[Wording],
    ) -> Iterator[Candidate]:
        form, layout = draft.form, self._layout
        if not are_met(draft.terms.needs, layout, self._given_words, subjects or self._asked(form)[:1]):
            return
        answering = answering_objects(layout, form, subjects, beside)
        if answering is None or not (draft.trusted or is_suitable(form, layout, subjects, bool(answering))):
            return
        asked = self._asked(form)
        counts = form.category == "counting" and form.topic not in form.premises
        counts_one = counts and not layout.are_several(subjects)
        is_vague = bool(form.groups) and form.category not in _GENERAL_CATEGORIES
        is_open = not _OPEN_ENDED.isdisjoint(form.words) and not answering
        slightness = 3 * counts_one + is_vague + is_open + draft.terms.is_slight
        is_aspect = draft.category in ("color", "activity_recognition") and not form.premises
        aspects = {aspect_of(draft.category, layout.things[index].label) for index in subjects if is_aspect}
        hides = _hidden(draft, layout, subjects, beside, answering) | (aspects if subjects[1:] else set())
        taken = {layout.things[index].label for index in (*subjects, *beside, *asked, *answering)}
        for words, phrase in wordings:
            added = [] if phrase is None or phrase.other is None else [phrase.other]
            if phrase and (
                concepts(phrase.words) & hides or any(layout.things[i].label in taken for i in added)
            ):
                continue  # the phrase would answer the question
            tells = told_by(layout, words, (*subjects, *beside, *added)) | aspects
            tells |= {place_of(layout, subjects[0], index) for index in (*beside, *added)}
            involved = taken | {layout.things[index].label for index in added}
            yield Candidate(
                words=words,
                category=draft.category,
                objects=tuple(dict.fromkeys([*subjects, *beside, *added, *asked, *answering])),
                kinds=1 if form.groups and not (beside or added) else len(involved),
                names=bool(form.given or added or asked),
                yes_no=takes_yes_or_no(words),
                slightness=slightness,
                prominence=max((layout.things[index].size for index in subjects), default=0),
                interest=draft.interest,
                log_probability=draft.log_probability,
                phrase_worth=phrase.worth if phrase else 0,
                doubt=doubt.of_question(
                    layout,
                    subjects or asked[: not form.asks_whether],
                    [*beside, *added, *answering],
                    phrase,
                    counts,
                ),
                tells=tells - hides,
                hides=hides,
                gist=_gist(form, draft.category, subjects),
            )


def _hidden(
    draft: Draft, layout: Layout, subjects: Sequence[int], beside: Sequence[int], answering: Sequence[int]
) -> frozenset[str]:
    """What the draft's answer would tell."""
    form = draft.form
    if form.yes_no:
        hides = concepts(form.open_words)
        if not form.asks_whether and not form.given:  # "Is this a passenger train?" hides no train
            hides -= concepts(tuple(word for m in form.asked for word in form.words[m.start : m.end]))
    else:
        hidden = [layout.things[index].label for index in answering]
        hides = concepts(tuple(" ".join([*draft.likely_answers, *hidden]).split())) - concepts(form.words)
    labels = {layout.things[index].label for index in subjects}
    if form.category == "counting" and form.topic not in form.premises and len(labels) == 1:
        hides |= {number_of(*labels)}
    if form.category == "color":
        hides |= {color_of(layout, i) for i in (*subjects, *beside) if layout.things[i].label == form.topic}
    return hides | draft.terms.hides | {place_of(layout, subjects[0], index) for index in answering}


def _gist(form: Form, category: str, subjects: Sequence[int]) -> object:
    asks_the_place = form.words[:2] == ("is", "this") and category == "scene_recognition" and not subjects
    if (form.topic == "room" and not form.yes_no) or (asks_the_place and "day" not in form.words):
        return "place"
    if "behind" in form.words and form.category != "color":
        return "background"
    if category in _ONE_TO_A_SUBJECT:
        return category, *subjects[:1]
    aspects = {word for word in form.words if word in ("shape", "where")}
    return category, *subjects[:1], concepts(form.premises + form.open_words) | aspects
