"""Settings: each field's bounds and help, declared once for widgets, `--set`, links and files."""

from collections.abc import Mapping
from functools import cache
from typing import Annotated, Any, ClassVar, Literal, Self, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from .messages import N_, GatelabError, _, listing, shorten


class SettingError(GatelabError):
    """It names the setting as it is typed. A page has controls instead, and says `by_title`."""

    def __init__(self, message: str, by_title: str = "") -> None:
        super().__init__(message)
        self.by_title = by_title or message


def setting(default: Any, title: str, description: str, **bounds: Any) -> Any:
    return Field(default, title=title, description=description, **bounds)


def learning_rate(default: float) -> Any:
    return setting(
        default,
        N_("Learning rate"),
        N_("How far each update moves the weights. Too small crawls; too large diverges."),
        ge=1e-9,
        le=1e9,
    )


class Settings(BaseModel):
    """What every run has. Equal settings and data give an equal run."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    seed: int = setting(
        0,
        N_("Seed"),
        N_("Fixes every random choice: the data, the first weights and the order of batches."),
        ge=0,
        le=2**32 - 1,
    )

    @field_validator("*", mode="before")
    @classmethod
    def _as_typed(cls, value: Any, info: Any) -> Any:
        """People type LSTM for lstm, and nothing at all for a setting that they leave unset."""
        if type(value) is not str:
            return value
        if cls.is_optional(info.field_name) and value.strip().lower() in ("", "none", "null"):
            return None
        return value.strip().lower() if cls.choices(info.field_name) else value

    def changed(self, changes: Mapping[str, Any]) -> Self:
        """A copy with some fields changed, or an error that names the limit."""
        try:
            return self.model_validate({**self.model_dump(), **changes})
        except ValidationError as error:
            name = str(error.errors()[0]["loc"][0])
            raise self._refusal(name, changes.get(name)) from None

    @classmethod
    def kinds(cls, name: str) -> tuple[Any, ...]:
        """The types that a field may hold."""
        annotation = cls.model_fields[name].annotation
        if get_origin(annotation) in (None, Literal):
            return (annotation,)
        return get_args(annotation)

    @classmethod
    def choices(cls, name: str) -> tuple[str, ...]:
        """The words that a field accepts."""
        literals = [kind for kind in cls.kinds(name) if get_origin(kind) is Literal]
        return get_args(literals[0]) if literals else ()

    @classmethod
    def is_optional(cls, name: str) -> bool:
        return type(None) in cls.kinds(name)

    @classmethod
    def bounds(cls, name: str) -> tuple[Any, Any] | None:
        """The lowest and highest value of a number, as ints for a whole one; else None."""
        kind, limits = cls.kinds(name)[0], cls.model_fields[name].metadata
        if get_origin(kind) is Annotated:
            kind, limits = get_args(kind)[0], get_args(kind)[1].metadata
        return (kind(limits[0].ge), kind(limits[1].le)) if kind in (int, float) else None

    @classmethod
    def _refusal(cls, name: str, value: Any) -> SettingError:
        if name not in cls.model_fields:
            return SettingError(
                _(
                    "There is no setting “{name}”. The settings are: {names}.",
                    name=shorten(name),
                    names=listing(sorted(cls.model_fields), most=50),
                )
            )
        typed, by_title = (
            _(
                "{name} cannot be “{value}”. It must be {allowed}.",
                name=called,
                value=shorten(str(value)),
                allowed=cls.allowed(name),
            )
            for called in (name, _(cls.model_fields[name].title or name))
        )
        return SettingError(typed, by_title)

    @classmethod
    def allowed(cls, name: str) -> str:
        """What a field accepts, in words."""
        kind, choices = cls.kinds(name)[0], listing(cls.choices(name))
        if kind is bool:
            return _("true or false")
        if not (bounds := cls.bounds(name)):
            return _("one of {choices}", choices=choices) if choices else _("a short text")
        low, high = bounds
        if isinstance(high, int):
            return _("a whole number from {low:,} to {high:,}", low=low, high=high)
        if choices:
            return _(
                "a number from {low:g} to {high:g}, or {word}", low=low, high=high, word=choices
            )
        return _("a number from {low:g} to {high:g}", low=low, high=high)


class TrainingSettings(Settings):
    """What every model reads."""

    lr: float = learning_rate(0.01)
    decay: bool = setting(
        True,
        N_("Decay the rate"),
        N_("Lowers the learning rate to 0 by the end of the run, so that the weights settle."),
    )


class DataSettings(Settings):
    """What shapes the data. Each task reads only some of them."""

    corpus: str | None = setting(
        None, N_("Shipped data"), N_("Which of the shipped data sets to train on."), max_length=60
    )
    language: Literal["en", "ko"] = setting(
        "en", N_("Language of the data"), N_("The language of the generated or shipped text.")
    )
    columns: str | None = setting(
        None,
        N_("Columns"),
        N_("Which columns of your file to read, by name or number, with commas between them."),
        max_length=500,
    )
    encoding: str | None = setting(
        None,
        N_("Encoding"),
        N_("How your file's letters are stored, such as utf-8 or cp949. Unset, it is guessed."),
        max_length=30,
    )
    tokens: Literal["word", "char", "morpheme"] | None = setting(
        None,
        N_("Tokens"),
        N_("Cut text into words, characters or Korean morphemes. Unset, it follows the text."),
    )
    samples: int = setting(
        20_000, N_("Samples"), N_("How many training samples to generate."), ge=1, le=500_000
    )
    length: int = setting(
        5, N_("Length"), N_("How many timesteps each sequence has, at most."), ge=1, le=1000
    )
    features: int = setting(
        3, N_("Features"), N_("How many numbers arrive at each timestep."), ge=1, le=128
    )
    threshold: Annotated[float, Field(ge=0, le=128_000)] | None = setting(
        None,
        N_("Threshold"),
        N_("Totals over this are “above”. Unset, it is length × features / 2."),
    )


@cache
def combined(model: type[Settings], unread: frozenset[str]) -> type[Settings]:
    """A model's settings and the data's together. Those that nothing reads become constants."""

    def for_pickle(self: Settings) -> tuple[Any, ...]:
        return _unpickled, (model, unread, self.model_dump())

    fields = DataSettings.model_fields | model.model_fields
    body = {name: fields[name].default for name in unread}
    body |= {"__annotations__": dict.fromkeys(unread, ClassVar[Any]), "__reduce__": for_pickle}
    return type(model.__name__, (model, DataSettings), body | {"__module__": __name__})


def _unpickled(model: type[Settings], unread: frozenset[str], values: dict[str, Any]) -> Settings:
    return combined(model, unread)(**values)
