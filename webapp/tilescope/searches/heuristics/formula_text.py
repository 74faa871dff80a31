"""Reads a formula into a tree. Python's parser finds its structure; nothing is ever run as Python."""

import ast
import re
from collections.abc import Container
from typing import NamedTuple, NoReturn

from tilescope import limits
from tilescope.errors import InputError
from tilescope.searches.values import Number
from tilescope.wording import listed

TILE_NAMES = ("tile", "dr", "dc")
_OPERATORS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/"}
_ONE_ARGUMENT, _SEVERAL_ARGUMENTS = ("abs", "sqrt", "sum"), ("max", "min")
_LOOKALIKES = str.maketrans("×·−–÷\t\n\r", "**--/   ")
_TOKEN = re.compile(r"(?P<number>\d+\.?\d*|\.\d+)|(?P<name>[a-z_]\w*)|[-+*/(),]|(?P<other>\S)", re.ASCII)
_LARGEST_NUMBER = 1_000_000
_QUOTED = 24  # An error quotes this many characters on each side of the fault.


class Term(NamedTuple):
    """A term is a number, a name, or an operator or function with its arguments, at an offset in the text."""

    head: str | Number
    arguments: tuple["Term", ...]
    offset: int


def refuse(text: str, offset: int, fault: str) -> NoReturn:
    """Raise an InputError that quotes the formula, with an arrow in front of the fault."""
    before, after = text[:offset], text[offset:]
    before = f"…{before[-_QUOTED:]}" if len(before) > _QUOTED else before
    after = f"{after[:_QUOTED]}…" if len(after) > _QUOTED else after
    raise InputError(f"In the formula, at character {offset + 1} (“{before}▸{after}”): {fault}.", "heuristic")


def tidy(text: str) -> str:
    """Put a formula in lower case, with the plain operators in place of their look-alikes."""
    return text.lower().translate(_LOOKALIKES).strip()


def read_formula(text: str, heuristics: Container[str]) -> Term:
    """Parse a formula that `tidy` has cleaned. It may use the `heuristics`, whose names have hyphens."""
    if len(text) > limits.FORMULA.most:
        refuse(text, limits.FORMULA.most, limits.FORMULA.refusal(len(text)).rstrip("."))
    _check_tokens(text, heuristics)
    try:
        tree = ast.parse(text, mode="eval")
    except SyntaxError as error:
        unclosed = text.count("(") != text.count(")")
        fault = "the brackets do not pair up" if unclosed else "something is missing or out of place"
        refuse(text, (error.offset or len(text) + 1) - 1, fault)
    return _Reader(text, heuristics).term(tree.body, in_sum=False)


def _check_tokens(text: str, heuristics: Container[str]) -> None:
    """Refuse what Python's parser would misread, or would explain badly."""
    for words in re.finditer(r"[a-z]+(?:-[a-z]+)+", text):
        if words[0] in heuristics:
            refuse(text, words.start(), f"write {words[0].replace('-', '_')}, as - means minus here")
    after_value = False
    for token in _TOKEN.finditer(text):
        if token["other"]:
            refuse(text, token.start(), f"“{token[0]}” has no meaning here; the operators are + - * /")
        is_value = bool(token["number"] or token["name"])
        if is_value and after_value:
            refuse(text, token.start(), "an operator is missing (in an address, write + as %2B)")
        after_value = is_value or token[0] == ")"


class _Reader(NamedTuple):
    """This turns Python's tree into terms, and refuses all that a formula may not hold."""

    text: str
    heuristics: Container[str]

    def term(self, node: ast.expr, in_sum: bool) -> Term:
        offset = node.col_offset
        match node:
            case ast.Constant(int() | float() as number):
                if number > _LARGEST_NUMBER:
                    refuse(self.text, offset, f"numbers go up to {_LARGEST_NUMBER:,}")
                return Term(number, (), offset)
            case ast.Name(name):
                return self._name(name, offset, in_sum)
            case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, operand):
                head = "-" if isinstance(sign, ast.USub) else "+"
                return Term(head, (Term(0, (), offset), self.term(operand, in_sum)), offset)
            case ast.BinOp(left, operator, right) if type(operator) in _OPERATORS:
                head = _OPERATORS[type(operator)]
                sides = self.term(left, in_sum), self.term(right, in_sum)
                return Term(head, sides, self.text.index(head, left.end_col_offset))
            case ast.BinOp(left):
                refuse(self.text, left.end_col_offset or offset, "the operators are + - * /")
            case ast.Call(ast.Name(name), arguments, []):
                return self._call(name, arguments, offset, in_sum)
        refuse(self.text, offset, "this is not a number, a name or a function")

    def _name(self, name: str, offset: int, in_sum: bool) -> Term:
        hyphenated = name.replace("_", "-")
        if name in TILE_NAMES and not in_sum:
            refuse(self.text, offset, f"{name} belongs inside sum(…)")
        if hyphenated in self.heuristics and in_sum:
            refuse(self.text, offset, f"{name} is of a whole board, so it belongs outside sum(…)")
        if name not in TILE_NAMES and hyphenated not in self.heuristics:
            known = listed(TILE_NAMES, "or") if in_sum else "a heuristic, such as manhattan"
            refuse(self.text, offset, f"{name} is not {known}")
        return Term(hyphenated, (), offset)

    def _call(self, name: str, arguments: list[ast.expr], offset: int, in_sum: bool) -> Term:
        if name not in (*_ONE_ARGUMENT, *_SEVERAL_ARGUMENTS):
            refuse(self.text, offset, f"the functions are {listed((*_SEVERAL_ARGUMENTS, *_ONE_ARGUMENT))}")
        if name in _ONE_ARGUMENT and len(arguments) != 1:
            refuse(self.text, offset, f"{name} takes one value")
        if name in _SEVERAL_ARGUMENTS and len(arguments) < 2:
            refuse(self.text, offset, f"{name} takes two values or more")
        if name == "sum" and in_sum:
            refuse(self.text, offset, "one sum cannot hold another")
        return Term(name, tuple(self.term(one, in_sum or name == "sum") for one in arguments), offset)
