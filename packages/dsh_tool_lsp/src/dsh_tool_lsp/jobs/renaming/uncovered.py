"""Asking the server about code that it passes over: that of a feature which is off, and the examples in comments."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from attrs import evolve

from dsh_lsp import Location, LspError, Source
from dsh_lsp.kit.threads import each_in_thread, in_thread
from dsh_lsp.model.trying import Examined, Trial
from dsh_tool_lsp.code.languages.customs import Example
from dsh_tool_lsp.code.languages.values import Declaration, Role
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Document, Occurrence, by_document
from dsh_tool_lsp.jobs.renaming.places import Places
from dsh_tool_lsp.meaning.account.verdicts import Reason
from dsh_tool_lsp.meaning.inquiry import Inquiry

_SWITCHED_OFF = (Reason.INACTIVE, Reason.UNRESOLVED, Reason.IMPORT, Reason.MACRO)
_MAX_FILES, _MAX_SECONDS = 300, 15


class _Uncovered(NamedTuple):
    """A file as the server is shown it. All of its own text stays where it is."""

    source: Source
    places: Mapping[Occurrence, Occurrence]
    """Where that text has each possible use."""


async def settle_what_is_hidden(inquiry: Inquiry, places: Places, own: Declaration, name: str) -> None:
    """A possible use becomes sure, or another symbol's, if it resolves once it is uncovered. Any other stays."""
    files, language = inquiry.files, inquiry.files.language_of(own)
    server, switch = files.server_for(own.path), language.uncovering.switch
    reasons = (Reason.EMBEDDED, *(_SWITCHED_OFF if switch else ()))
    hidden = by_document(each for each, why in places.possible.items() if why.reason in reasons)
    if not (server and hidden):
        return
    switches = (await inquiry.index.aside().writers([switch], language)).items if switch else []
    documents = [each for each in dict.fromkeys([*hidden, *switches]) if files.server_for(each.path) is server]
    shown = await each_in_thread(lambda each: _uncovered(files, each, hidden.get(each, ())), documents[:_MAX_FILES])
    texts = [each.source for document, each in shown.items() if each and each.source.text != document.text]
    asked = [each for each in shown.values() if each and each.places]
    if not (texts and asked):
        return
    examined = [Examined(each.source, [at.position for at in each.places.values()]) for each in asked]
    budget = inquiry.budget.half(at_most=_MAX_SECONDS)
    with suppress(LspError):  # they stay possible
        trial = Trial(server.name, files.workspace, texts, examined, budget.most().seconds_left)
        tried, meanings = await inquiry.servers.ask_aside(trial, budget), dict[Occurrence, Sequence[Location]]()
        for each in asked:
            if found := tried.definitions.get(str(each.source.path)):
                meanings |= {place: some for place, some in zip(each.places, found.definitions, strict=True) if some}
        as_code = {place: there for each in asked for place, there in each.places.items()}
        await in_thread(lambda _: _settle(files, places, meanings, as_code, own, name))


def _uncovered(files: Files, document: Document, hidden: Sequence[Occurrence]) -> _Uncovered | None:
    """It blocks."""
    source = files.source(document)
    if source is None or not document.has_syntax:
        return None
    text, shifts = document.language.uncovering.switched_on(document.text), dict[Example, int]()
    offsets = {each: each.start for each in hidden if not each.role.text}
    for place in (each for each in hidden if each.role.text):
        example = _example_around(files, place)
        if example is None:
            continue
        if example not in shifts:
            shifts[example] = len(text) + len(example.before) - example.span[0]
            text += example.before + example.code + example.after
        offsets[place] = place.start + shifts[example]
    shown = files.with_text(document.path, text)
    there = {place: shown.written(place.name, at) for place, at in offsets.items() if text.startswith(place.name, at)}
    return _Uncovered(evolve(source, text=text), there)


def _example_around(files: Files, place: Occurrence) -> Example | None:
    document = place.document
    spans = document.roles_in(place.span).spans("comment" if place.role.text == "a comment" else "string")
    passage = next((each for each in spans if each[0] <= place.start < each[1]), None)
    example = passage and document.language.uncovering.example(document.path, document.text, passage, files.premises)
    return example if example and example.span[0] <= place.start < example.span[1] else None


def _settle(
    files: Files,
    places: Places,
    meanings: Mapping[Occurrence, Sequence[Location]],
    as_code: Mapping[Occurrence, Occurrence],
    own: Declaration,
    name: str,
) -> None:
    """What lands on a possible use, as on an import that does not resolve, has that one's fate. It blocks."""
    landed = {place: {files.occurrence_at(each, own.name) for each in some} for place, some in meanings.items()}
    while sure := [each for each in landed if each in places.possible and not places.sure.isdisjoint(landed[each])]:
        for place in sure:
            places.sure.add(place)
            del places.possible[place]
            if as_code[place].role.shorthand and not place.role.shorthand:
                places.by_server[place] = f"{name}: {own.name}" if own.is_member else f"{own.name}: {name}"
    for place in [each for each, there in as_code.items() if each in places.possible and _is_text(there.role, own)]:
        del places.possible[place]
        places.mentions.add(place)
    unsettled = set(places.possible)
    for place in [each for each in landed if each in unsettled and unsettled.isdisjoint(landed[each])]:
        if not (as_code[place].role.imported and place.path in map(files.path_of, meanings[place])):
            del places.possible[place]
            places.of_others.add(place)


def _is_text(role: Role, own: Declaration) -> bool:
    """An example has comments and sentences of its own. No string names a local or a parameter."""
    may_name_it = own.scope is None and bool(role.key or role.in_expression)
    return bool(role.text) and not (role.embedded or may_name_it)
