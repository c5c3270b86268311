"""Turns the description's comments, which use C's names, into those of a binding."""

import re

from description import Constant, Function
from language import Language
from methods import Argument, Method


def uncapitalised(text: str) -> str:
    return text[:1].lower() + text[1:]


def after_first_sentence(doc: str) -> str:
    return doc.partition(". ")[2]


def summary(language: Language, method: Method) -> str:
    doc = method.entry.doc
    if isinstance(method.entry, Constant):
        doc += " " + after_first_sentence(method.plain.doc)
    if method.is_into_form:
        return f"Writes `{name_of(language, method.entry)}` to `result`. {after_first_sentence(method.function.doc)}"
    if method.allocates:
        return re.sub(r"^Fills an? (.*?) with", r"Returns a new \1, filled with", doc)
    if re.match(r"[A-Z][a-z]+s ", doc):
        return doc
    return "Returns " + (uncapitalised(doc) if re.match(r"[A-Z][a-z]* ", doc) else doc)


def about_flags(argument: Argument) -> str:
    """What a bool does, which options a call takes, or what a fixed flag does."""
    flags = argument.parameter.flags
    if argument.is_fixed:
        return next((f"It {uncapitalised(flag.doc)}" for flag in flags if flag.name == argument.default), "")
    if argument.flag:
        value = "false" if argument.is_negated else "true"
        return f"If `{in_docs(argument)}` is {value}, it {uncapitalised(argument.flag.doc)}"
    is_list = flags and not argument.type and not argument.member
    return f"It takes {', '.join(f'TSR_{flag.name}' for flag in flags)}." if is_list else ""


def about_fixed(argument: Argument) -> str:
    """What stands in for an argument that a method lacks."""
    if not argument.is_fixed or not argument.name or argument.role == "flags":
        return ""
    if argument.role == "axes":
        return "all axes are taken"
    if argument.default:
        return f"`{argument.name}` is {'TSR_' if argument.default.isupper() else ''}{argument.default}"
    return f"`{argument.name}` is left out" if argument.parameter.optional else ""


def describe(language: Language, method: Method) -> str:
    """The method's comment, which starts with a verb."""
    sentences = [summary(language, method), method.function.about_results(method.results)]
    if method.takes_into:
        sentences += ["Given `result`, it writes to that and returns it.", after_first_sentence(method.function.doc)]
    elif language.returns_result and method.function.taking("result") and not method.allocates:
        sentences.append("It returns `result`." if "`result`" in sentences[0] else "It returns that tensor.")
    fixed = ", ".join(filter(None, map(about_fixed, method.arguments)))
    sentences += [*map(about_flags, method.arguments), fixed and f"In this form, {fixed}.", method.note]
    return translate(language, " ".join(sentences), method)


def in_docs(argument: Argument) -> str:
    """A member that is called is private, and stands for the field of its name."""
    member = argument.member
    return argument.name + (member.removesuffix("()").title() if member.endswith("()") else member)


def name_of(language: Language, entry: Function | Constant) -> str:
    calls = language.names(entry)
    return calls[0].partition("(")[0].rpartition(".")[2] if calls else f"tsr_{entry.name}"


def translate(language: Language, doc: str, method: Method | None = None) -> str:
    """Puts the language's names in place of those of C's functions, constants and parameters."""
    arguments = {each.parameter.name: in_docs(each) for each in method.arguments} if method else {}
    receiver = method.receiver.name if method and method.receiver and language.has_this else None

    def translated(match: re.Match[str]) -> str:
        code, function, constant = match.groups()
        if code and code == receiver:
            return "this matrix" if code == "matrix" else "this tensor"
        if code:
            return language.in_prose(arguments.get(code) or code)
        if function:
            return language.in_prose(name_of(language, language.api.functions[function]))
        return language.in_prose(language.constant_name(constant)) if constant else language.null

    return re.sub(r"`([^`]+)`|\btsr_(\w+)|\bTSR_(\w+)|\bNULL\b", translated, language.escape(" ".join(doc.split())))
