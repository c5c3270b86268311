"""Turns the description's comments, which use C's names, into those of a binding."""

import re

from description import Constant, Function
from language import Language
from methods import Method


def uncapitalised(text: str) -> str:
    return text[:1].lower() + text[1:]


def after_first_sentence(doc: str) -> str:
    return doc.partition(". ")[2]


def describe(language: Language, method: Method) -> str:
    """The method's comment, which starts with a verb."""
    doc = method.entry.doc
    if isinstance(method.entry, Constant):
        doc += " " + after_first_sentence(method.plain.doc)
    if method.is_into_form:
        doc = f"Writes `{name_of(language, method.entry)}` to `result`. {after_first_sentence(method.function.doc)}"
    elif not re.match(r"[A-Z][a-z]+s ", doc):
        starts_with_a_word = re.match(r"[A-Z][a-z]* ", doc)
        doc = "Returns " + (uncapitalised(doc) if starts_with_a_word else doc)
    doc += method.function.about_results(method.results)
    if method.allocates:
        doc += " The tensor is a new one."
    if method.takes_into:
        doc += f" Given `result`, it writes to that and returns it. {after_first_sentence(method.function.doc)}"
    for each in method.declared:
        if each.flag:
            value = "false" if each.is_negated else "true"
            doc += f" If `{each.name}{each.member}` is {value}, it {uncapitalised(each.flag.doc)}"
    return translate(language, doc, method)


def name_of(language: Language, entry: Function | Constant) -> str:
    calls = language.names(entry)
    return calls[0].partition("(")[0].rpartition(".")[2] if calls else f"tsr_{entry.name}"


def translate(language: Language, doc: str, method: Method | None = None) -> str:
    """Puts the language's names in place of those of C's functions, constants and parameters."""
    arguments = {each.parameter.name: each.name + each.member for each in method.arguments} if method else {}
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
