"""Static word vectors: the table of word pieces that ships in wordllama's wheel."""

import functools
import json
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file
from tiktoken import Encoding

LANGUAGE = "en"  # the only one that the table was trained on
WIDTH = 8  # pieces a word; one that has more is known by its first ones
BYTES = range(3, 259)  # the rows that spell a character which has none of its own

# The strongest directions among common pieces carry grammar and register, not topic.
COMMON_PIECES = slice(BYTES.stop, 12_000)
GENERIC_DIRECTIONS = 16


@functools.cache
def table() -> NDArray[np.float32]:
    """One row a piece. A word's vector is the sum of its pieces' rows."""
    (weights,) = load_file(_folder() / "weights" / "l2_supercat_256.safetensors").values()
    rows = weights.astype(np.float32)
    rows[0] = 0  # the unknown piece never occurs, so it can stand for no piece
    return rows


def pieces(words: Sequence[str]) -> NDArray[np.uint16]:
    """For each lower-case word, its rows of the table, padded with zeros."""
    encoding, rows_by_rank = _splitter()
    # One call is quicker than one a word. No piece spans two words, and a word's first is marked.
    found = rows_by_rank.take(encoding.encode_ordinary("\n".join(["", *words])), axis=0)
    found = found[found > 0]
    begins = _begins_a_word().take(found)
    word = begins.cumsum() - 1
    place = np.arange(len(found)) - np.flatnonzero(begins)[word]
    rows = np.zeros((len(words), WIDTH + 1), np.uint16)
    rows[word, np.minimum(place, WIDTH)] = found
    return rows[:, :WIDTH]


def strengths(words: NDArray[np.integer[Any]]) -> NDArray[np.float32]:
    """From rows of pieces, about each word's length as a vector: how much it tends to matter."""
    squares = _squared_lengths().take(words)
    return np.asarray(np.sqrt(squares @ np.ones(squares.shape[-1], np.float32)))


@functools.cache
def generic_directions() -> NDArray[np.float32]:
    """Orthonormal rows: what texts on any topic have in common."""
    common = table()[COMMON_PIECES] / np.sqrt(_squared_lengths()[COMMON_PIECES, None])
    _, directions = np.linalg.eigh(common.T @ common)
    return np.ascontiguousarray(directions[:, -GENERIC_DIRECTIONS:].T, np.float32)


@functools.cache
def _squared_lengths() -> NDArray[np.float32]:
    squares: NDArray[np.float32] = np.einsum("ij,ij->i", table(), table())
    return squares


@functools.cache
def _begins_a_word() -> NDArray[np.bool_]:
    return np.array([piece.startswith("\n") for piece in _vocabulary()])


@functools.cache
def _splitter() -> tuple[Encoding, NDArray[np.uint16]]:
    """The table's byte-pair encoding, and the one or two rows that each of its ranks stands for.

    tiktoken runs it in under half the time that tokenizers takes.
    """
    learnt = enumerate(_vocabulary()[BYTES.stop :], BYTES.stop)
    lower = {piece: (row, 0) for row, piece in learnt if piece == piece.lower()}
    # It starts from bytes, not characters, so the first merges must build the characters.
    characters = [piece for piece in lower if len(piece) == 1]
    halves = [each.encode()[:2] for each in characters if not each.isascii()]
    rows = {bytes([byte]): (row, 0) for byte, row in enumerate(BYTES)}
    rows |= {half: (BYTES[half[0]], BYTES[half[1]]) for half in halves}
    rows |= {piece.encode(): lower[piece] for piece in [*characters, *lower]}
    ranks = {piece: rank for rank, piece in enumerate(rows)}
    encoding = Encoding("static", pat_str="\n.*", mergeable_ranks=ranks, special_tokens={})
    return encoding, np.array(list(rows.values()), np.uint16)


@functools.cache
def _vocabulary() -> list[str]:
    """Each row's piece, in the order of merging. A newline marks the beginning of a word."""
    path = _folder() / "tokenizers" / "l2_supercat_tokenizer_config.json"
    return [piece.replace("▁", "\n") for piece in json.loads(path.read_bytes())["model"]["vocab"]]


def _folder() -> Path:
    # Found without importing it, because wordllama configures its host's logging on import.
    spec = find_spec("wordllama")
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError("No module named 'wordllama'")
    return Path(spec.origin).parent
