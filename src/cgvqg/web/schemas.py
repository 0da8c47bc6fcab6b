"""What the API takes and gives, from which FastAPI checks requests and writes the OpenAPI description."""

from typing import Annotated, Any, Literal

from fastapi import UploadFile
from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from cgvqg.errors import UsageError
from cgvqg.results.rows import DetectedObject
from cgvqg.web.downloads import DOWNLOADS, Download

Text = Annotated[str, Field(min_length=1, max_length=1000)]
Pixel = Annotated[int, Field(ge=0)]
MAX_OBJECTS = 300


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")  # a misspelt option must not pass for the default


class PhotoForm(Strict):
    image: UploadFile = Field(description="JPEG, PNG, WebP, AVIF, HEIC, GIF, TIFF or BMP.")


class GivenObject(BaseModel):
    label: str = Field(max_length=100, pattern=r"\S")
    score: float = Field(1.0, ge=0, le=1)
    box: tuple[Pixel, Pixel, Pixel, Pixel]


OBJECTS: TypeAdapter[list[GivenObject]] = TypeAdapter(
    Annotated[list[GivenObject], Field(max_length=MAX_OBJECTS)]
)


class AskOptions(Strict):
    n: int | None = Field(None, ge=1, description="The N best questions. By default, the photo decides.")
    category: list[Text] = Field([], description="Ask only these kinds of question.")
    threshold: float | None = Field(None, ge=0, le=1, description="The score over which a category is asked.")
    about: Text | None = Field(None, description="Ask only about this object: its label, or its index.")
    level: Literal["easy", "medium", "hard"] | None = Field(None, description="Ask only at this level.")
    objects: str | None = Field(
        None, description="In place of the detector's: a JSON list of {label, box}, as in a row."
    )
    answers: bool | Literal["facts"] | None = Field(
        None,
        description="true adds the language model to the facts' answers, facts leaves it out, and false "
        "gives no answers. The default is facts, or true if --answerer was given.",
    )

    def given_objects(self) -> list[DetectedObject] | None:
        if self.objects is None:
            return None
        try:
            given = OBJECTS.validate_json(self.objects)
        except ValidationError as error:
            first = error.errors()[0]
            raise UsageError(f"{'.'.join(map(str, ('objects', *first['loc'])))}: {first['msg']}") from None
        return [DetectedObject(each.label.strip(), each.score, each.box) for each in given]


class AskForm(AskOptions, PhotoForm):
    pass


class Questions(Strict):
    question: list[Text] = Field(min_length=1, max_length=32)


class AnswerForm(Questions, PhotoForm):
    pass


class ExportOptions(Strict):
    to: str = Field(json_schema_extra={"enum": list(DOWNLOADS)})
    split: Text | None = Field(None, description="As --split: 0.1, or 80/10/10.")


class ExportForm(ExportOptions):
    rows: UploadFile = Field(description="Result rows, as JSON Lines.")
    photo: list[UploadFile] = Field([], description="One for each row, in order. Not for jsonl or csv.")


class RowEdit(Strict):
    version: str
    row: dict[str, Any]


class QuestionText(Strict):
    question: Text
    answer: Text | None = None


class Category(BaseModel):
    category: str | None


class Health(BaseModel):
    status: str


class OpenFile(BaseModel):
    name: str
    key: str


class Info(BaseModel):
    model: str
    categories: list[str]
    can_answer: bool
    max_upload_mb: int
    max_photos: int
    downloads: list[Download]
    file: OpenFile | None = Field(description="The results file that the page shows, if any.")


class Problem(BaseModel):
    detail: str
