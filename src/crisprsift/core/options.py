"""Options, defined once: the command line, the upload page and the workflow tests all read them here."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Self, get_args

from crisprsift.core.errors import UsageError

DEFAULT_PRESET = "default"


class Option(NamedTuple):
    name: str
    type: type
    default: Any
    help: str
    minimum: float | None
    maximum: float | None
    choices: tuple[str, ...] | None
    metavar: str | None

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")

    def check(self, value: Any) -> None:
        if value is None:
            return
        if self.choices and value not in self.choices:
            raise UsageError(f"{self.flag} must be one of {', '.join(self.choices)}, not {value}")
        if self.minimum is not None and not value >= self.minimum:
            raise UsageError(f"{self.flag} must be at least {self.minimum}, not {value}")
        if self.maximum is not None and not value <= self.maximum:
            raise UsageError(f"{self.flag} must be at most {self.maximum}, not {value}")


def option(
    default: Any,
    help: str,
    *,
    minimum: float | None = None,
    maximum: float | None = None,
    choices: tuple[str, ...] | None = None,
    metavar: str | None = None,
) -> Any:
    """A field of an `Options` class, annotated as int, float, bool, str or Path, perhaps `| None`."""
    described = {"help": help, "minimum": minimum, "maximum": maximum, "choices": choices, "metavar": metavar}
    return field(default=default, metadata=described)


@dataclass(frozen=True)
class Options:
    """The base of each step's options."""

    PRESETS: ClassVar[Mapping[str, Mapping[str, Any]]] = {}

    def __post_init__(self) -> None:
        for described in self.describe():
            described.check(getattr(self, described.name))

    @classmethod
    def describe(cls) -> list[Option]:
        return [
            Option(each.name, next(iter(get_args(each.type)), each.type), each.default, **each.metadata)  # type: ignore[arg-type]
            for each in fields(cls)
        ]

    @classmethod
    def preset(cls, name: str, **overrides: Any) -> Self:
        """A paper's values, then `overrides`. A step that the paper doesn't concern keeps its defaults."""
        if cls.PRESETS and name not in (DEFAULT_PRESET, *cls.PRESETS):
            raise UsageError(f"unknown preset {name}: choose from {', '.join(cls.PRESETS)}")
        return cls(**{**cls.PRESETS.get(name, {}), **overrides})

    def parameters(self) -> dict[str, Any]:
        """The values as JSON takes them. A file is recorded by name: its folder differs between engines."""
        values = {each.name: getattr(self, each.name) for each in fields(self)}
        return {name: value.name if isinstance(value, Path) else value for name, value in values.items()}
