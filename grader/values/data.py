"""Values as ordinary data: for figures, for `result.json`, and from a spec's `expect` or a key of format 1.

In `result.json` and those keys, what JSON lacks is a dict with one key: `{"tuple": items}`, `{"set": items}`,
`{"dict": [[key, value], ...]}`, `{"array": [items, dtype, shape]}`, `{"int": hex}`, `{"bytes": hex}`,
`{"complex": [real, imaginary]}`, `{"function": source}`, `{"object": type name}`, `{"raises": exception}`
and `{"error": exception or "(cause)"}`.
"""

import hashlib
import struct
from contextlib import suppress
from datetime import datetime
from typing import Any

from grader.values import model, times
from grader.values.model import ITEM_BYTES, Dict, List, Record, Value
from grader.values.parts import LETTERS, cells, items, labels, number, scalar, size, walk
from grader.values.show import as_python
from grader.values.tables import as_dict, identity, is_labelled

MAX_LISTED = 100_000  # items


def digest(values: object) -> bytes:
    """Equal only for the very same value, or list or dict of values."""
    hashed = hashlib.sha256()
    for name, value in values.items() if isinstance(values, dict) else [(None, values)]:
        if isinstance(value, model.Array):  # to encode it would be to copy it
            hashed.update(model.encode((name, value.dtype, value.shape)))
            hashed.update(value.data)
        else:
            hashed.update(model.encode((name, value)))
    return hashed.digest()


def can_be_listed(value: Value) -> bool:
    """Whether an author could paste it into a spec as an input."""
    unlistable = model.Table | model.Moment | model.Duration | model.TimeOfDay | model.Period | model.Interval
    return size(value) <= MAX_LISTED and not any(isinstance(part, unlistable) for part in walk(value))


def native(value: Value) -> Any:
    """Lists, dicts, numbers and text. A tuple, set, array or Series is a list, and a DataFrame a dict of lists."""
    value = _simplified(value)
    if not isinstance(value, Record):
        return value
    if isinstance(value, Dict):
        return {as_python(key) if isinstance(key, Record) else key: native(item) for key, item in value.pairs}
    if (inner := items(value, sets=True)) is not None:
        return [native(item) for item in inner]
    return as_python(value) if scalar(value) is value else native(scalar(value))


def _simplified(value: Value) -> Value:
    """The nearest that a figure or `result.json` can hold."""
    match value:
        case model.Series(column=column):
            return column.cells
        case model.Frame(header=header, columns=columns):
            return Dict([(name, List(cells(each.cells))) for name, each in zip(labels(header), columns, strict=True)])
        case model.Decimal() | model.Fraction():
            found = number(value)
            return found if isinstance(found, float) else as_python(value)
        case model.Moment():
            return times.as_iso(value)
        case model.Duration():
            return times.in_nanoseconds(value) / 1e9
        case model.TimeOfDay(text) | model.Period(text):
            return text
        case model.Interval():
            return as_python(value)
        case model.Checked(answer):
            return _simplified(answer)
        case model.Missing():
            return None
    return value


def to_json_form(value: Value) -> Any:
    match simple := _simplified(value):
        case List(content):
            return [to_json_form(item) for item in content]
        case model.Tuple(content):
            return {"tuple": to_json_form(List(content))}
        case model.Set(content):
            return {"set": to_json_form(List(content))}
        case Dict(pairs):
            return {"dict": [[to_json_form(key), to_json_form(item)] for key, item in pairs]}
        case model.Array(dtype, shape) | model.ObjectArray(dtype, shape):
            nested = List(items(simple) or []) if shape else scalar(simple)
            return {"array": [to_json_form(nested), dtype, shape]}
        case model.BigInt():
            return {"int": hex(int(simple))}
        case model.Complex(real, imaginary):
            return {"complex": [real, imaginary]}
        case model.Bytes(data):
            return {"bytes": data.hex()}
        case model.Opaque(name):
            return {"object": name}
        case model.Raised(exception):
            return {"raises": exception}
    return as_python(simple) if isinstance(simple, Record) else simple


def from_json_form(form: Any) -> Value:
    """Raises ValueError if it is no such form."""
    match form:
        case int():
            return form if isinstance(form, bool) else model.integer(form)
        case None | float() | str():
            return form
        case list():
            return List([from_json_form(item) for item in form])
        case {"tuple": list(content)}:
            return model.Tuple([from_json_form(item) for item in content])
        case {"set": list(content)}:
            return model.Set([from_json_form(item) for item in content])
        case {"dict": list(pairs)}:
            return Dict([(from_json_form(key), from_json_form(item)) for key, item in pairs])
        case {"array": [content, str(dtype), list(shape)]}:
            return _array(content, dtype, shape)
        case {"int": str(digits)}:
            return model.integer(int(digits, 16))
        case {"complex": [float(real), float(imaginary)]}:
            return model.Complex(real, imaginary)
        case {"bytes": str(digits)}:
            return model.Bytes(bytes.fromhex(digits))
        case {"function": str(source)}:
            return model.Function(source)
        case {"object": str(name)}:
            return model.Opaque(name)
        case {"raises": str(exception)}:
            return model.Raised(exception)
        case {"error": str(what)}:
            return model.NoAnswer(what.strip("()")) if what.startswith("(") else model.Crash(what)
    raise ValueError("this is not the form of a value")


def _array(content: Any, dtype: str, shape: list[int]) -> model.AnyArray:
    flat = [content]
    for _ in shape:
        flat = [item for row in flat for item in row]
    values = [from_json_form(item) for item in flat]
    if dtype in ITEM_BYTES:
        numbers: list[Any] = [number(value) for value in values]
        if dtype[0] in "Mm":
            numbers = [times.NOT_A_TIME if value is None else number(value) for value in values]
        with suppress(struct.error, AttributeError, OverflowError):  # a cell may be masked, or a date as text
            if dtype[0] == "c":
                numbers = [part for each in numbers for part in (each.real, each.imag)]
            return model.Array(dtype, shape, struct.pack(f"<{len(numbers)}{LETTERS.get(dtype, 'q')}", *numbers))
    return model.ObjectArray(dtype if dtype[:1] in ("U", "S") else "O", shape, values)


def read_like(written: Value, answer: Value) -> Value:
    """A spec's `expect`, read in the light of the answer: YAML has a list for a set, and text for a date."""
    match written, answer:
        case List(content), model.Set(members):
            return model.Set([read_like(item, members[0] if members else None) for item in content])
        case List(content), _ if len(others := items(answer) or []) == len(content):
            return List(list(map(read_like, content, others)))
        case Dict(), model.Frame() | model.Series() if isinstance(answer, model.Frame) or is_labelled(answer):
            return read_like(written, as_dict(answer))
        case Dict(pairs), Dict(other_pairs):
            by_key = {identity(key): item for key, item in other_pairs}
            keys = [read_like(key, other_pairs[0][0] if other_pairs else None) for key, _ in pairs]
            read = [(k, read_like(item, by_key.get(identity(k)))) for k, (_, item) in zip(keys, pairs, strict=True)]
            return model.Fields(read, answer.type_name) if isinstance(answer, model.Fields) else Dict(read)
        case _, model.Checked():
            return read_like(written, answer.answer)
        case model.Raised(exception, None), model.Raised() if exception == answer.exception:
            return answer
        case str(), model.Moment():
            with suppress(ValueError):
                return times.moment_of(datetime.fromisoformat(written))
    return written
