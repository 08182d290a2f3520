"""From the facts about one place to its verdict. It does no I/O, and what it cannot prove is possible."""

from dsh_tool_lsp.account.facts import At, Facts, Reach, Relation, Subject, Unasked
from dsh_tool_lsp.account.paths import is_path
from dsh_tool_lsp.account.rules import rule_against
from dsh_tool_lsp.account.verdicts import Linked, Possible, Reason, RuledOut, Text, Verdict
from dsh_tool_lsp.languages.record import Language
from dsh_tool_lsp.languages.values import Declaration, Role, Sort
from dsh_tool_lsp.project.servers import Failed

_REASONS = {
    Relation.OVERRIDE: Reason.OVERRIDE,
    Relation.TWIN: Reason.TWIN,
    Relation.ALIAS: Reason.ALIAS,
    Relation.NAMESAKE: Reason.NAMESAKE,
    Relation.FIXTURE: Reason.FIXTURE,
}


def judge(subject: Subject, facts: Facts) -> Verdict:
    if facts.linked:
        return Linked()
    if verdict := _if_not_code(subject, facts):
        return verdict
    if rule := rule_against(subject, facts):
        return Text(facts.role.text) if facts.role.text else RuledOut(rule)
    if _may_be_its_mock(subject, facts.role):
        return Possible(Reason.TWIN)
    if verdict := _by_definition(subject, facts) or _by_declaration(subject, facts):
        return verdict
    return Possible(_doubt(subject, facts), facts.resolution.cause if isinstance(facts.resolution, Failed) else "")


def _if_not_code(subject: Subject, facts: Facts) -> Verdict | None:
    """The verdict on a place that is text, or code that cannot reach the subject."""
    place, role = facts.occurrence, facts.role
    in_code = facts.reach is not Reach.DOCUMENT
    may_be_string = not role.sound and role.text != "a comment"
    if may_be_string and not role.embedded and is_path(subject, place, in_code=in_code) and not _is_local(subject):
        return Possible(Reason.PATH)
    if not in_code:
        return Text("a document")
    if facts.reach is Reach.FOREIGN:
        return RuledOut("another_language") if role.sound else Text(role.text or "a document")
    if role.text and not role.embedded and not role.key:
        return Text(role.text)
    if role.reserved:
        return RuledOut("a_reserved_word")
    if role.guest and role.guest != subject.language.family:
        return RuledOut("another_language")
    language = place.document.language
    if facts.reach is Reach.SIBLING and role.sound and not language.may_name_foreign(place.document.text, place.start):
        return RuledOut("another_language")
    return None


def _is_local(subject: Subject) -> bool:
    return bool(subject.declarations) and all(each.scope and each.sound for each in subject.declarations)


def _may_be_its_mock(subject: Subject, role: Role) -> bool:
    """`mock("./cart", () => ({ pay: fake }))` declares a member that stands for the module's own `pay`."""
    is_key = role.shorthand or bool(role.declaration and role.declaration.is_member)
    return role.in_mock and is_key and not _is_local(subject)


def _by_definition(subject: Subject, facts: Facts) -> Verdict | None:
    """What the server's definitions prove. They rule a place out only if every one is of another symbol."""
    if not isinstance(facts.resolution, At) or not facts.resolution.relations or not subject.resolves:
        return None
    role, relations = facts.role, facts.resolution.relations
    if Relation.SAME in relations:
        return Linked()
    verdicts = [_by_relation(subject, facts, relation) for relation in relations]
    if possible := next((each for each in verdicts if isinstance(each, Possible)), None):
        return possible
    if role == Role() and facts.occurrence.document.has_syntax:
        return None  # what it is has not been learnt, and a keyword or a shorthand may mean two things
    return verdicts[0] if all(verdicts) else None


def _by_relation(subject: Subject, facts: Facts, relation: Relation) -> Verdict | None:
    role = facts.role
    if relation is Relation.NAMESAKE and role.sound and not (role.imported or role.as_type):
        is_type = any(each.sort is Sort.TYPE for each in subject.declarations)
        return RuledOut("a_namesake") if is_type else Possible(Reason.NAMESAKE)
    if relation in _REASONS:
        return Possible(_REASONS[relation])
    if relation is Relation.OWN_CLASS:
        if role.called or role.constructed or not role.sound:
            return Possible(Reason.CONSTRUCTION)
        return RuledOut("only_the_class")
    if relation is Relation.UNKNOWN:
        return Possible(Reason.KINSHIP)
    if relation is Relation.DEAD_END:
        return None
    if relation is Relation.OTHER_NAME and (role.keyword or role.text or facts.reach is Reach.SIBLING):
        return None  # `**kwargs`, an index signature, or generated glue
    return RuledOut("declares_another" if role.declaration else "resolves_elsewhere")


def _by_declaration(subject: Subject, facts: Facts) -> Verdict | None:
    """A declaration needs no server to say what it is."""
    here = facts.role.declaration
    if not (here and here.sound and subject.resolves) or facts.role.shorthand:
        return None
    if facts.relation in _REASONS or facts.relation is Relation.OWN_CLASS:
        return _by_relation(subject, facts, facts.relation)
    if facts.relation is Relation.UNKNOWN:
        return Possible(Reason.KINSHIP) if here.is_member and subject.declarations else None
    if facts.relation in (Relation.SAME, Relation.DEAD_END) or not subject.declarations:
        return None
    if any(_may_stand_in(here, each, subject) for each in subject.declarations):
        return None
    return RuledOut("declares_another")


def _may_stand_in(here: Declaration, own: Declaration, subject: Subject) -> bool:
    """Whether a declaration that the server does not know may be the subject's, in another build."""
    if here.scope or own.scope:
        return (here.path, here.scope) == (own.path, own.scope)
    if subject.language.implicit_interfaces:
        return here.is_member and own.is_member and "abstract" in here.marks | own.marks
    if here.is_member or own.is_member:
        return bool(here.containers) and here.containers[-1:] == own.containers[-1:]
    return True


def _doubt(subject: Subject, facts: Facts) -> Reason:
    document, role = facts.occurrence.document, facts.role
    if document.is_bundle:
        return Reason.BUNDLE
    if role.key:
        return Reason.NAMED if role.key == "name" else Reason.KEY
    if role.embedded:
        return Reason.EMBEDDED
    if not document.utf8:
        return Reason.ENCODING
    if facts.resolution is Unasked.NO_SERVER:
        return Reason.UNSERVED
    if not subject.resolves:
        return Reason.UNSURE
    if isinstance(facts.resolution, Failed):
        return Reason.FAILED
    if facts.resolution is Unasked.NOT_YET:
        return Reason.UNCHECKED
    return why_unresolved(facts.role, document.language)


def why_unresolved(role: Role, language: Language) -> Reason:
    """The likeliest cause for which a server finds no definition."""
    if role.in_macro:
        return Reason.MACRO
    if role.conditional and language.conditions_hide_code:
        return Reason.INACTIVE
    if role.imported:
        return Reason.IMPORT
    if role.in_template and role.member:
        return Reason.TEMPLATE
    if language.untyped_receivers and (role.member or role.keyword or role.shorthand):
        return Reason.UNTYPED
    return Reason.UNRESOLVED
