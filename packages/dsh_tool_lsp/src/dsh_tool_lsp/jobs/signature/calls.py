"""Each call with its new arguments, by the list of the function that it reaches."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from dsh_lsp.kit.threads import in_thread
from dsh_tool_lsp.code.languages.values import Sort
from dsh_tool_lsp.code.source.document import Occurrence
from dsh_tool_lsp.code.source.invocations import Argument, ArgumentKind, Invocation
from dsh_tool_lsp.code.source.signatures import ParameterKind
from dsh_tool_lsp.jobs.signature.binding import NewArgument, Rebinding, binding_of
from dsh_tool_lsp.jobs.signature.refit import Refit
from dsh_tool_lsp.meaning.account.verdicts import Possible, Reason
from dsh_tool_lsp.meaning.inquiry import Inquiry


class NewCall(NamedTuple):
    call: Invocation
    arguments: Sequence[NewArgument]

    @property
    def kept(self) -> list[Argument]:
        """Of the old ones, in their new order."""
        return [each.source for each in self.arguments if isinstance(each.source, Argument)]

    @property
    def dropped(self) -> list[Argument]:
        return [each for each in self.call.arguments if each not in self.kept]

    @property
    def is_unchanged(self) -> bool:
        return list(self.arguments) == [NewArgument(each, each.keyword) for each in self.call.arguments]


async def new_calls(
    inquiry: Inquiry, refits: Sequence[Refit], calls: Collection[Invocation]
) -> dict[Occurrence, NewCall | Possible]:
    """Or why one cannot be rewritten. The model's refit comes first."""
    files, language = inquiry.files, refits[0].written.place.document.language
    differ = len({_shape_of(each) for each in refits if not (each.absorbs or each.repeats)}) > 1
    qualifiers = [
        each.qualifier for each in calls if each.qualifier and each.qualifier.name not in language.names.own_receivers
    ]
    is_method = any(_has_receiver(each) for each in refits)
    asked = [*(each.place for each in calls if differ), *(qualifiers if is_method else ())]
    answers = await inquiry.servers.definitions(asked, inquiry.budget.half())
    inquiry.remarks.gaps |= answers.gaps(asked)

    def rewrite(_: object) -> dict[Occurrence, NewCall | Possible]:
        landings = {place: list(filter(None, map(files.name_at, answers.at(place)))) for place in asked}
        rewriter = CallRewriter(refits, landings)
        return {each.place: rewriter.rewritten(each) for each in calls}

    return await in_thread(rewrite)


def _shape_of(refit: Refit) -> tuple[object, ...]:
    parameters = (each for each in refit.written.parameters if each.kind is not ParameterKind.RECEIVER)
    return tuple((each.kind, each.name, each.is_optional, each.default) for each in parameters)


def _has_receiver(refit: Refit) -> bool:
    """Whether a call through its type gives that as an argument."""
    written, rules = refit.written, refit.written.place.document.language.signatures
    if rules.first_is_receiver or rules.unbound_sign:
        return refit.of_kind(ParameterKind.RECEIVER) is not None and "of.class" not in written.marks
    declaration = written.place.role.declaration
    return rules.unbound_through_types and declaration is not None and declaration.is_member


class CallRewriter:
    """`landings` are the definitions of some callees and qualifiers. All of it blocks."""

    def __init__(self, refits: Sequence[Refit], landings: Mapping[Occurrence, Sequence[Occurrence]]) -> None:
        self._refits, self._landings = refits, landings
        self._language = refits[0].written.place.document.language
        self._showing = [each for each in refits if not (each.absorbs or each.repeats)] or list(refits)
        self._declarations = {each.written.place: each.written.place.role.declaration for each in refits}
        self._types = {name for each in self._declarations.values() if each for name in each.containers[-1:]}
        lists = [each.old_positions for each in self._showing]
        pairs = (pair for one in lists for pair in zip(one, lists[0], strict=False))
        self._unsure_names = {each.name for pair in pairs if pair[0].name != pair[1].name for each in pair}

    def rewritten(self, call: Invocation) -> NewCall | Possible:
        landed = self._landings.get(call.place, ())
        for refit in sorted(self._showing, key=lambda each: each.written.place not in landed):
            skipped = int(self._gives_receiver(call, refit))
            receiver, arguments = call.arguments[:skipped], call.arguments[skipped:]
            if any(each.kind is not ArgumentKind.POSITIONAL for each in receiver):
                return Possible(Reason.UNPACKS)
            if binding := binding_of(arguments, refit, self._language):
                values = self._values(call, refit)
                found = Rebinding(refit, binding, self._language, values, self._unsure_names).arguments()
                return found if isinstance(found, Possible) else NewCall(call, [*map(NewArgument, receiver), *found])
        return Possible(Reason.MISFIT)

    def _gives_receiver(self, call: Invocation, refit: Refit) -> bool:
        place, rules = call.place, self._language.signatures
        if "gives.receiver" in call.marks:
            return True
        if not _has_receiver(refit) or place.name not in {each.name for each in self._declarations}:
            return False
        if rules.unbound_sign:
            return place.before(200).rstrip().endswith(rules.unbound_sign)
        receiver = refit.of_kind(ParameterKind.RECEIVER)
        if "always.unbound" in refit.written.marks or not place.before(200).rstrip().endswith("."):
            return True
        if "through.type" in call.marks:
            return receiver is None or receiver.name != place.receiver  # as in a class of classes
        if landed := self._landings.get(call.qualifier) if call.qualifier else None:
            return any(each.role.declaration and each.role.declaration.sort is Sort.TYPE for each in landed)
        return place.receiver in self._types

    def _values(self, call: Invocation, refit: Refit) -> dict[str, str]:
        """One of the family that hands its work to another hands it the new parameters too."""
        values = {each.parameter.name: each.value for each in refit.slots if each.is_new}
        if len({each.identity for each in self._declarations.values() if each and each.is_member}) < 2:
            return values
        place = call.place
        for around in self._refits if not place.role.text else ():
            written = around.written
            if written.place.path == place.path and written.brackets.inside[1] <= place.start < written.extent[1]:
                values |= {each.parameter.name: each.parameter.name for each in around.slots if each.is_new}
        return values
