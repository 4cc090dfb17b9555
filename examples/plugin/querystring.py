#!/usr/bin/env python3
"""A miniq plugin with a SerDe, querystring, for lines such as id=1&name=jack%20b, and a function, slug.

    miniq --plugin examples/plugin/querystring.py "select slug('Hello, World')"

docs/plugins.md describes the protocol.
"""
import json
import re
import signal
import sys
from collections.abc import Iterator
from typing import BinaryIO, TypedDict
from urllib.parse import parse_qs, urlencode

INTEGER_BITS = {"tinyint": 8, "smallint": 16, "int": 32, "bigint": 64}


class Argument(TypedDict):
    type: str


class Setup(TypedDict, total=False):
    properties: dict[str, str]
    arguments: list[Argument]


class Note(TypedDict):
    item: int
    column: int
    text: str


class Response(TypedDict, total=False):
    version: int
    serdes: list[dict[str, object]]
    functions: list[dict[str, object]]
    writes: bool
    type: str
    notes: list[Note]
    error: str
    sizes: list[int]


def columns_of(setup: Setup) -> list[tuple[str, str]]:
    properties = setup["properties"]
    columns = list(zip(properties["columns"].split(","), properties["columns.types"].split(":")))
    for name, kind in columns:
        if kind != "string" and kind not in INTEGER_BITS:
            raise ValueError(f"column {name} must be a string or an integer")
    return columns


def parse_integer(text: str, bits: int) -> int | None:
    fits = re.fullmatch(r"[-+]?[0-9]{1,19}", text) and -(2 ** (bits - 1)) <= int(text) < 2 ** (bits - 1)
    return int(text) if fits else None


def read(setup: Setup, lines: list[bytes], notes: list[Note]) -> Iterator[bytes]:
    columns = columns_of(setup)
    for item, line in enumerate(lines):
        pairs = parse_qs(line.decode(), keep_blank_values=True, errors="strict")
        row: dict[str, str | int | None] = {}
        for column, (name, kind) in enumerate(columns):
            if name in pairs:
                text = pairs[name][0]
                row[name] = text if kind == "string" else parse_integer(text, INTEGER_BITS[kind])
                if row[name] is None:
                    notes.append({"item": item, "column": column, "text": text})
        yield json.dumps(row).encode()


def write(rows: list[bytes]) -> Iterator[bytes]:
    for row in rows:
        yield urlencode(sorted(pair for pair in json.loads(row).items() if pair[1] is not None)).encode()


def slug(text: str | None) -> str | None:
    return None if text is None else "-".join(re.findall(r"[^\W_]+", text.lower()))


def answer(op: str, setup: Setup, items: list[bytes], response: Response) -> Iterator[bytes]:
    """Fills in the response's header, and yields its items."""
    if op == "hello":
        response["version"] = 1
        response["serdes"] = [{"name": "querystring", "aliases": ["com.example.QueryStringSerDe"]}]
        response["functions"] = [{
            "name": "slug", "aliases": ["com.example.Slug"], "kind": "scalar",
            "usage": "slug(text)", "doc": "The words in lower case, with hyphens between.",
        }]
    elif op == "open":
        columns_of(setup)
        response["writes"] = True
    elif op == "read":
        yield from read(setup, items, response.setdefault("notes", []))
    elif op == "write":
        yield from write(items)
    elif op == "bind":
        if [argument["type"] for argument in setup["arguments"]] != ["string"]:
            raise ValueError("takes one string")
        response["type"] = "string"
    elif op == "call":
        for arguments in items:
            yield json.dumps(slug(*json.loads(arguments))).encode()
    else:
        raise ValueError(f"unknown operation {op}")


def serve(requests: BinaryIO, responses: BinaryIO) -> None:
    while line := requests.readline():
        request = json.loads(line)
        items = [requests.read(size) for size in request.get("sizes", [])]
        response: Response = {}
        results: list[bytes] = []
        try:
            for result in answer(request["op"], request.get("setup", {}), items, response):
                results.append(result)
        except ValueError as error:  # the results so far tell miniq which item failed
            response["error"] = str(error)
        response["sizes"] = [len(result) for result in results]
        responses.write(json.dumps(response).encode() + b"\n" + b"".join(results))
        responses.flush()


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C needs no traceback
    protocol, sys.stdout = sys.stdout.buffer, sys.stderr  # so that print() is safe
    serve(sys.stdin.buffer, protocol)
