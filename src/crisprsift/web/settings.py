"""The form's advanced settings, made from the steps' options and read back as flags."""

from collections.abc import Collection
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import parse_qsl

from crisprsift.core.errors import UsageError
from crisprsift.core.options import DEFAULT_PRESET, Option, Options
from crisprsift.formats.delimited import excerpt
from crisprsift.pipeline import STEPS
from crisprsift.steps.base import Step
from crisprsift.steps.cas import TypeByCas
from crisprsift.steps.classification import Classifier

ASSEMBLIES, REPEAT_LIST = "assemblies", "repeats"
PRESETS = list(
    dict.fromkeys([DEFAULT_PRESET, *(name for step in STEPS.values() for name in step.options_type.PRESETS)])
)

_TRUTH = {"yes": True, "no": False}
_NUMBER_NAMES = {int: "a whole number", float: "a number"}


class Field(NamedTuple):
    option: Option
    choices: tuple[str, ...]
    # As text, for each preset.
    defaults: dict[str, str]


class Section(NamedTuple):
    title: str
    kinds: tuple[str, ...]
    needs_cas: bool
    fields: list[Field]


class Settings(NamedTuple):
    is_repeat_list: bool
    flags: list[str]


def form_sections() -> list[Section]:
    return [
        Section(step.title, _kinds(step), step is TypeByCas, [_field(step, each) for each in _offered(step)])
        for step in STEPS.values()
    ]


def _kinds(step: type[Step[Any]]) -> tuple[str, ...]:
    return (ASSEMBLIES, REPEAT_LIST) if step is Classifier else (ASSEMBLIES,)


def _offered(step: type[Step[Any]]) -> list[Option]:
    """No option that names a file: a request mustn't choose what the server reads."""
    return [option for option in step.options_type.describe() if option.type is not Path]


def _field(step: type[Step[Any]], option: Option) -> Field:
    defaults = {preset: _text(getattr(_options(step, preset), option.name)) for preset in PRESETS}
    return Field(option, tuple(_TRUTH) if option.type is bool else option.choices or (), defaults)


def _text(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "" if value is None else str(value)


def _options(step: type[Step[Any]], preset: str, **values: Any) -> Options:
    return step.options_type.preset(
        preset if preset in step.options_type.PRESETS else DEFAULT_PRESET, **values
    )


def read_settings(form: str) -> Settings:
    """Checked here, so that a slip is reported before a long upload. An empty field keeps its default."""
    given = {name: text.strip() for name, text in parse_qsl(form) if text.strip()}
    kind = _choice("kind", given.pop("kind", ASSEMBLIES), (ASSEMBLIES, REPEAT_LIST))
    preset = _choice("preset", given.pop("preset", DEFAULT_PRESET), PRESETS)
    steps = [step for step in STEPS.values() if kind in _kinds(step)]
    flags = [f"--preset={preset}"] if any(preset in step.options_type.PRESETS for step in steps) else []
    if kind == ASSEMBLIES and _TRUTH[_choice("cas", given.pop("cas", "no"), _TRUTH)]:
        flags.append("--cas")
    for step in steps:
        values = {each: _value(each, given.pop(each.name)) for each in _offered(step) if each.name in given}
        _options(step, preset, **{option.name: value for option, value in values.items()})
        flags += (_flag(option, value) for option, value in values.items())
    if given:
        raise UsageError(f"there is no setting {excerpt(min(given))} for {kind}")
    return Settings(kind == REPEAT_LIST, flags)


def _choice(name: str, text: str, choices: Collection[str]) -> str:
    if text not in choices:
        raise UsageError(f"{name} must be one of {', '.join(choices)}, not {excerpt(text)}")
    return text


def _value(option: Option, text: str) -> Any:
    if option.type is bool:
        return _TRUTH[_choice(option.flag, text, _TRUTH)]
    if not text.isprintable():
        raise UsageError(f"{option.flag} holds a control character")
    try:
        return option.type(text)
    except ValueError:
        raise UsageError(f"{option.flag} must be {_NUMBER_NAMES[option.type]}, not {excerpt(text)}") from None


def _flag(option: Option, value: Any) -> str:
    if option.type is bool:
        return option.flag if value else option.flag.replace("--", "--no-", 1)
    return f"{option.flag}={value}"
