"""What is not known hides nothing."""

import asyncio
import tempfile
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from dsh_lsp import ErrorCode, Locations, LspError, Operation
from dsh_tool_lsp.code.languages.catalogue import language_for
from dsh_tool_lsp.code.languages.values import Role
from dsh_tool_lsp.code.source.document import Document
from dsh_tool_lsp.code.source.trees import Trees
from dsh_tool_lsp.meaning.account.judge import judge
from dsh_tool_lsp.meaning.account.known import At, PlaceFacts, Reach, Relation, Subject, Unasked
from dsh_tool_lsp.meaning.account.verdicts import Linked, Possible
from dsh_tool_lsp.meaning.servers import Failed
from tests.support.marked import CASES
from tests.support.project import Project
from tests.support.stub import Stub, at


def places_of(case):
    for path, text in case.files.items():
        document = Document(path, text, language_for(path, None, text), Trees())
        yield from document.occurrences(case.name)


def subjects_and_places():
    for case in CASES:
        places = list(places_of(case))
        own = next(each for each in places if (each.document.path, each.position.line + 1) == case.subject[:2])
        subject = Subject(case.name, own.document.language, (own.role.declaration,))
        yield from ((subject, place) for place in places)


RELATIONS = st.sampled_from(Relation)
NAMES = st.none() | st.frozensets(st.sampled_from(["Cart", "Invoice", "cart"]))
LOSSES = {
    "role": lambda subject, facts: (subject, facts._replace(role=Role())),
    "relation": lambda subject, facts: (subject, facts._replace(relation=Relation.UNKNOWN)),
    "not asked": lambda subject, facts: (subject, facts._replace(resolution=Unasked.NOT_YET)),
    "failed": lambda subject, facts: (subject, facts._replace(resolution=Failed("no"))),
    "declarations": lambda subject, facts: (subject._replace(declarations=()), facts),
    "qualifiers": lambda subject, facts: (subject._replace(qualifiers=None), facts),
    "type names": lambda subject, facts: (subject._replace(type_names=None), facts),
    "references": lambda subject, facts: (subject._replace(resolves=False), facts),
}


@settings(max_examples=3000)
@given(
    st.sampled_from(list(subjects_and_places())),
    st.sampled_from([Reach.OWN, Reach.OWN, *Reach]),
    st.lists(RELATIONS, max_size=2),
    NAMES,
    NAMES,
    st.lists(st.sampled_from(sorted(LOSSES)), min_size=1, max_size=3),
)
def test_taking_a_fact_away_hides_no_place(pair, reach, relations, qualifiers, type_names, losses):
    subject, place = pair
    subject = subject._replace(qualifiers=qualifiers, type_names=type_names)
    # A declaration resolves to itself, so the two facts about it agree.
    relation = relations[0] if relations and place.role.declaration else Relation.UNKNOWN
    resolution = At(tuple(relations[:1] if place.role.declaration else relations))
    facts = PlaceFacts(place, reach, role=place.role, resolution=resolution, relation=relation)
    if isinstance(judge(subject, facts), Linked | Possible):
        for loss in losses:
            subject, facts = LOSSES[loss](subject, facts)
        assert isinstance(judge(subject, facts), Linked | Possible)


async def account(case, meanings, failures):
    """The listed places and the counts. Each name resolves to the declaration that `meanings` picks, if any."""
    with tempfile.TemporaryDirectory() as folder:
        project, (path, line, column) = Project(Path(folder).resolve()).write(case.files), case.subject
        declared = [each for each in places_of(case) if each.role.declaration]

        def answer(query):
            if query.operation is Operation.REFERENCES:
                return Locations([at(project / path, line, column)])
            if failure := failures[query.position.line % len(failures)]:
                raise LspError(failure, "no")
            here = [each for each in declared if (project / each.document.path, each.position) == spot(query)]
            meant = here or declared[meanings[query.position.line % len(meanings)] :][:1]
            return Locations([at(project / each.document.path, *one_based(each.position)) for each in meant])

        async with project.mounted(case.entry, [Stub(answer)]) as ask:
            arguments = {"operation": "findReferences", "file_path": path, "line": line, "character": column}
            data = (await ask.tool.call(arguments)).data
    return {(row["path"], row["line"]) for row in data["locations"] + data["possible"]}, data["counts"]


def spot(query):
    return query.source.path, query.position


def one_based(position):
    return position.line + 1, position.character + 1


@settings(max_examples=120)
@given(
    st.sampled_from(CASES),
    st.lists(st.integers(0, 4), min_size=1, max_size=5),
    st.lists(st.sampled_from([None, ErrorCode.TIMEOUT, ErrorCode.SERVER_FAILED]), min_size=1, max_size=5),
)
def test_a_request_that_fails_hides_no_place_and_the_verdicts_add_up(case, meanings, failures):
    listed, counts = asyncio.run(account(case, meanings, [None]))
    despite_failures, other_counts = asyncio.run(account(case, meanings, failures))
    assert listed <= despite_failures
    assert sum(counts.values()) == sum(other_counts.values()) == len(case.marks)
