"""What the syntax alone rules out. Each rule says that a place cannot name one declaration, and has an example."""

from collections.abc import Callable

from dsh_tool_lsp.code.languages.values import Declaration, Sort
from dsh_tool_lsp.code.source.document import Occurrence
from dsh_tool_lsp.meaning.account.known import Origin, PlaceFacts, Reach, Subject

SyntaxRule = Callable[[Declaration, Subject, PlaceFacts], bool]


def out_of_scope(declaration: Declaration, subject: Subject, facts: PlaceFacts) -> bool:
    """def f(): total = 1
    def g(): return total
    """
    if declaration.scope is None or "injected" in declaration.marks:
        return False
    place, role = facts.occurrence, facts.role
    if place.path == declaration.path and declaration.scope[0] <= place.start < declaration.scope[1]:
        return False
    if declaration.sort is Sort.PARAMETER:  # a call may name it
        return role.sound and not role.keyword
    return True


def member_is_not_local(declaration: Declaration, subject: Subject, facts: PlaceFacts) -> bool:
    """def f(thing, total):
    return thing.total
    """
    return declaration.scope is not None and facts.role.sound and facts.role.member and not facts.role.keyword


def hidden_in_its_package(declaration: Declaration, subject: Subject, facts: PlaceFacts) -> bool:
    """a/a.go: func parse() {}
    b/b.go: parse()
    """
    return facts.role.sound and subject.language.visibility.is_hidden(declaration, facts.occurrence.path)


def only_members_follow_a_dot(declaration: Declaration, subject: Subject, facts: PlaceFacts) -> bool:
    """int size(void);
    list->size = 1;
    """
    return facts.role.dotted and not declaration.is_member


def a_method_is_called(declaration: Declaration, subject: Subject, facts: PlaceFacts) -> bool:
    """impl Cart { fn total(&self) {} }
    let sum = row.total;
    """
    if not (subject.language.visibility.methods_need_calls and facts.role.dotted) or facts.role.embedded:
        return False
    place = facts.occurrence
    return subject.language.syntax.opens_arguments(place.document.text, place.end) != (
        declaration.sort is Sort.FUNCTION
    )


def a_function_is_no_type(declaration: Declaration, subject: Subject, facts: PlaceFacts) -> bool:
    """fn Token() {}
    let t: Token;
    """
    is_function = declaration.sort is Sort.FUNCTION and not declaration.is_constructor
    return subject.language.visibility.types_apart and is_function and facts.role.sound and facts.role.as_type


def a_function_is_outside_paths(declaration: Declaration, subject: Subject, facts: PlaceFacts) -> bool:
    """fn parse() {}
    Version::parse(); parse::Error::new();
    """
    if not subject.language.visibility.closed_types or declaration.sort is not Sort.FUNCTION:
        return False
    place = facts.occurrence
    has_items = place.after(2) == "::" and place.after(3) != "::<"
    return has_items or (not declaration.is_member and bool(_qualifying_type(place)))


def _qualifying_type(place: Occurrence) -> str:
    qualifier = place.receiver if place.before(2) == "::" else ""
    is_a_type = len(qualifier) > 1 and qualifier[0].isupper()  # a single letter is a parameter, which may be any type
    return qualifier if is_a_type else ""


def a_parameter_is_new(declaration: Declaration, subject: Subject, facts: PlaceFacts) -> bool:
    """def total(): ...
    def show(total): ...
    """
    here = facts.role.declaration
    if not (here and here.sound and here.sort is Sort.PARAMETER) or facts.role.shorthand:
        return False
    if declaration.sort is Sort.PARAMETER:
        return False
    return "injected" not in declaration.marks or not subject.language.visibility.injects(declaration, here)


def a_keyword_names_a_value(declaration: Declaration, subject: Subject, facts: PlaceFacts) -> bool:
    """def total(): ...
    show(total=3)
    """
    is_code = declaration.sort in (Sort.FUNCTION, Sort.TYPE) and "getter" not in declaration.marks
    is_local = declaration.sort is Sort.VARIABLE and declaration.scope is not None
    return facts.role.keyword and facts.role.sound and (is_code or is_local) and not facts.role.in_lookup


def a_member_needs_a_receiver(declaration: Declaration, subject: Subject, facts: PlaceFacts) -> bool:
    """class Cart: def total(self): ...
    print(total)
    """
    role, owner = facts.role, declaration.owner
    is_plain_member = declaration.is_member and "injected" not in declaration.marks
    if subject.language.visibility.bare_members or not is_plain_member or not role.sound:
        return False
    if role.member or role.declaration or role.shorthand or role.imported or role.keyword or role.in_lookup:
        return False
    if owner is None:
        return declaration.sort is Sort.FUNCTION
    if owner.kind in ("enum", "object", "shape") or declaration.is_constructor:
        return False
    in_class_body = role.inside is None or role.inside.sort is not Sort.FUNCTION
    is_near = owner.holds(facts.occurrence.path, facts.occurrence.start)
    return not is_near or (declaration.sort is Sort.FUNCTION and not in_class_body and role.called)


def through_another_type(declaration: Declaration, subject: Subject, facts: PlaceFacts) -> bool:
    """impl Cart { fn new() {} }
    Vec::new();
    """
    if subject.type_names is None:
        return False
    here = facts.role.declaration
    if here and here.sound and here.owner and here.owner.name:
        return here.owner.name not in subject.type_names
    return _qualifying_type(facts.occurrence) not in ("", *subject.type_names, *subject.language.names.own_receivers)


def a_key_names_data(declaration: Declaration, subject: Subject, facts: PlaceFacts) -> bool:
    """class User: def name(self): ...
    config["name"]
    """
    is_field = declaration.is_member and declaration.sort is Sort.VARIABLE
    if is_field or declaration.sort is Sort.TYPE:  # `Optional["User"]`
        return False
    return facts.role.key == "index" and not subject.language.visibility.keys_name_methods


def a_lookup_names_a_member(declaration: Declaration, subject: Subject, facts: PlaceFacts) -> bool:
    """def total(): ...
    find(cart__total=3)
    """
    return facts.role.in_lookup and facts.role.sound and not (declaration.is_member and facts.role.keyword)


def declares_its_own(subject: Subject, facts: PlaceFacts) -> bool:
    """from mail import send as post
    def post(): ...
    """
    role = facts.role
    is_new = role.keyword or role.in_lookup or bool(role.declaration)
    return is_new and subject.origin is not Origin.REMOVED and facts.occurrence not in subject.given


def is_not_given_here(subject: Subject, facts: PlaceFacts) -> bool:
    """import { send as post } from "./mail"
    client.post()
    """
    is_of_one_file = subject.origin in (Origin.LOCAL_ALIAS, Origin.DEFAULT)
    return is_of_one_file and facts.role.member and facts.occurrence not in subject.given


def an_accessor_is_called(subject: Subject, facts: PlaceFacts) -> bool:
    """@Builder class Van { String plate; }
    return plate;
    """
    return subject.origin is Origin.GENERATED and facts.role.sound and not (facts.role.called or facts.role.member)


def follows_another_receiver(subject: Subject, facts: PlaceFacts) -> bool:
    """cart.py had: def total(): ...
    row.total()
    """
    place, module = facts.occurrence, subject.former_module
    return _is_reached_by_its_receiver(subject, place) and place.receiver not in module.words


def its_file_has_its_own(subject: Subject, facts: PlaceFacts) -> bool:
    """cart.py had: def total(): ...
    def total(): return total()
    """
    place, module = facts.occurrence, subject.former_module
    return place.path in module.with_their_own and not _is_reached_by_its_receiver(subject, place)


def _is_reached_by_its_receiver(subject: Subject, place: Occurrence) -> bool:
    module, document = subject.former_module, place.document
    is_its_code = document.language.family == subject.language.family and document.has_syntax
    return bool(module.words) and is_its_code and place.before(1) == "." and place.path not in module.importers


FOR_OTHER_NAMES = (
    declares_its_own,
    is_not_given_here,
    an_accessor_is_called,
    follows_another_receiver,
    its_file_has_its_own,
)
_OF_EVERY_LANGUAGE: tuple[SyntaxRule, ...] = (out_of_scope,)
RULES: tuple[SyntaxRule, ...] = (
    *_OF_EVERY_LANGUAGE,
    member_is_not_local,
    hidden_in_its_package,
    only_members_follow_a_dot,
    a_method_is_called,
    a_function_is_no_type,
    a_function_is_outside_paths,
    a_parameter_is_new,
    a_keyword_names_a_value,
    a_member_needs_a_receiver,
    through_another_type,
    a_key_names_data,
    a_lookup_names_a_member,
)


def rule_against(subject: Subject, facts: PlaceFacts) -> str | None:
    """The name of a rule, if there is one against each of the subject's declarations."""
    for other_rule in FOR_OTHER_NAMES if subject.origin is not Origin.OWN else ():
        if other_rule(subject, facts):
            return other_rule.__name__
    is_own = facts.reach is Reach.OWN and facts.occurrence.document.language.family == subject.language.family
    name = None
    for declaration in subject.declarations:
        if not declaration.sound or declaration.kind == "macro":  # a macro replaces its name wherever that stands
            return None
        rules = RULES if is_own else _OF_EVERY_LANGUAGE
        rule = next((rule for rule in rules if rule(declaration, subject, facts)), None)
        if rule is None:
            return None
        name = name or rule.__name__
    return name
