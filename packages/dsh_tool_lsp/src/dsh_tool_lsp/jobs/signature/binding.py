"""Which argument of a call is for which parameter, and the arguments that it has afterwards. It does no I/O."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from dsh_tool_lsp.code.languages.record import Language
from dsh_tool_lsp.code.source.invocations import Argument, ArgumentKind
from dsh_tool_lsp.code.source.signatures import Parameter, ParameterKind
from dsh_tool_lsp.jobs.signature.order import Slot, Zone
from dsh_tool_lsp.jobs.signature.refit import Refit
from dsh_tool_lsp.meaning.account.verdicts import Possible, Reason


class Binding(NamedTuple):
    given: Mapping[Parameter, Argument]
    rest: Sequence[Argument]
    """The positional ones that are for a variadic parameter, and all from one that unpacks."""
    covered: Sequence[Parameter]
    """The parameters that `rest` may give."""
    keywords: Sequence[Argument]
    """All with a keyword, and all that unpack some."""

    @property
    def unpacks_keywords(self) -> bool:
        return any(each.kind is ArgumentKind.UNPACKED_KEYWORDS for each in self.keywords)


class NewArgument(NamedTuple):
    """An old argument or a new text, with the keyword that it has afterwards."""

    source: Argument | str
    keyword: str = ""


def binding_of(arguments: Sequence[Argument], refit: Refit, language: Language) -> Binding | None:
    """None if they do not fit today's parameters."""
    old, positions, is_lenient = refit.old, refit.old_positions, bool(language.signatures.omitted)
    keywords = [each for each in arguments if each.kind in (ArgumentKind.KEYWORD, ArgumentKind.UNPACKED_KEYWORDS)]
    plain = [each for each in arguments if each not in keywords]
    unpacking = next((index for index, each in enumerate(plain) if each.kind is ArgumentKind.UNPACKED), None)
    given = dict(zip(positions, plain[:unpacking], strict=False))
    rest = plain[len(given) :]
    if rest and unpacking is None and not (is_lenient or refit.of_kind(ParameterKind.VARIADIC)):
        return None
    covered = positions[len(given) :] if rest else []
    named = {each.name: each for each, zone in old.items() if zone is not Zone.BY_POSITION}
    for each in (each for each in keywords if each.keyword):
        parameter = named.get(each.keyword)
        if parameter in given or not (parameter or refit.of_kind(ParameterKind.KEYWORDS)):
            return None
        if parameter:
            given[parameter] = each
    binding = Binding(given, rest, covered, keywords)
    is_short = any(not (each in given or each in covered or each.is_optional) for each in old)
    return None if is_short and not (is_lenient or binding.unpacks_keywords) else binding


class Rebinding:
    """`values` are for the new parameters, by name. `unsure_names` are not those of the whole family."""

    def __init__(
        self,
        refit: Refit,
        binding: Binding,
        language: Language,
        values: Mapping[str, str],
        unsure_names: Collection[str],
    ) -> None:
        self._refit, self._binding, self._language = refit, binding, language
        self._values, self._unsure_names = values, unsure_names

    def arguments(self) -> list[NewArgument] | Possible:
        """Or why they cannot be told. An argument with a keyword keeps its place among those."""
        binding, positions = self._binding, self._written_positions()
        if positions is None or self._may_unpack_what_changes():
            return Possible(Reason.UNPACKS)
        if taken := next((each for each in binding.keywords if each.keyword in self._new_names), None):
            return Possible(Reason.MISFIT, f'it gives "{taken.keyword}" already')
        count, by_position = self._count_by_position(positions), list[NewArgument]()
        for slot in positions[:count]:
            source = self._source(slot) or self._filler(slot.parameter)
            if binding.unpacks_keywords and not self._source(slot):
                return Possible(Reason.UNPACKS)
            if not source:
                return Possible(Reason.MISFIT, f'it omits "{slot.parameter.name}", which later arguments would follow')
            by_position.append(NewArgument(source))
        others = [each for each in self._refit.slots if each not in positions[:count] and self._source(each)]
        return [*by_position, *map(NewArgument, binding.rest), *self._by_keyword(others)]

    @property
    def _new_names(self) -> list[str]:
        return [each.parameter.name for each in self._refit.slots if each.is_new]

    def _source(self, slot: Slot) -> Argument | str:
        if slot.is_new:
            return self._values.get(slot.parameter.name, "")
        return self._binding.given.get(slot.parameter, "")

    def _written_positions(self) -> list[Slot] | None:
        """Without those that an unpacked argument gives. None if these do not stay last, and in their order."""
        positions, covered = self._refit.positions, list(self._binding.covered)
        if not covered:
            return positions
        while positions and positions[-1].is_new and not self._source(positions[-1]):
            if self._refit.of_kind(ParameterKind.VARIADIC):
                return None
            positions.pop()
        stay_last = [each.parameter for each in positions[-len(covered) :]] == covered
        return positions[: -len(covered)] if stay_last else None

    def _may_unpack_what_changes(self) -> bool:
        """Whether an unpacked keyword may be that of a parameter which will no longer take one."""
        old, given = self._refit.old, self._binding.given
        by_keyword = {each.parameter for each in self._refit.slots if each.zone is not Zone.BY_POSITION}
        open_ones = (each for each, zone in old.items() if each not in given and zone is not Zone.BY_POSITION)
        return self._binding.unpacks_keywords and not by_keyword.issuperset(open_ones)

    def _count_by_position(self, positions: Sequence[Slot]) -> int:
        if self._binding.rest:
            return len(positions)
        count = max((index + 1 for index, each in enumerate(positions) if self._needs_position(each)), default=0)
        given = self._binding.given.values()
        has_only_keywords = bool(self._binding.keywords) and all(each.keyword for each in given)
        for slot in positions[count:]:
            source = self._source(slot)
            if not source or has_only_keywords or (isinstance(source, Argument) and source.keyword):
                break
            count += 1
        return count

    def _needs_position(self, slot: Slot) -> bool:
        source = self._source(slot)
        if not source:
            return False
        if slot.zone is Zone.BY_POSITION or not self._language.calling.names_arguments:
            return True
        return isinstance(source, Argument) and not source.keyword and slot.parameter.name in self._unsure_names

    def _filler(self, parameter: Parameter) -> str:
        """What has the effect of omitting it, if anything has."""
        rules = self._language.signatures
        is_the_same_anywhere = parameter.has_constant_default or rules.defaults_run_at_calls
        return rules.omitted or (parameter.default if is_the_same_anywhere else "")

    def _by_keyword(self, slots: Sequence[Slot]) -> list[NewArgument]:
        """The old ones stay in the order in which they are worked out."""
        binding = self._binding
        sources = [(self._source(each), each.parameter.name) for each in slots]
        old = {source: name for source, name in sources if isinstance(source, Argument)}
        old |= {each: each.keyword for each in binding.keywords if each not in binding.given.values()}
        found = [NewArgument(each, old[each]) for each in sorted(old, key=lambda each: each.item.core)]
        end = len(found)
        while end and not found[end - 1].keyword:
            end -= 1
        found[end:end] = (NewArgument(source, name) for source, name in sources if isinstance(source, str))
        return found
