"""Static word vectors: the table of word pieces that ships in wordllama's wheel."""

import functools
import struct
from collections.abc import Callable, Iterable
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file
from tokenizers import Token, Tokenizer

LANGUAGE = "en"  # the only one that the table was trained on
WIDTH = 8  # pieces a word; one that has more is known by its first ones
REMEMBERED_WORDS = 200_000

# The strongest directions among common pieces carry grammar and register, not topic.
COMMON_PIECES = slice(259, 12_000)  # before these come single bytes
GENERIC_DIRECTIONS = 16

_pack = struct.Struct(f"{WIDTH}H").pack


@functools.cache
def table() -> NDArray[np.float32]:
    """One row a piece. A word's vector is the sum of its pieces' rows."""
    (weights,) = load_file(_folder() / "weights" / "l2_supercat_256.safetensors").values()
    rows = weights.astype(np.float32)
    rows[0] = 0  # the unknown piece never occurs, so it can stand for no piece
    return rows


def pieces(words: Iterable[str]) -> NDArray[np.uint16]:
    """For each lower-case word, its rows of the table, padded with zeros."""
    return np.frombuffer(b"".join(map(_pieces, words)), np.uint16).reshape(-1, WIDTH)


def strengths(words: NDArray[np.integer[Any]]) -> NDArray[np.float32]:
    """About the length of each word's vector, which says how much the word tends to matter."""
    lengths: NDArray[np.float32] = np.sqrt(_squared_lengths()[words] @ np.ones(WIDTH, np.float32))
    return lengths


@functools.cache
def generic_directions() -> NDArray[np.float32]:
    """Orthonormal rows: what texts on any topic have in common."""
    common = table()[COMMON_PIECES] / np.sqrt(_squared_lengths()[COMMON_PIECES, None])
    _, directions = np.linalg.eigh(common.T @ common)
    return np.ascontiguousarray(directions[:, -GENERIC_DIRECTIONS:].T, np.float32)


@functools.lru_cache(REMEMBERED_WORDS)
def _pieces(word: str) -> bytes:
    found = [piece.id for piece in _tokenize()(f"▁{word}")] if word else []
    return _pack(*(found + [0] * WIDTH)[:WIDTH])


@functools.cache
def _squared_lengths() -> NDArray[np.float32]:
    squares: NDArray[np.float32] = np.einsum("ij,ij->i", table(), table())
    return squares


@functools.cache
def _tokenize() -> Callable[[str], list[Token]]:
    path = _folder() / "tokenizers" / "l2_supercat_tokenizer_config.json"
    tokenize: Callable[[str], list[Token]] = Tokenizer.from_file(str(path)).model.tokenize
    return tokenize


def _folder() -> Path:
    # Found without importing it, because wordllama configures its host's logging on import.
    spec = find_spec("wordllama")
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError("No module named 'wordllama'")
    return Path(spec.origin).parent
