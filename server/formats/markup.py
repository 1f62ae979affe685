"""Decodes YAML and XML, as OpenCV and ROS write them, into dictionaries, lists, numbers and strings."""

import re
from contextlib import suppress
from xml.etree import ElementTree
from xml.parsers.expat import ErrorString

import yaml

from engine.table.records import InputError
from server.formats.decoding import MAX_NESTING, TOO_DEEP, without_repeats

MAX_YAML_VALUES = 100_000


def decode_yaml(text: str) -> object:
    # OpenCV starts with "%YAML:1.0", which is not YAML, and its older versions leave out the "---" that must follow.
    text = re.sub(r"\A\s*%YAML.*", "", text)
    try:
        _check_events(text)
        documents = [_from_node(node) for node in yaml.compose_all(text, yaml.CBaseLoader) if node.value]
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        lines = text.rstrip().split("\n")
        if line > len(lines):
            raise InputError("the YAML stops short; is the file cut off?") from None
        raise InputError(f"broken YAML at line {line}, {lines[line - 1][:40]!r}: {error.problem}") from None
    except yaml.YAMLError:
        raise InputError("it holds a control character, which YAML does not allow") from None
    if len(documents) > 1:
        raise InputError(f"it holds {len(documents)} YAML documents; keep one")
    return documents[0] if documents else {}


def _check_events(text: str) -> None:
    """Refuse too many values, deep nesting, and aliases, with which a small file can stand for a huge one."""
    depth = 0
    for count, event in enumerate(yaml.parse(text, yaml.CBaseLoader)):
        if count > MAX_YAML_VALUES:
            raise InputError(f"it has more than the limit of {MAX_YAML_VALUES:,} values")
        if isinstance(event, yaml.AliasEvent):
            raise InputError(f"it uses the YAML alias *{str(event.anchor)[:40]}; write the value out in its place")
        if isinstance(event, yaml.CollectionStartEvent):
            depth += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            depth -= 1
        if depth > MAX_NESTING:
            raise InputError(TOO_DEEP)


def _from_node(node: yaml.Node) -> object:
    if isinstance(node, yaml.MappingNode):
        return without_repeats([(str(_from_node(key)), _from_node(value)) for key, value in node.value])
    return [_from_node(item) for item in node.value] if isinstance(node, yaml.SequenceNode) else _from_word(node.value)


def decode_xml(text: str) -> object:
    if "<!DOCTYPE" in text:
        raise InputError("it has a DOCTYPE, which is not read; take that out")
    try:
        return _from_element(ElementTree.fromstring(text.strip()), 0)
    except ElementTree.ParseError as error:
        cause = ErrorString(error.code)
        if cause in ("no element found", "unclosed token"):
            raise InputError("the XML stops short; is the file cut off?") from None
        raise InputError(f"broken XML at line {error.position[0]}: {cause}") from None


def _from_element(element: ElementTree.Element, depth: int) -> object:
    """Convert an element. OpenCV writes a list as words with spaces between, or as children that are named "_"."""
    if depth > MAX_NESTING:
        raise InputError(TOO_DEEP)
    if children := [(child.tag, _from_element(child, depth + 1)) for child in element]:
        return [value for _, value in children] if element[0].tag == "_" else without_repeats(children)
    text = (element.text or "").strip()
    words = text.split()
    if text.startswith('"'):
        return text.strip('"')
    return [_from_word(word) for word in words] if len(words) > 1 else _from_word(text)


def _from_word(word: str) -> int | float | str:
    with suppress(ValueError):
        number = float(word)
        return int(number) if number.is_integer() else number
    return word
