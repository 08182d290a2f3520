"""From a line and a name or a column, counted from 1, to the position that a server is asked about."""

import re
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from dsh_lsp import Position, Source
from dsh_lsp.kit.text import counted, find_word, is_word, split_lines, utf16_length, word_at, words
from dsh_lsp.kit.threads import sized
from dsh_tool_lsp.asking.arguments import invalid
from dsh_tool_lsp.code.languages.values import Declaration
from dsh_tool_lsp.code.source.document import Occurrence
from dsh_tool_lsp.jobs.job import Job
from dsh_tool_lsp.render.excerpt import excerpt

_QUALIFIER = re.compile(r".+(?:\.|::|->|:|\\|(?<=\w)#)(?=.)")
_DRESSED = re.compile(r"\A`|(?:(?<=\w)(?<!operator)\(\))?`?\Z")
_MAX_LISTED = 12
_LARGE_TEXT = 1 << 18


class Target(NamedTuple):
    """`column` is the one asked for, from 1. `word` is the identifier at the position, if there is one."""

    source: Source
    position: Position
    column: int
    line_text: str
    word: str
    others: Sequence["Target"] = ()
    """Asked by name: the symbol's further declarations, such as its overloads."""

    @property
    def name(self) -> str:
        """The identifier that a server takes the position for, which may be the one that ends there."""
        return self.word or word_at(self.line_text, max(self.position.character - 1, 0))


async def locate(job: Job) -> Target:
    if job.arguments.line is None:
        from dsh_tool_lsp.meaning.targets.byname import target_named  # a call by position does without it

        return await target_named(job)
    source = job.files.read(job.arguments.file_path)
    return await sized(lambda: _in_source(job, source), large=len(source.text) > _LARGE_TEXT)


def target_at(job: Job, place: Occurrence | Declaration) -> Target:
    document, at = job.files.document(place.path), place.position
    source = job.files.source(document) if job.files.is_inside(document.path) else None
    line = document.text[slice(*document.grid.span(at.line))]
    return Target(source or job.files.read(document.path), at, at.character + 1, line, place.name)


async def occurrence_of(job: Job, target: Target) -> Occurrence | None:
    """The name that a target is on."""
    document = job.files.of_source(target.source)
    if not target.name:
        return None
    found = document.occurrence_at(target.position, document.language.names.bare(target.name))
    await job.index.roles(filter(None, [found]), job.budget)  # so that it is not parsed on the event loop
    return found


def _in_source(job: Job, source: Source) -> Target:
    arguments = job.arguments
    if arguments.symbol:
        arguments = arguments._replace(symbol=_DRESSED.sub("", arguments.symbol) or arguments.symbol)
    assert arguments.line
    lines = split_lines(source.text)
    length = len(lines) - (len(lines) > 1 and not lines[-1])
    if arguments.line > length:
        has = counted(length if source.text else 0, "line")
        raise invalid(f"line {arguments.line} is past the end of {arguments.file_path}, which has {has}")
    line = lines[arguments.line - 1]
    if arguments.symbol is None:
        column = arguments.character or 1
    else:
        columns = _columns(line, arguments.symbol)
        if not columns:
            raise invalid(_not_on_line(arguments.symbol, arguments.line, lines))
        column = _nearest(columns, arguments.character, _last_part(arguments.symbol))
        if len(columns) > 1 and arguments.character is None:
            others = " or ".join(map(str, columns[1:_MAX_LISTED]))
            how = "give column" if job.terms.of_command_line else "add character"
            job.remarks.note(
                f"{arguments.symbol} is on line {arguments.line} {len(columns)} times; this is the first, at "
                f"character {column}. For another, {how} {others}"
            )
    # LSP takes a column past the end of the line for its end, and not every server does.
    position = Position(arguments.line - 1, min(column - 1, utf16_length(line)))
    target = Target(source, position, column, line, word_at(line, column - 1))
    if column > utf16_length(line) and target.name:
        ending = f"which has {counted(position.character, 'character')}"
        job.remarks.note(
            f"character {column} is past the end of line {arguments.line}, {ending}; "
            f"this is about {target.name}, its last name"
        )
    return target


def explain_miss(target: Target) -> str:
    """The note for an empty answer at a position that is on no identifier."""
    line, column = target.position.line + 1, target.column
    found = list(words(target.line_text))
    if not found:
        return f"line {line} holds no identifier"
    nearest = sorted(sorted(found, key=lambda item: abs(item[0] - column))[:_MAX_LISTED])
    listed = ", ".join(f"{word[:80]} at {utf16_length(target.line_text[:index]) + 1}" for index, word in nearest)
    more = f" and {len(found) - len(nearest)} more" if len(found) > len(nearest) else ""
    return f"character {column} of line {line} is on no identifier; the line has {listed}{more}"


def _last_part(symbol: str) -> str:
    qualifier = _QUALIFIER.match(symbol)
    return symbol[qualifier.end() :] if qualifier else symbol


def _columns(line: str, symbol: str) -> list[int]:
    """Where the symbol's last part stands: with its qualifier if the line has that, else alone."""
    name = _last_part(symbol)
    indexes = [index + len(symbol) - len(name) for index in find_word(line, symbol)] or list(find_word(line, name))
    indexes = indexes or [index + 1 for index in find_word(line, f"${name}")]  # a variable, without its sigil
    if is_word(name[0]):  # `#total` is another name than `total`
        indexes = [index for index in indexes if line[index - 1 : index] != "#"] or indexes
    columns, column, previous = [], 1, 0
    for index in indexes:
        column += utf16_length(line[previous:index])
        columns.append(column)
        previous = index
    return columns


def _nearest(columns: list[int], character: int | None, name: str) -> int:
    if character is None:
        return columns[0]
    width = utf16_length(name)
    return min(columns, key=lambda column: max(column - character, character - (column + width - 1), 0))


def _not_on_line(symbol: str, number: int, lines: list[str]) -> str:
    name = _last_part(symbol)
    candidates = [at for at, line in enumerate(lines, 1) if name in line]
    by_distance = sorted(candidates, key=lambda at: abs(at - number))
    nearest = sorted(islice((at for at in by_distance if _columns(lines[at - 1], symbol)), 5))
    where = f"It is on line {', '.join(map(str, nearest))}" if nearest else "It is nowhere in this file"
    if len(nearest) > 1:
        where = f"The nearest lines that hold it are {', '.join(map(str, nearest))}"
    text = excerpt(lines[number - 1], 0)
    return f'"{symbol[:200]}" is not on line {number}, which {f"reads `{text}`" if text else "is blank"}. {where}'
