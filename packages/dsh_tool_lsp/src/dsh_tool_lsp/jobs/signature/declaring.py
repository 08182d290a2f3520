"""The new list of one function as it is written, and its documentation without what is dropped."""

from collections.abc import Iterator, Sequence

from dsh_tool_lsp.code.languages.words import spaced
from dsh_tool_lsp.code.source.signatures import Parameter, ParameterKind
from dsh_tool_lsp.jobs.signature.order import Zone
from dsh_tool_lsp.jobs.signature.refit import Refit
from dsh_tool_lsp.jobs.signature.writing import NewItem, kept_item, rewritten_list
from dsh_tool_lsp.states.manuscript import Excerpt, Rewrite


def rewritten_declaration(refit: Refit, empty_list: str) -> Iterator[Rewrite]:
    """`empty_list` is what stands for no parameters, unless the list shows another custom."""
    written, document = refit.written, refit.written.place.document
    items = list(_items(refit))
    if not items and empty_list:
        items.append(NewItem([empty_list]))
    yield rewritten_list(document, written.brackets, items)
    for each in refit.dropped:
        for span in (
            document.language.signatures.documenting(document.text, written.documentation, each.name)
            if each.name
            else ()
        ):
            yield Rewrite(*span)


def list_in_short(refit: Refit) -> str:
    """The new list without its receiver, types and defaults."""
    end_of_positions, start_of_keywords = refit.written.place.document.language.signatures.zone_signs

    def names(zone: Zone) -> list[str]:
        return [each.parameter.name or each.parameter.text for each in refit.slots if each.zone is zone]

    def rest(kind: ParameterKind) -> list[str]:
        own = refit.of_kind(kind)
        return [f"{own.name}..."] if own else []

    by_position, by_keyword = names(Zone.BY_POSITION), names(Zone.BY_KEYWORD)
    words = [*by_position, *([end_of_positions] if by_position else []), *names(Zone.EITHER)]
    words += rest(ParameterKind.VARIADIC) or ([start_of_keywords] if by_keyword else [])
    return " ".join(", ".join([*words, *by_keyword, *rest(ParameterKind.KEYWORDS)]).split())


def _items(refit: Refit) -> Iterator[NewItem]:
    document, plain = refit.written.place.document, [each.parameter for each in refit.slots]
    zones = {zone: [each.parameter for each in refit.slots if each.zone is zone] for zone in Zone}

    def kept(kind: ParameterKind, sign: str = "") -> list[NewItem]:
        if own := refit.of_kind(kind):
            return [kept_item(document, own.item)]
        return [NewItem([sign])] if sign else []

    def written(zone: Zone) -> list[NewItem]:
        return [_item(refit, plain, plain.index(each)) for each in zones[zone]]

    end_of_positions, start_of_keywords = document.language.signatures.zone_signs
    yield from kept(ParameterKind.RECEIVER)
    yield from written(Zone.BY_POSITION)
    if zones[Zone.BY_POSITION] or _only_the_receiver_is_positional(refit):
        yield from kept(ParameterKind.END_OF_POSITIONS, end_of_positions)
    yield from written(Zone.EITHER)
    if variadic := kept(ParameterKind.VARIADIC):
        yield from variadic
    elif zones[Zone.BY_KEYWORD]:
        yield from kept(ParameterKind.START_OF_KEYWORDS, start_of_keywords)
    yield from written(Zone.BY_KEYWORD)
    yield from kept(ParameterKind.KEYWORDS)


def _only_the_receiver_is_positional(refit: Refit) -> bool:
    return bool(refit.of_kind(ParameterKind.RECEIVER) and refit.of_kind(ParameterKind.END_OF_POSITIONS))


def _item(refit: Refit, plain: Sequence[Parameter], index: int) -> NewItem:
    document, parameter = refit.written.place.document, plain[index]
    is_bare = _shares_its_type(plain, index)
    if document.language.signatures.omitted and (item := _for_what_is_omitted(refit, plain, index)):
        return item
    if parameter not in refit.old:
        return NewItem([parameter.name if is_bare else _text_of_new(refit, parameter)])
    (start, end), was_bare = parameter.item.core, parameter.is_grouped and parameter.text == parameter.name
    if is_bare:
        end = start + len(parameter.name)
    tail = f" {parameter.type}" if was_bare and not is_bare else ""
    return NewItem([Excerpt(document.path, start, end), tail], parameter.item)


def _for_what_is_omitted(refit: Refit, plain: Sequence[Parameter], index: int) -> NewItem | None:
    """Where a call can give an argument that stands for none: a parameter that must now take that, if this is one."""
    rules, parameter = refit.written.place.document.language.signatures, plain[index]
    is_its_own, must_be_given = parameter in refit.old, not all(each.is_optional for each in plain[index + 1 :])
    if "overload" in refit.written.marks and not (is_its_own or refit.slots[index].is_new):
        text = f"{parameter.name}: {rules.omitted}"
        return NewItem([text if must_be_given else rules.without_default(parameter.name, text)])
    text = parameter.text if is_its_own else _text_of_new(refit, parameter)
    has_default = bool(parameter.default) and text.endswith(parameter.default)
    if parameter.is_optional and must_be_given and not has_default:
        return NewItem([rules.made_required(text)], parameter.item if is_its_own else None)
    return None


def _shares_its_type(plain: Sequence[Parameter], index: int) -> bool:
    """Neighbours of one type are grouped where one of them was."""
    if index + 1 == len(plain):
        return False
    own, following = plain[index], plain[index + 1]
    is_named = bool(own.name and following.name)
    return is_named and (own.is_grouped or following.is_grouped) and spaced(own.type) == spaced(following.type)


def _text_of_new(refit: Refit, parameter: Parameter) -> str:
    written, rules = refit.written, refit.written.place.document.language.signatures
    if "untyped" in written.marks:
        return parameter.name
    if rules.names_all_or_none and refit.old and not any(each.names for each in refit.old):
        return parameter.type
    if parameter.default and (refit.repeats or "bodiless" in written.marks):
        return rules.without_default(parameter.name, parameter.text.removesuffix(parameter.default).rstrip("= \t"))
    return parameter.text
