"""A vision-language model behind an OpenAI-compatible API."""

import base64
import math
import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Annotated, TypeVar

import msgspec
from PIL import Image

from cgvqg.answers.dialect import Dialect, Fields
from cgvqg.answers.endpoint import Endpoint, RefusedError, RequestFailedError
from cgvqg.answers.kinds import kind_of
from cgvqg.answers.replies import Reply, short_answer
from cgvqg.errors import CgvqgError, RefusedPhotoError, UsageError
from cgvqg.files import EXAMPLES, printable
from cgvqg.images import jpeg, read_photo

MAX_SIDE = 768
MAX_TOKENS = 24
MAX_THINKING_TOKENS = 2048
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

GREEDY: Fields = {"temperature": 0.0, "logprobs": True}
# Without the second field, `transformers serve` ignores the temperature.
SAMPLED: Fields = {"temperature": 1.0, "generation_config": '{"do_sample": true}'}
# For a model that thinks first: Ollama's and OpenAI's switch, llama.cpp's and vLLM's, and else room.
FOR_A_THINKER: Fields = {
    "reasoning_effort": "none",
    "chat_template_kwargs": {"enable_thinking": False},
    "max_tokens": MAX_THINKING_TOKENS,
}
# Some servers leave the thoughts in the text, and the prompt may have held the opening tag.
_THOUGHTS = re.compile(r"^(.*</(think|thinking|thought)>|\s*<(think|thinking|thought)>.*)", re.DOTALL)

T = TypeVar("T")


class _Token(msgspec.Struct):
    logprob: float


class _Logprobs(msgspec.Struct):
    content: list[_Token] | None = None


class _Message(msgspec.Struct):
    content: str | None = None
    reasoning: object = None  # Ollama, vLLM
    reasoning_content: object = None  # llama.cpp


class _Choice(msgspec.Struct):
    message: _Message = msgspec.field(default_factory=_Message)
    logprobs: _Logprobs | None = None
    finish_reason: str | None = None

    @property
    def is_cut(self) -> bool:
        return self.finish_reason == "length"

    @property
    def has_thought(self) -> bool:
        """OpenAI and Gemini show no thoughts: only that the tokens are gone, with no words for them."""
        message, text = self.message, (self.message.content or "").strip()
        shown = message.reasoning or message.reasoning_content or _THOUGHTS.match(text)
        return bool(shown) or (self.is_cut and len(text.split()) <= 2)

    @property
    def text(self) -> str:
        """The words after any thoughts, unless they were cut short."""
        return "" if self.is_cut else _THOUGHTS.sub("", self.message.content or "").strip()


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
        self._dialect = Dialect()
        self._thinks = False
        self._has_spoken = False  # whether any reply has had words
        self.name = f"{self._endpoint.url} model={self._model}"

    def read(self, pixels: Image.Image, questions: Sequence[str]) -> list[Reply]:
        try:
            replies = self._replies(pixels, questions)
        except RequestFailedError as error:
            self._check_that_it_takes_photos()
            raise RefusedPhotoError(f"the answer server refused this photo: {error}") from None
        if questions and not self._has_spoken:
            self._check_that_it_takes_photos()
        return replies

    def _check_that_it_takes_photos(self) -> None:
        """Servers give one status for a bad photo and for a wrong model, so an ordinary photo has to tell.

        Counting refusals would not do: a resumed run begins with all those that were refused before.
        """
        try:
            self._replies(read_photo(EXAMPLES / "cat.jpg").pixels, ["What animal is this?"])
        except RequestFailedError as error:
            raise CgvqgError(
                f"{error}; it fails on an example photo too, so check --answerer-model"
            ) from None
        if not self._has_spoken:
            raise CgvqgError(
                f"{self._endpoint.url}: {self._model} gives no short answer, even about an example photo: "
                "its replies are empty or run on; choose another --answerer-model"
            )

    def _replies(self, pixels: Image.Image, questions: Sequence[str]) -> list[Reply]:
        ask = partial(self._reply, _data_url(pixels))
        # The first goes alone, so that the server has the photo in its cache for the others.
        first = [ask(question) for question in questions[:1]]
        with ThreadPoolExecutor(IN_FLIGHT) as pool:
            return [*first, *pool.map(ask, questions[1:])]

    def _reply(self, image: str, question: str) -> Reply:
        choice = self._choice(image, f"{question}\n{INSTRUCTION}", GREEDY)
        text, kind = choice.text, kind_of(question)
        self._has_spoken |= bool(text)
        if (answer := short_answer(text, kind)) is None:
            return Reply("", 0.0)
        # After its thoughts a model is sure of any answer, and their tokens may be among these.
        if choice.logprobs and choice.logprobs.content and not choice.has_thought:
            # A sentence after "Yes" does not make it less likely.
            tokens = choice.logprobs.content[: 1 if kind == "yes_no" and text[0].isalpha() else None]
            return Reply(text, math.exp(min(sum(token.logprob for token in tokens), 0.0)))
        for repeats, instruction in enumerate(SAMPLE_INSTRUCTIONS):
            sample = self._choice(image, f"{question}\n{instruction}", SAMPLED | {"seed": repeats + 1})
            if short_answer(sample.text, kind) != answer:
                return Reply(text, repeats=repeats)
        return Reply(text, repeats=len(SAMPLE_INSTRUCTIONS))

    def _choice(self, image: str, prompt: str, fields: Fields) -> _Choice:
        request = partial(self._complete, image, prompt)
        if not self._thinks:
            choice = self._dialect.send(request, fields | {"max_tokens": MAX_TOKENS})
            if not (choice.is_cut and choice.has_thought):
                return choice
        choice = self._dialect.send(request, fields | FOR_A_THINKER)
        self._thinks |= not choice.is_cut
        if choice.is_cut and choice.has_thought:
            raise RequestFailedError(
                f"{self._endpoint.url}: {self._model} is still thinking after {MAX_THINKING_TOKENS:,} tokens"
            )
        return choice

    def _complete(self, image: str, prompt: str, fields: Fields) -> _Choice:
        content = [{"type": "image_url", "image_url": {"url": image}}, {"type": "text", "text": prompt}]
        body = {"model": self._model, "messages": [{"role": "user", "content": content}], **fields}
        try:
            return self._parse(self._endpoint.call("chat/completions", body), _Completion).choices[0]
        except RefusedError as error:
            if (
                "output limit was reached" in error.words
            ):  # OpenAI's other way to say that thoughts took it all
                return _Choice(finish_reason="length")
            raise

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


def _data_url(pixels: Image.Image) -> str:
    """A new JPEG of the pixels alone, with none of the photo's metadata."""
    small = jpeg.encode(pixels, side=MAX_SIDE, quality=90)
    return f"data:image/jpeg;base64,{base64.b64encode(small).decode()}"
