"""Reads a form as the SDK's type for that call describes it, and refuses what the type does not have."""

import functools
import re
import sys
import types
from typing import Any, Literal, Union, get_args, get_origin
from urllib.parse import parse_qsl

import stripe.params
from stripe import RequestOptions
from typing_extensions import get_type_hints, is_typeddict

from standins.stripe.store import Object, Refused


def read_parameters(form: str, type_name: str) -> Object:
    tree: Object = {}
    for name, value in parse_qsl(form, keep_blank_values=True):
        *path, last = re.findall(r"[^\[\]]+", name)
        branch = tree
        for step in path:
            branch = branch.setdefault(step, {})
        branch[last] = value
    return dict(_read(tree, getattr(stripe.params, type_name), type_name))


@functools.cache
def _fields(kind: type) -> dict[str, Any]:
    """Without the SDK's own options, such as the key, which some of its types inherit."""
    own = {name: hint for name, hint in kind.__annotations__.items() if name not in RequestOptions.__annotations__}
    return get_type_hints(types.SimpleNamespace(__annotations__=own), vars(sys.modules[kind.__module__]))


def _read(sent: Any, kind: Any, name: str) -> Any:
    origin, choices = get_origin(kind), get_args(kind)
    if origin in (Union, types.UnionType):
        # Beside a list of words, `str` only stands for those that a later version may add.
        has_words = any(get_origin(each) is Literal and get_args(each) != ("",) for each in choices)
        refusals = []
        for choice in choices:
            try:
                if not (has_words and choice is str):
                    return _read(sent, choice, name)
            except Refused as refusal:
                refusals.append(refusal)
        raise max(refusals, key=lambda refusal: len(str(refusal)))
    if isinstance(sent, dict):
        if is_typeddict(kind):
            if unknown := sent.keys() - _fields(kind).keys():
                raise Refused(400, f"Received unknown parameter: {name}[{min(unknown)}]", "parameter_unknown")
            return {key: _read(value, _fields(kind)[key], f"{name}[{key}]") for key, value in sent.items()}
        if origin is list and all(key.isdigit() for key in sent):
            return [_read(value, choices[0], f"{name}[{key}]") for key, value in sent.items()]
        if origin is dict:
            return sent
    elif kind is str or (origin is Literal and sent in choices):
        return sent
    elif kind is bool and sent.lower() in ("true", "false"):
        return sent.lower() == "true"
    elif kind in (int, float) and re.fullmatch(r"-?\d+" if kind is int else r"-?\d+(\.\d+)?", sent):
        return kind(sent)
    raise Refused(400, f"Invalid {name}")
