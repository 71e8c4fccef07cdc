"""Contextual vectors, from a sentence-transformers model or any object with `encode`."""

import functools
import threading
from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from covey.errors import InputError, OptionError, needs_extra
from covey.options import BUILT_IN_ENCODERS

# A model reads only a text's first few hundred tokens, so a long one is sampled throughout.
PASSAGE_CHARS = 1_000
PASSAGES = 4

_loading = threading.Lock()


class Encoder(Protocol):
    def encode(self, texts: list[str], /) -> ArrayLike:
        """One vector a text."""


def as_one_text(title: str, text: str) -> str:
    """What a model reads of a document, whether it is being indexed or clustered."""
    return f"{title}\n{text}".strip()


def embed(texts: Sequence[str], encoder: str | Encoder) -> NDArray[np.float32]:
    """Each text's vector: the mean over passages spread through it."""
    if not texts:
        return np.zeros((0, 0), np.float32)
    if isinstance(encoder, str):
        with _loading:
            encoder = _model(encoder)
    passages = [_passages(text) for text in texts]
    counts = np.array([len(each) for each in passages])
    vectors = np.asarray(encoder.encode([p for each in passages for p in each]), np.float32)
    if vectors.ndim != 2 or len(vectors) != counts.sum() or not np.isfinite(vectors).all():
        raise InputError(
            f"The encoder must give one finite vector a text, but for {counts.sum()} texts "
            f"it gave an array of shape {vectors.shape}."
        )
    sums = np.add.reduceat(vectors, counts.cumsum() - counts)
    return np.asarray(sums / counts[:, None], np.float32)


def _passages(text: str) -> list[str]:
    count = min(PASSAGES, -(-len(text) // PASSAGE_CHARS))
    starts = np.linspace(0, max(0, len(text) - PASSAGE_CHARS), max(1, count), dtype=int)
    return [text[start : start + PASSAGE_CHARS] for start in starts]


class _SentenceTransformer:
    def __init__(self, model: Any) -> None:
        self._model = model
        self._lock = threading.Lock()  # its tokenizer fails when two threads share it

    def encode(self, texts: list[str], /) -> Any:
        texts = [text.encode(errors="replace").decode() for text in texts]  # lone surrogates
        with self._lock:
            return self._model.encode(texts, show_progress_bar=False, normalize_embeddings=True)


@functools.lru_cache(maxsize=2)
def _model(name: str) -> Encoder:
    feature = f"encoder {name!r} is none of {', '.join(BUILT_IN_ENCODERS)}, and a model"
    with needs_extra("transformers", feature):
        from sentence_transformers import SentenceTransformer
        from transformers.utils import logging as progress

    shown = progress.is_progress_bar_enabled()
    progress.disable_progress_bar()
    try:
        # The cache first: otherwise a machine with no network waits for the hub to time out.
        for offline in (True, False):
            try:
                return _SentenceTransformer(SentenceTransformer(name, local_files_only=offline))
            except Exception as error:  # the hub, its HTTP client and torch each have their own
                cause = error
    finally:
        if shown:
            progress.enable_progress_bar()
    raise OptionError(
        f"Cannot load the encoder {name!r} ({type(cause).__name__}). Choose one of "
        f"{', '.join(BUILT_IN_ENCODERS)}, or a sentence-transformers model's name or folder.",
        "encoder",
    ) from cause
