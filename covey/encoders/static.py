"""Static word vectors: the table of word pieces that ships in wordllama's wheel."""

import functools
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file
from tokenizers import Tokenizer

LANGUAGE = "en"  # the only one that the table was trained on


@functools.cache
def table() -> NDArray[np.float32]:
    """One row a word piece. A row's length says how much the piece matters."""
    (weights,) = load_file(_folder() / "weights" / "l2_supercat_256.safetensors").values()
    return weights.astype(np.float32)


def pieces(word: str) -> tuple[int, ...]:
    """The rows of the table whose sum is this word's vector."""
    return tuple([piece.id for piece in _tokenizer().model.tokenize(f"▁{word}")])


@functools.cache
def _tokenizer() -> Tokenizer:
    path = _folder() / "tokenizers" / "l2_supercat_tokenizer_config.json"
    tokenizer: Tokenizer = Tokenizer.from_file(str(path))
    return tokenizer


def _folder() -> Path:
    # Found without importing it, because wordllama configures its host's logging on import.
    spec = find_spec("wordllama")
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError("No module named 'wordllama'")
    return Path(spec.origin).parent
