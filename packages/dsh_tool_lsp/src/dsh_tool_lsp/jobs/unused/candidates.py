"""The symbols that are in question, and the one that any place lies in."""

from bisect import bisect_right
from collections.abc import Hashable, Iterable, Mapping, Sequence

from attrs import evolve

from dsh_lsp.kit.threads import Checkpoint
from dsh_tool_lsp.code.languages.values import Declaration, Sort
from dsh_tool_lsp.code.languages.words import words_in
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.declarations import ancestors
from dsh_tool_lsp.code.source.document import Document, Occurrence
from dsh_tool_lsp.jobs.unused.graph import Candidate, Spot
from dsh_tool_lsp.meaning.kinship.signatures import signature


def _is_in_question(declaration: Declaration) -> bool:
    """Not a local, a key of a value, or anything inside one. Those live and die with what holds them."""
    if not declaration.name or declaration.sort in (Sort.BLOCK, Sort.NAMESPACE) or "doubtful" in declaration.marks:
        return False
    around = ancestors(declaration.parent)
    is_in_a_value = any(not each.name or each.sort in (Sort.FUNCTION, Sort.VARIABLE) for each in around)
    return declaration.scope is None and not is_in_a_value


class Candidates:
    def __init__(self) -> None:
        self.all: list[Candidate] = []
        self.named: dict[str, list[Candidate]] = {}
        self.members: dict[Candidate, list[Candidate]] = {}
        self.declared_at: dict[tuple[str, int], Candidate] = {}
        self._blocks: dict[str, list[Declaration]] = {}
        """Those that add to a type. What their heads name is used by that type."""
        self.extended_by: dict[Declaration, Candidate] = {}
        """The type of each such block, where that is known."""
        self._by_key: dict[object, Candidate] = {}
        self._in_file: dict[str, list[Declaration]] = {}

    def add(self, document: Document) -> None:
        """Twins, and a prototype with its body, are one candidate. It blocks."""
        own = list(filter(_is_in_question, document.facts.declarations))
        self._in_file[document.path] = sorted(own, key=lambda each: (each.extent[0], -each.extent[1]))
        self._blocks[document.path] = [each for each in document.facts.declarations if each.kind == "extension"]
        for each in own:
            stands_apart = document.language.new_names.can_coexist(each, evolve(each, sort=Sort.VARIABLE))
            key = each.identity, signature(each, document.language), stands_apart
            if key not in self._by_key:
                self._by_key[key] = Candidate([])
                self.all.append(self._by_key[key])
                self.named.setdefault(each.name, []).append(self._by_key[key])
            candidate = self.declared_at[each.path, each.offset] = self._by_key[key]
            candidate.declarations.append(each)
            if each.owner and each.owner.sort is Sort.TYPE and (holder := self.of(each.owner)):
                candidate.holder = holder
                self.members.setdefault(holder, []).append(candidate)

    def tie_to_their_types(self) -> None:
        """Once all are added: a member that is written outside its type lives and dies with that, as any other."""
        for member in (each for each in self.all if each.first.is_member and not each.holder):
            if holder := self._type_of(member.first, member.first.containers[-1]):
                member.holder = holder
                self.members.setdefault(holder, []).append(member)
        for block in (each for some in self._blocks.values() for each in some):
            if extended := self._type_of(block, block.name):
                self.extended_by[block] = extended

    def _type_of(self, part: Declaration, name: str) -> Candidate | None:
        """The one of a name that lies in the same package or module, if there is no other there."""
        types = (each for each in self.named.get(name, ()) if each.first.sort is Sort.TYPE)
        near = [each for each in types if _home_of(each.first) == _home_of(part)]
        return near[0] if len(near) == 1 else None

    def of(self, declaration: Declaration) -> Candidate | None:
        return self.declared_at.get((declaration.path, declaration.offset))

    def holding(self, declaration: Declaration) -> "list[Candidate | None]":
        """Those that it is written in. A block stands for its type."""
        return [self.of(each) or self.extended_by.get(each) for each in ancestors(declaration.parent)]

    def inside(self, holder: Candidate) -> list[Candidate]:
        """Its members, and theirs."""
        return [each for member in self.members.get(holder, ()) for each in (member, *self.inside(member))]

    def around(self, place: Occurrence) -> Candidate | None:
        declarations = self._in_file.get(place.path, [])
        index = bisect_right(declarations, place.start, key=lambda each: each.extent[0])
        for each in ancestors(declarations[index - 1] if index else None):
            if each.holds(each.path, place.start) and (candidate := self.of(each)):
                return candidate
        blocks = (each for each in self._blocks.get(place.path, ()) if each.holds(place.path, place.start))
        return next(map(self.extended_by.get, blocks), None)


def _home_of(declaration: Declaration) -> Hashable:
    """Without the traits that a block implements."""
    home = declaration.identity[0]
    return home[:2] if isinstance(home, tuple) else home


def is_well_read(files: Files, candidate: Candidate) -> bool:
    """A grammar fails on some good code. That casts no doubt on the file's other statements. It blocks."""
    for each in candidate.declarations:
        home = files.document(each.path)
        may_be_whole = not home.language.syntax.errors_are_local  # else `sound` has said just that
        if not (home.utf8 and (each.sound or (may_be_whole and home.tree().is_whole_around(each.offset)))):
            return False
    return True


def spot_of(place: Occurrence) -> Spot:
    """It may have to parse the file."""
    return Spot(
        place.path, place.position, bool(place.role.text and not place.role.embedded) or not place.document.has_syntax
    )


def writers_by_name(names: Iterable[str], documents: Sequence[Document], check: Checkpoint) -> Mapping[str, list[str]]:
    """The files that write each name as a word of its own, in one pass over the texts."""
    found: dict[str, list[str]] = {name: [] for name in names}
    for document in documents:
        check()
        for word in found.keys() & words_in(document.text):
            found[word].append(document.path)
    return found
