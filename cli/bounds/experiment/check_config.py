"""One entry of a config's `checks`: the options of `bounds check`, as keys."""

from pydantic import BaseModel, ConfigDict, Field


class CheckConfig(BaseModel):
    """A requirement that `bounds check` judges."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", strict=True, allow_inf_nan=False, defer_build=True
    )

    max_error: float | None = Field(default=None, gt=0, lt=1)
