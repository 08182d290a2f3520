"""The list that is asked for: which old parameter comes where, and what is new. All of it blocks."""

from collections.abc import Mapping, Sequence
from enum import IntEnum
from typing import NamedTuple

from dsh_lsp import LspError
from dsh_tool_lsp.asking.arguments import invalid
from dsh_tool_lsp.code.languages.record import Language
from dsh_tool_lsp.code.languages.words import spaced, words_in
from dsh_tool_lsp.code.source.invocations import is_one_argument
from dsh_tool_lsp.code.source.signatures import Parameter, ParameterKind, ParameterList, parameter_from

_OPEN_KEYWORDS = (ParameterKind.VARIADIC, ParameterKind.START_OF_KEYWORDS)
_SIGNS = (ParameterKind.END_OF_POSITIONS, ParameterKind.START_OF_KEYWORDS)


class Zone(IntEnum):
    """How a call may give a parameter, in the order of a list. In most languages each is of the second."""

    BY_POSITION = 0
    EITHER = 1
    BY_KEYWORD = 2


class Slot(NamedTuple):
    """A plain parameter in a new list. `value` is what the calls give a new one, if anything."""

    parameter: Parameter
    zone: Zone
    is_new: bool = False
    value: str = ""


def zones_of(parameters: Sequence[Parameter]) -> dict[Parameter, Zone]:
    """Of the plain ones, in their order."""
    zones, zone = dict[Parameter, Zone](), Zone.EITHER
    for each in parameters:
        if each.kind is ParameterKind.PLAIN:
            zones[each] = zone
        elif each.kind is ParameterKind.END_OF_POSITIONS:
            zones = dict.fromkeys(zones, Zone.BY_POSITION)
        elif each.kind in _OPEN_KEYWORDS:
            zone = Zone.BY_KEYWORD
    return zones


def order_asked_for(
    model: ParameterList, twins: Sequence[ParameterList], texts: Sequence[str], values: Sequence[str]
) -> list[Slot]:
    """An old parameter may also go by the name that one of the `twins` gives it, as a prototype may."""
    language, old = model.place.document.language, zones_of(model.parameters)
    listed = [_parameter_meant(model, twins, each.strip(), texts[:at].count(each)) for at, each in enumerate(texts)]
    plain = [each for each in listed if each.kind is ParameterKind.PLAIN]
    for index, each in enumerate(plain):
        if any(each == other or (each not in old and each.name == other.name) for other in plain[:index]):
            raise invalid(f'"{each.name or each.text}" is listed twice')
    given = _values_by_name(values, [each.name for each in plain if each not in old], language)
    zones = _zones_in(listed, old)
    if Zone.BY_KEYWORD in zones and not language.calling.names_arguments:
        raise invalid("a variadic parameter stays at the end; leave it out of the list")
    slots = [
        Slot(each, zone, each not in old, given.get(each.name, "")) for each, zone in zip(plain, zones, strict=True)
    ]
    for parameter, _, is_new, value in slots:
        if is_new and not (value or parameter.is_optional):
            cure = f'give "{parameter.name}=EXPRESSION" among the values, or a default'
            raise invalid(f'"{parameter.name}" is new, and the calls need a value for it; {cure}. {_told(model)}')
    return slots


def _parameter_meant(model: ParameterList, twins: Sequence[ParameterList], text: str, repeat: int) -> Parameter:
    if old := _old_one(model, twins, text, repeat):
        if old.kind is ParameterKind.RECEIVER:
            raise invalid(f'"{text}" is the receiver, which stays first; leave it out of the list')
        return old
    language = model.place.document.language
    new = parameter_from(text, language)
    if new and new.kind in _SIGNS:
        return new
    if new is None or not new.name:
        raise invalid(
            f'"{text[:200]}" is no parameter of this function, nor a new one as the language writes it. {_told(model)}'
        )
    if namesake := _old_one(model, (), new.name):
        if namesake.kind is new.kind is not ParameterKind.PLAIN:
            return namesake
        raise invalid(f'"{new.name}" is a parameter already, and keeps its type and default; give only its name')
    if new.kind is not ParameterKind.PLAIN:
        raise invalid(f'"{text[:200]}" cannot be added, as it is no plain parameter; write it by hand')
    if new.name in language.new_names.reserved.split():
        raise invalid(f'"{new.name}" is a keyword of this language')
    # One of another text may stand at the same offsets.
    return new._replace(item=new.item._replace(whole=(0, 0)))


def _old_one(model: ParameterList, twins: Sequence[ParameterList], text: str, repeat: int = 0) -> Parameter | None:
    """By its name, its whole text, or its number from one. Of several that are blank, each `repeat` means the next."""
    plain = list(zones_of(model.parameters))
    if text.isdecimal() and 0 < int(text) <= len(plain):
        return plain[int(text) - 1]
    meant = [each for each in model.parameters if text == each.name or spaced(text) == spaced(each.text)]
    for twin in twins:
        meant = meant or [
            own for own, other in zip(plain, zones_of(twin.parameters), strict=False) if text == other.name
        ]
    return meant[min(repeat, len(meant) - 1)] if meant else None


def _told(model: ParameterList) -> str:
    plain = list(zones_of(model.parameters))
    names = [each.name for each in plain]
    shown = (name if name and names.count(name) == 1 else str(number) for number, name in enumerate(names, 1))
    return f"Its parameters are: {', '.join(shown) or 'none'}"


def _zones_in(listed: Sequence[Parameter], old: Mapping[Parameter, Zone]) -> list[Zone]:
    """A sign that is listed says where a zone ends. Else an old parameter stays in its own."""
    written, kinds = zones_of(listed), {each.kind for each in listed}
    plain, zones = list(written), list[Zone]()
    for index, each in enumerate(plain):
        if ParameterKind.END_OF_POSITIONS in kinds:
            by_position = written[each] is Zone.BY_POSITION
        else:
            by_position = any(old.get(other) is Zone.BY_POSITION for other in plain[index:])
        if not kinds.isdisjoint(_OPEN_KEYWORDS):
            by_keyword = written[each] is Zone.BY_KEYWORD
        else:
            by_keyword = any(old.get(other) is Zone.BY_KEYWORD for other in plain[: index + 1])
        zone = Zone.BY_POSITION if by_position else Zone.BY_KEYWORD if by_keyword else Zone.EITHER
        is_unasked = old.get(each, zone) is not zone and zone is not Zone.EITHER and written[each] is not zone
        if is_unasked or (by_position and by_keyword):
            raise _crossing(each)
        zones.append(zone)
    return zones


def _crossing(parameter: Parameter) -> LspError:
    cause = "would change between being given by position and by keyword"
    return invalid(f'"{parameter.name}" {cause}; list the sign or the variadic parameter too, where it is to stand')


def _values_by_name(values: Sequence[str], new_names: Sequence[str], language: Language) -> dict[str, str]:
    given: dict[str, str] = {}
    for each in values:
        name, _, value = (part.strip() for part in each.partition("="))
        if not value or not words_in(name):
            raise invalid(f'"{each[:200]}" is not of the form NAME=EXPRESSION')
        if name not in new_names:
            raise invalid(f'"{name[:200]}" is given a value, and is no new parameter of the list')
        if name in given:
            raise invalid(f'"{name}" is given two values')
        if not is_one_argument(value, language):
            raise invalid(f'the value of "{name}" is not one expression of the language: {value[:200]}')
        given[name] = value
    return given
