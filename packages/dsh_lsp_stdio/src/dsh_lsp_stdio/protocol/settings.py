"""The user's options laid over a profile's."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

_ABSENT: Any = object()


def merged(base: Any, over: Any) -> Any:
    """Objects merge deeply; any other value of `over` replaces that of `base`."""
    if not isinstance(base, Mapping) or not isinstance(over, Mapping):
        return over
    return {**base, **{key: merged(base.get(key), value) for key, value in over.items()}}


def section(defaults: Mapping[str, Any], user: Mapping[str, Any], name: str | None) -> Any:
    """The answer to one item of `workspace/configuration`. A user's object without that section is it."""
    ours, theirs = _look_up(defaults, name), _look_up(user, name)
    if theirs is not _ABSENT:
        return merged(ours, theirs)
    if user:
        return merged(ours, user)
    return None if ours is _ABSENT else ours


def nested(settings: Mapping[str, Any]) -> dict[str, Any]:
    """The settings with their dotted sections spelled out."""
    return {
        top: _look_up(settings, top) if top else settings[key] for key in settings for top in [key.partition(".")[0]]
    }


def with_flags(given: Sequence[str], defaults: Sequence[str]) -> list[str]:
    """Add each default `--flag=value` whose flag is not given."""

    def flag(argument: str) -> str:
        name, _, value = argument.lstrip("-").partition("=")
        return f"{name}={value.partition(':')[0]}" if value.startswith("-") else name  # it passes on a flag

    return [*given, *(argument for argument in defaults if flag(argument) not in map(flag, given))]


def without_flag(arguments: Sequence[str], name: str, *, takes_a_word: bool) -> list[str]:
    """`takes_a_word` says that its value may follow as a word of its own, and not only after `=`."""
    kept, words = [], iter(arguments)
    for word in words:
        if not word.startswith("-") or word.lstrip("-").partition("=")[0] != name:
            kept.append(word)
        elif takes_a_word and "=" not in word:
            next(words, None)
    return kept


def without_keys(settings: Any, names: Collection[str]) -> Any:
    """At any depth. A dotted key goes by its last part."""
    if not isinstance(settings, Mapping):
        return settings
    return {key: without_keys(value, names) for key, value in settings.items() if key.rpartition(".")[2] not in names}


def _look_up(settings: Any, name: str | None) -> Any:
    """Keys may be nested, dotted, or both, as editors allow."""
    if not name:
        return settings or _ABSENT
    found = _ABSENT
    for key, value in settings.items() if isinstance(settings, Mapping) else ():
        if name.startswith(f"{key}."):
            value = _look_up(value, name.removeprefix(f"{key}."))
        elif key.startswith(f"{name}."):
            for part in reversed(key.removeprefix(f"{name}.").split(".")):
                value = {part: value}
        elif key != name:
            continue
        if value is not _ABSENT:
            found = merged(found, value)
    return found
