"""Static word vectors: the table of word pieces that ships in wordllama's wheel."""

import functools
from collections.abc import Sequence
from importlib.util import find_spec
from operator import attrgetter
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file
from tokenizers import Tokenizer

LANGUAGE = "en"  # the only one that the table was trained on
WIDTH = 8  # pieces a word; one that has more is known by its first ones

# The strongest directions among common pieces carry grammar and register, not topic.
COMMON_PIECES = slice(259, 12_000)  # before these come single bytes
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
    # One call is quicker than one a word. No piece spans two words, and a word's first is marked.
    text = "▁" + "▁".join([word or "?" for word in words])
    found = np.fromiter(map(attrgetter("id"), _tokenizer().tokenize(text)), np.intp)
    begins = _begins_a_word()[found]
    word = begins.cumsum() - 1
    place = np.arange(len(found)) - np.flatnonzero(begins)[word]
    rows = np.zeros((len(words) + 1, WIDTH + 1), np.uint16)
    rows[word, np.minimum(place, WIDTH)] = found
    return rows[: len(words), :WIDTH]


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
    spelt = map(_tokenizer().id_to_token, range(len(table())))
    return np.array([piece.startswith("▁") for piece in spelt])


@functools.cache
def _tokenizer() -> Any:
    path = _folder() / "tokenizers" / "l2_supercat_tokenizer_config.json"
    return Tokenizer.from_file(str(path)).model


def _folder() -> Path:
    # Found without importing it, because wordllama configures its host's logging on import.
    spec = find_spec("wordllama")
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError("No module named 'wordllama'")
    return Path(spec.origin).parent
