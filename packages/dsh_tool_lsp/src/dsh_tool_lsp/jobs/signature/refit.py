"""What the new order makes of one function's own list, which may be longer, shorter or otherwise named. It blocks."""

from collections.abc import Sequence
from typing import NamedTuple

from dsh_lsp import LspError
from dsh_tool_lsp.asking.arguments import invalid
from dsh_tool_lsp.code.languages.words import words_in
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.signatures import Parameter, ParameterKind, ParameterList
from dsh_tool_lsp.jobs.signature.order import Slot, Zone, zones_of

_TAKE_THE_REST = {ParameterKind.VARIADIC, ParameterKind.KEYWORDS}


class Refit(NamedTuple):
    written: ParameterList
    slots: Sequence[Slot]
    absorbs: bool = False
    """Whether its variadic parameters take some of the family's, so that its list does not show what a call gives."""
    repeats: bool = False
    """Whether a prototype gives its defaults."""

    @property
    def old(self) -> dict[Parameter, Zone]:
        return zones_of(self.written.parameters)

    @property
    def dropped(self) -> list[Parameter]:
        kept = {each.parameter for each in self.slots}
        return [each for each in self.old if each not in kept]

    @property
    def old_positions(self) -> list[Parameter]:
        return [each for each, zone in self.old.items() if zone is not Zone.BY_KEYWORD]

    @property
    def positions(self) -> list[Slot]:
        return [each for each in self.slots if each.zone is not Zone.BY_KEYWORD]

    @property
    def is_unchanged(self) -> bool:
        return [(each.parameter, each.zone) for each in self.slots] == list(self.old.items())

    @property
    def only_appends(self) -> bool:
        """Whether each old parameter is still given as it was."""
        old, positions = self.old, [each.parameter for each in self.positions]
        if self.dropped or any(old.get(each.parameter, each.zone) is not each.zone for each in self.slots):
            return False
        compared = positions if self.of_kind(ParameterKind.VARIADIC) else positions[: len(self.old_positions)]
        return compared == self.old_positions

    @property
    def suits_old_calls(self) -> bool:
        return self.only_appends and all(each.parameter.is_optional for each in self.slots if each.is_new)

    def of_kind(self, kind: ParameterKind) -> Parameter | None:
        return next((each for each in self.written.parameters if each.kind is kind), None)


def refit_of(
    files: Files, written: ParameterList, model: ParameterList, order: Sequence[Slot], *, repeats: bool
) -> Refit:
    """A parameter is the model's at the same position, or of the same name where that is given by keyword."""
    own, theirs = zones_of(written.parameters), zones_of(model.parameters)
    counterparts = _counterparts(own, theirs)
    lacks = [each for each in theirs if each not in counterparts]
    absorbs = bool(lacks) and any(each.kind in _TAKE_THE_REST for each in written.parameters)
    extra = [Slot(each, zone) for each, zone in own.items() if each not in counterparts.values()]
    wanted = [each for each in order if each.zone is not Zone.BY_KEYWORD]
    if absorbs or any(theirs[each] is not Zone.BY_KEYWORD for each in lacks):
        wanted = _as_far_as_needed(files, written, wanted, counterparts, absorbs=absorbs)
    named = (each for each in order if each.zone is Zone.BY_KEYWORD)
    wanted += (each for each in named if each.parameter in counterparts or (each.is_new and not absorbs))
    slots = []
    for slot in wanted:
        if mine := counterparts.get(slot.parameter):
            slot = Slot(mine, own[mine] if theirs[slot.parameter] is slot.zone else slot.zone)
        slots.append(slot)
    refit = Refit(written, _in_zones([*slots, *extra]), absorbs, repeats)
    _refuse_what_cannot_be_declared(files, refit)
    return refit


def _counterparts(own: dict[Parameter, Zone], theirs: dict[Parameter, Zone]) -> dict[Parameter, Parameter]:
    """For each of the model's."""
    by_position = ([each for each, zone in some.items() if zone is not Zone.BY_KEYWORD] for some in (theirs, own))
    found = dict(zip(*by_position, strict=False))
    left = {each.name: each for each in own if each not in found.values()}
    return found | {each: left[each.name] for each in theirs if each not in found and each.name in left}


def _as_far_as_needed(
    files: Files,
    written: ParameterList,
    wanted: Sequence[Slot],
    counterparts: dict[Parameter, Parameter],
    *,
    absorbs: bool,
) -> list[Slot]:
    """A list that is shorter than the model's ends with the last parameter that it has."""
    last = max((index for index, each in enumerate(wanted) if each.parameter in counterparts), default=-1)
    is_lenient = bool(written.place.document.language.signatures.omitted)
    if (
        is_lenient and "overload" in written.marks and not absorbs
    ):  # it takes what stands for none, where it lacks a parameter
        last = max(
            [last, *(index for index, each in enumerate(wanted) if each.is_new and not each.parameter.is_optional)]
        )
    kept, rest = list(wanted[: last + 1]), wanted[last + 1 :]
    lacking = [each for each in kept if not each.is_new and each.parameter not in counterparts]
    if lacking and (absorbs or not is_lenient):
        raise _unmatched(files, written, lacking[0])
    if absorbs or (is_lenient and "overload" not in written.marks):
        return kept
    for index, each in enumerate(rest):
        if each.is_new and all(before.is_new for before in rest[:index]):
            kept.append(each)
        elif each.is_new and not each.parameter.is_optional:
            raise _unmatched(files, written, next(before for before in rest if not before.is_new))
    return kept


def _unmatched(files: Files, written: ParameterList, lacking: Slot) -> LspError:
    what = "overload" if "overload" in written.marks else "declaration"
    cause = f'does not take "{lacking.parameter.name}" by position, which the new order needs; change that one first'
    return invalid(f"the {what} at {files.place(written.place)} {cause}")


def _in_zones(slots: Sequence[Slot]) -> list[Slot]:
    """What stands before a parameter that is given by position alone is given so too."""
    positions = [each for each in slots if each.zone is not Zone.BY_KEYWORD]
    last = max((index for index, each in enumerate(positions) if each.zone is Zone.BY_POSITION), default=-1)
    positions[: last + 1] = (each._replace(zone=Zone.BY_POSITION) for each in positions[: last + 1])
    return [*positions, *(each for each in slots if each.zone is Zone.BY_KEYWORD)]


def _refuse_what_cannot_be_declared(files: Files, refit: Refit) -> None:
    old, positions = refit.old_positions, [each.parameter for each in refit.positions]
    rules, place = refit.written.place.document.language.signatures, files.place(refit.written.place)
    for index, each in enumerate(positions):
        for later in positions[index + 1 :]:
            was_so = each in old and later in old[old.index(each) :]
            if each.is_optional and not (later.is_optional or was_so or refit.repeats or rules.omitted):
                cause = f'"{later.name}" is required, and cannot follow the optional "{each.name}" at {place}'
                raise invalid(f"{cause}; put it earlier, or give it a default")
            if rules.defaults_run_at_calls and later.name in words_in(each.default) and not was_so:
                raise invalid(f'the default of "{each.name}" at {place} uses "{later.name}", which must stay before it')
