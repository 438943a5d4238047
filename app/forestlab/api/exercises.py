"""Practice exercises, with their answers and working."""

from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from pydantic import Field

from forest_core.exercises import KINDS, Exercise, make_exercise
from forest_core.settings import LARGEST_SEED
from forestlab.api.base.fields import about
from forestlab.api.base.host import Cost
from forestlab.api.base.link_settings import StrictQuery
from forestlab.api.base.model_request import answer

router = APIRouter(tags=["Exercises"])

# The variance exercise trains some fifty forests; each of the others, a handful of trees.
SECONDS = 0.02
VARIANCE_SECONDS = 0.08


class ExerciseQuery(StrictQuery):
    seed: int = Field(0, ge=0, le=LARGEST_SEED, description="Each seed gives its own exercises.")
    kind: list[str] = Field(
        list(KINDS),
        max_length=len(KINDS),
        json_schema_extra={"items": {"enum": list[Any](KINDS)}},
        description="Which exercises, in order. May be repeated. The default is all of them.",
    )


@dataclass
class ExercisesReply:
    seed: Annotated[int, about("The seed in force.", 17)]
    exercises: Annotated[dict[str, Exercise], about("By kind, in the order asked for.")]


@router.get("/exercises", response_model=ExercisesReply)
async def get_exercises(request: Request, query: Annotated[ExerciseQuery, Query()]) -> Response:
    """A seed's exercises. The answers are included, so they are for practice, not for exams."""

    def build() -> ExercisesReply:
        exercises = {kind: make_exercise(kind, query.seed) for kind in query.kind}
        return ExercisesReply(query.seed, exercises)

    seconds = SECONDS + VARIANCE_SECONDS * query.kind.count("variance")
    return await answer(request, build, Cost(seconds))
