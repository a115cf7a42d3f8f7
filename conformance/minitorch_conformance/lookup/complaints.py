"""Reading a compiler's message for what it complains of, whichever compiler wrote it.

g++, clang, nvcc and MSVC each have their own words for "A does not convert to B". All of them
become `("convert", "A", "B")` here, so a message recorded from g++ also finds the other three.
"""

import re
from collections.abc import Iterator

Complaint = tuple[str, ...]

# Its escape character may have been spelt out, or lost, on the way.
COLOUR = re.compile(r"(?:\x1b|\^\[|\\(?:e|033|x1b|u001b))?\[[0-9;]*[mK]")
# What differs between compilers and releases, and says nothing of the mistake.
_NOISE = re.compile(
    r"""[{(]aka [^})]{0,200}[})]
      | (?<!operator)(?<![<\s])<[^<>]{0,200}>      # template arguments
      | <brace-enclosed\ initializer\ list>
      | \b(?:const|class|struct|enum|using\ \w+\ =)(?!\w)
      | (?:::)?\b(?:at|c10|caffe2|torch|autograd|detail|headeronly|std|__cxx11|__1)::
      | [&*]""",
    re.VERBOSE,
)
# Any quotation mark, including one that a wrong encoding has mangled.
_QUOTE = re.compile(r"""["'`\\]|[^ -~\t]""")

# `a` and `b` are the names in a complaint. In a member's, `a` is the owner.
_A, _B, _ANY = r"(?P<a>\w+)", r"(?P<b>\w+)", r".{0,300}?"
_CALLED = rf"(?:\w+::)?{_A}"
_WORDINGS = {
    "convert": (
        rf"(?:cannot|could not) convert {_A} to {_B}",
        rf"(?:conver\w+|\w*cast)\b{_ANY} from (?:type )?{_A} "
        rf"to (?:non-scalar |incomplete |type )*{_B}",
        rf"reference of type {_B} from expression of type {_A}",
        rf"(?:reference to type|of type) {_B} (?:cannot|could not) bind to an? \w+ of"
        rf"(?: unrelated)? type {_A}",
        rf"cannot initialize {_ANY}of type {_B} with an \w+ of type {_A}",
        rf"reference of type {_B} (?:\([\w -]+\) )?cannot be initialized with a value of type {_A}",
        rf"value of type {_A} cannot be (?:used|assigned) {_ANY}entity of type {_B}",
        rf"argument of type {_A} is incompatible with parameter of type {_B}",
    ),
    "member": (
        rf"{_A} has no member (?:named )?{_B}",
        rf"{_B} ?:? is not a member of {_A}",
        rf"no (?:member|type) named {_B} in (?:namespace )?{_A}",
        rf"{_B} in namespace {_A} does not name a type",
        rf"{_A}::{_B}(?:\(\))? (?:is private|is inaccessible|: cannot access private)",
        rf"{_B} is a private member of {_A}",
        rf"(?P<a>){_B} (?:was not declared in this scope|is undefined|: identifier not found)",
        rf"(?P<a>)undeclared identifier {_B}",
    ),
    "incomplete": (
        rf"(?<!\bto )(?:incomplete|undefined) type {_A}",
        rf"convert to incomplete {_A}",
    ),
    "compare": (
        rf"no match for operator[=!]= \(operand types are {_A} and {_B}",
        rf"invalid operands to binary expression \( ?{_A} and {_B}",
        rf"comparison of different enumeration types \( ?{_A} and {_B}",
        rf"operand types are(?::| incompatible \() ?{_A} (?:and|[=!]=) {_B}",
    ),
    "call": (
        rf"no matching (?:member )?(?:function for call to|constructor for initialization of) "
        rf"{_CALLED}",
        rf"no matching conversion for functional-style cast from \w+ to {_A}",
        rf"call (?:of overloaded|to) {_CALLED}{_ANY} is ambiguous",
        rf"(?:no|more than one) instance of (?:overloaded function|constructor) {_CALLED}",
        rf"{_CALLED} ?: (?:no overloaded function|none of the \d+ overloads|ambiguous call)",
    ),
    "switch": (
        "switch quantity not an integer",
        "statement requires expression of integer type",
        "expression must have integral or type",  # "enum" has gone as noise
        r"switch expression (?:of type \w+ is illegal|not integral)",
    ),
    "assign": (
        "lvalue required as left operand",
        "expression is not assignable",
        "expression must be a modifiable lvalue",
        "left operand must be l-value",
    ),
    "deprecated": (
        rf"{_A} ?(?:\([\w ,]*\))? (?:is|(?:\(declared [^)]*\) )?was declared) deprecated",
        rf"{_A} ?: passing \w+ to an AT_DISPATCH macro",
    ),
}
_PATTERNS = [
    (kind, re.compile(rf"\b{wording}")) for kind, group in _WORDINGS.items() for wording in group
]
# Names that stand for one thing in a complaint.
_SAME = {
    **dict.fromkeys(("at", "c10", "torch", "autograd", "detail"), ""),
    **dict.fromkeys(("Variable", "TensorBase"), "Tensor"),
    "basic_string": "string",
}


def plain(line: str) -> str:
    """A line without quotation marks, namespaces, qualifiers and template arguments."""
    line, removed = _QUOTE.sub(" ", line), 1
    while removed:  # templates nest
        line, removed = _NOISE.subn("", line)
    return " ".join(line.split())


def complaints(plain_line: str) -> Iterator[Complaint]:
    for kind, pattern in _PATTERNS:
        for match in pattern.finditer(plain_line):
            names = (name for _, name in sorted(match.groupdict().items()))
            subjects = [_SAME.get(name, name) for name in names]
            yield kind, *(sorted(subjects) if kind == "compare" else subjects)
