"""A vision-language model behind an OpenAI-compatible API."""

import base64
import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Annotated, TypeVar

import msgspec
from PIL import Image

from cgvqg.answers.endpoint import KEY_VARIABLE, Endpoint, RefusedError, RequestFailedError
from cgvqg.answers.kinds import kind_of
from cgvqg.answers.replies import Reply, short_answer
from cgvqg.errors import CgvqgError, RefusedPhotoError, UsageError
from cgvqg.files import EXAMPLES, printable
from cgvqg.images import jpeg, read_photo

MAX_SIDE = 768
MAX_TOKENS = 24
IN_FLIGHT = 4  # requests at once, for one photo
INSTRUCTION = "Answer the question using a single word or phrase."
# One for each sample. The wording varies too, in case a server ignores the temperature.
SAMPLE_INSTRUCTIONS = (
    "Give a very brief answer.",
    "Answer in one or two words.",
    "Give only a short answer.",
    "Reply with a word or a short phrase.",
    "Answer briefly, with no explanation.",
)

# Fields that not every server takes. Without the second, `transformers serve` ignores the temperature.
EXTRAS = {"logprobs": True, "generation_config": '{"do_sample": true}'}

T = TypeVar("T")


class _Token(msgspec.Struct):
    logprob: float


class _Logprobs(msgspec.Struct):
    content: list[_Token] | None = None


class _Message(msgspec.Struct):
    content: str | None = None


class _Choice(msgspec.Struct):
    message: _Message
    logprobs: _Logprobs | None = None
    finish_reason: str | None = None


class _Completion(msgspec.Struct):
    choices: Annotated[list[_Choice], msgspec.Meta(min_length=1)]


class _Model(msgspec.Struct):
    id: str


class _Models(msgspec.Struct):
    data: list[_Model]


class Server:
    def __init__(self, url: str, model: str | None = None) -> None:
        self._endpoint = Endpoint(url)
        self._model = model or self._only_model()
        self._refused: set[str] = set()
        self.name = f"{self._endpoint.url} model={self._model}"

    def read(self, pixels: Image.Image, questions: Sequence[str]) -> list[Reply]:
        try:
            return self._replies(pixels, questions)
        except RequestFailedError as error:
            self._check_that_it_takes_photos()
            raise RefusedPhotoError(f"the answer server refused this photo: {error}") from None

    def _check_that_it_takes_photos(self) -> None:
        """Servers give one status for a bad photo and for a wrong model, so an ordinary photo has to tell.

        Counting refusals would not do: a resumed run begins with all those that were refused before.
        """
        try:
            self._replies(read_photo(EXAMPLES / "cat.jpg").pixels, ["What animal is this?"])
        except RequestFailedError as error:
            raise CgvqgError(
                f"{error}; it fails on an example photo too, so check --answerer-model and {KEY_VARIABLE}"
            ) from None

    def _replies(self, pixels: Image.Image, questions: Sequence[str]) -> list[Reply]:
        ask = partial(self._reply, _data_url(pixels))
        # The first goes alone, so that the server has the photo in its cache for the others.
        first = [ask(question) for question in questions[:1]]
        with ThreadPoolExecutor(IN_FLIGHT) as pool:
            return [*first, *pool.map(ask, questions[1:])]

    def _reply(self, image: str, question: str) -> Reply:
        choice = self._try_with("logprobs", image, f"{question}\n{INSTRUCTION}", temperature=0.0)
        text, kind = _text(choice), kind_of(question)
        if (answer := short_answer(text, kind)) is None:
            return Reply("", 0.0)
        if choice.logprobs and choice.logprobs.content:
            # A sentence after "Yes" does not make it less likely.
            tokens = choice.logprobs.content[: 1 if kind == "yes_no" and text[0].isalpha() else None]
            return Reply(text, math.exp(min(sum(token.logprob for token in tokens), 0.0)))
        for repeats, instruction in enumerate(SAMPLE_INSTRUCTIONS):
            prompt = f"{question}\n{instruction}"
            sample = self._try_with("generation_config", image, prompt, temperature=1.0, seed=repeats + 1)
            if short_answer(_text(sample), kind) != answer:
                return Reply(text, repeats=repeats)
        return Reply(text, repeats=len(SAMPLE_INSTRUCTIONS))

    def _try_with(self, extra: str, image: str, prompt: str, **options: object) -> _Choice:
        """Send one of EXTRAS too, until the server shows that it objects to it."""
        if extra not in self._refused:
            with suppress(RefusedError):
                return self._complete(image, prompt, **options, **{extra: EXTRAS[extra]})
        choice = self._complete(image, prompt, **options)
        self._refused.add(extra)
        return choice

    def _complete(self, image: str, prompt: str, **options: object) -> _Choice:
        content = [{"type": "image_url", "image_url": {"url": image}}, {"type": "text", "text": prompt}]
        body = {
            "model": self._model,
            "messages": [{"role": "user", "content": content}],
            "max_tokens": MAX_TOKENS,
        }
        return self._parse(self._endpoint.call("chat/completions", body | options), _Completion).choices[0]

    def _only_model(self) -> str:
        names = [model.id for model in self._parse(self._endpoint.call("models"), _Models).data]
        if len(names) != 1:
            listed = printable(", ".join(names[:20])) or "none"
            raise UsageError(f"{self._endpoint.url}: name a model with --answerer-model. It lists: {listed}")
        return names[0]

    def _parse(self, reply: object, shape: type[T]) -> T:
        try:
            return msgspec.convert(reply, shape)
        except msgspec.ValidationError as error:
            # A content filter may leave a reply without choices.
            raise RequestFailedError(
                f"{self._endpoint.url}: not an OpenAI-compatible reply: {error}"
            ) from None


def _text(choice: _Choice) -> str:
    """The reply's words, unless they were cut short."""
    return "" if choice.finish_reason == "length" else (choice.message.content or "").strip()


def _data_url(pixels: Image.Image) -> str:
    """A new JPEG of the pixels alone, with none of the photo's metadata."""
    small = jpeg.encode(pixels, side=MAX_SIDE, quality=90)
    return f"data:image/jpeg;base64,{base64.b64encode(small).decode()}"
