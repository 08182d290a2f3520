"""From the facts about one place to its verdict. It does no I/O, and what it cannot prove is possible."""

from dsh_tool_lsp.code.languages.record import Language
from dsh_tool_lsp.code.languages.values import Declaration, Role, Sort
from dsh_tool_lsp.meaning.account.known import At, Origin, PlaceFacts, Reach, Relation, Subject, Unasked
from dsh_tool_lsp.meaning.account.paths import is_path
from dsh_tool_lsp.meaning.account.rules import rule_against
from dsh_tool_lsp.meaning.account.verdicts import Linked, Possible, Reason, RuledOut, Text, Verdict
from dsh_tool_lsp.meaning.servers import Failed

_LONGEST_LINE = 500
_REASONS = {
    Relation.FAMILY: Reason.OVERRIDE,
    Relation.TWIN: Reason.TWIN,
    Relation.BUILT: Reason.BUILT,
    Relation.ALIAS: Reason.ALIAS,
    Relation.NAMESAKE: Reason.NAMESAKE,
    Relation.FIXTURE: Reason.FIXTURE,
}

_KIN = {Relation.OVERRIDE: Linked("override"), Relation.OVERRIDDEN: Linked("overridden")}
_BY_ORIGIN = {
    Origin.ALIAS: Reason.ALIAS,
    Origin.LOCAL_ALIAS: Reason.ALIAS,
    Origin.DEFAULT: Reason.DEFAULT,
    Origin.GENERATED: Reason.GENERATED,
}
_BY_ITS_OWN_NAME = (Origin.OWN, Origin.REMOVED)
_NEED_ITS_MODULE = (
    *(Reason.UNTYPED, Reason.KEY, Reason.EMBEDDED, Reason.KINSHIP, Reason.IMPORT, Reason.ALIAS),
    *(Reason.STRING, Reason.LOOKUP),
)


def judge(subject: Subject, facts: PlaceFacts) -> Verdict:
    verdict = _by_itself(subject, facts)
    if isinstance(verdict, Possible) and _is_out_of_reach(subject, facts, verdict.reason):
        return Text(facts.role.text) if facts.role.text else RuledOut("its_module_is_named_nowhere")
    return verdict


def _is_out_of_reach(subject: Subject, facts: PlaceFacts, reason: Reason) -> bool:
    """What no other file imports or names is no member of any object there. A server still has its say first."""
    if not subject.unnamed_module or facts.occurrence.path == subject.unnamed_module:
        return False
    is_still_to_ask = facts.resolution is Unasked.NOT_YET and reason not in (Reason.STRING, Reason.LOOKUP)
    return reason in _NEED_ITS_MODULE and not is_still_to_ask


def _by_itself(subject: Subject, facts: PlaceFacts) -> Verdict:
    if verdict := _if_not_code(subject, facts):
        return verdict
    if rule := rule_against(subject, facts):
        return Text(facts.role.text) if facts.role.text else RuledOut(rule)
    if _is_offered_by_name(subject, facts):
        return Linked()
    if _may_be_its_mock(subject, facts.role):
        return Possible(Reason.TWIN)
    if _may_be_a_mapped_key(subject, facts):
        return Possible(Reason.KEY)
    if facts.role.in_lookup:
        return Possible(Reason.LOOKUP)
    if verdict := _by_definition(subject, facts) or _by_declaration(subject, facts):
        return verdict
    return Possible(_doubt(subject, facts), facts.resolution.cause if isinstance(facts.resolution, Failed) else "")


def _if_not_code(subject: Subject, facts: PlaceFacts) -> Verdict | None:
    """The verdict on a place that is text, or code that cannot reach the subject."""
    place, role = facts.occurrence, facts.role
    in_code = facts.reach is not Reach.DOCUMENT
    may_be_string = not role.sound and role.text != "a comment"
    if may_be_string and not role.embedded and is_path(subject, place, in_code=in_code) and not _is_local(subject):
        return Possible(Reason.PATH)
    if not in_code:
        is_doc_test = subject.language.syntax.is_doc_test(place.before(_LONGEST_LINE).rpartition("\n")[2])
        return Possible(Reason.EMBEDDED) if is_doc_test and not _is_local(subject) else Text("a document")
    if facts.reach is Reach.FOREIGN:
        return RuledOut("another_language") if role.sound else Text(role.text or "a document")
    if role.text and not role.embedded and not role.key:
        may_be_looked_up = role.in_expression and subject.origin in _BY_ITS_OWN_NAME and not _is_local(subject)
        return Possible(Reason.STRING) if may_be_looked_up else Text(role.text)
    if role.reserved:
        return RuledOut("a_reserved_word")
    if role.guest and role.guest != subject.language.family:
        return RuledOut("another_language")
    may_name_it = place.document.language.visibility.may_name_foreign
    if facts.reach is Reach.SIBLING and role.sound and not may_name_it(place.document.text, place.start):
        return RuledOut("another_language")
    return None


def _is_local(subject: Subject) -> bool:
    return bool(subject.declarations) and all(each.scope and each.sound for each in subject.declarations)


def _is_offered_by_name(subject: Subject, facts: PlaceFacts) -> bool:
    """A string in a module's list of exports means what that name does in the module."""
    return facts.role.in_exports and facts.role.key == "name" and subject.bound_in(facts.occurrence.document)


def _may_be_its_mock(subject: Subject, role: Role) -> bool:
    """`mock("./cart", () => ({ pay: fake }))` declares a member that stands for the module's own `pay`."""
    is_key = role.shorthand or bool(role.declaration and role.declaration.is_member)
    return role.in_mock and is_key and not _is_local(subject)


def _may_be_a_mapped_key(subject: Subject, facts: PlaceFacts) -> bool:
    """In `Record<keyof User, string>`, each key of a literal is `User`'s. The server takes it for a new declaration."""
    role, here = facts.role, facts.role.declaration
    is_key = role.shorthand or bool(here and here.owner and here.owner.kind == "object")
    is_of_a_member = not subject.declarations or any(each.is_member for each in subject.declarations)
    if not (is_key and role.in_typed_literal and is_of_a_member and subject.origin in _BY_ITS_OWN_NAME):
        return False
    return facts.resolution in (At(()), At((Relation.ITSELF,))) and subject.keyed_in(facts.occurrence.document)


def _by_definition(subject: Subject, facts: PlaceFacts) -> Verdict | None:
    """What the server's definitions prove. They rule a place out only if every one is of another symbol."""
    if not isinstance(facts.resolution, At) or not facts.resolution.relations or not subject.resolves:
        return None
    role = facts.role
    relations = [facts.relation if each is Relation.ITSELF else each for each in facts.resolution.relations]
    if Relation.SAME in relations:
        return Linked()
    verdicts = [_by_relation(subject, facts, relation) for relation in relations]
    for kind in (Linked, Possible):
        if listed := next((each for each in verdicts if isinstance(each, kind)), None):
            return listed
    if role == Role() and facts.occurrence.document.has_syntax:
        return None  # what it is has not been learnt, and a keyword or a shorthand may mean two things
    return verdicts[0] if all(verdicts) else None


def _by_relation(subject: Subject, facts: PlaceFacts, relation: Relation) -> Verdict | None:
    role = facts.role
    if relation is Relation.NAMESAKE and role.sound and not (role.imported or role.as_type):
        is_type = any(each.sort is Sort.TYPE for each in subject.declarations)
        return RuledOut("a_namesake") if is_type else Possible(Reason.NAMESAKE)
    if relation in _KIN:
        return _KIN[relation]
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


def _by_declaration(subject: Subject, facts: PlaceFacts) -> Verdict | None:
    """A declaration needs no server to say what it is."""
    here = facts.role.declaration
    if not (here and here.sound and subject.resolves) or facts.role.shorthand:
        return None
    if facts.relation in (*_REASONS, *_KIN, Relation.OWN_CLASS):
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
    if subject.language.inheritance.implicit_interfaces:
        return here.is_member and own.is_member and "abstract" in here.marks | own.marks
    if here.is_member or own.is_member:
        return bool(here.containers) and here.containers[-1:] == own.containers[-1:]
    return True


def _doubt(subject: Subject, facts: PlaceFacts) -> Reason:
    document, role = facts.occurrence.document, facts.role
    if document.is_bundle:
        return Reason.BUNDLE
    if subject.origin in _BY_ORIGIN:
        return _BY_ORIGIN[subject.origin]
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
    if role.conditional and language.blind_spots.conditions_hide_code:
        return Reason.INACTIVE
    if role.imported:
        return Reason.IMPORT
    if role.in_template and role.member:
        return Reason.TEMPLATE
    if language.blind_spots.untyped_receivers and (role.member or role.keyword or role.shorthand):
        return Reason.UNTYPED
    return Reason.UNRESOLVED
