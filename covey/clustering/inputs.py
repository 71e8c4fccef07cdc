"""The caller's results and vectors, checked and reduced to distinct texts in a fixed order."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from zlib import crc32

import numpy as np
from numpy.typing import ArrayLike

from covey.clustering.arrays import Floats, Ints
from covey.clustering.excerpts import Excerpt
from covey.clustering.representation import Embedding
from covey.documents import Hit
from covey.encoders.models import as_one_text, embed
from covey.errors import OptionError
from covey.options import BUILT_IN_ENCODERS, Options


@dataclass(frozen=True)
class Distinct:
    """Results in the order of their hashes, so that their ranking cannot affect any step."""

    positions: list[int]  # of one result for each row
    rows: Ints  # of each result


def distinct(texts: Sequence[Excerpt], vectors: Floats | None, *, merge: bool) -> Distinct:
    keys = [f"{title}\0{text}".encode(errors="surrogatepass") for title, text in texts]
    if vectors is not None:
        # Rounded, because a model gives one text slightly different vectors in different batches.
        coarse = np.rint(vectors / (np.abs(vectors).max(initial=0) or 1) * 1000).astype(np.int16)
        keys = [key + row.tobytes() for key, row in zip(keys, coarse, strict=True)]
    order = sorted(range(len(keys)), key=[crc32(key).to_bytes(4) + key for key in keys].__getitem__)
    if not merge:
        return Distinct(order, np.argsort(np.array(order, np.intp)))
    ones = {keys[position]: position for position in order}
    rows = {key: row for row, key in enumerate(ones)}
    return Distinct(list(ones.values()), np.array([rows[key] for key in keys], np.intp))


def given_vectors(vectors: ArrayLike | None, results: list[Any], options: Options) -> Floats | None:
    """The caller's vectors, or else the hits' own unless a built-in encoder is asked for."""
    if vectors is None:
        overruled = "encoder" in options.model_fields_set and options.encoder in BUILT_IN_ENCODERS
        carried = all(isinstance(each, Hit) and each.vector is not None for each in results)
        if overruled or not carried:
            return None
        vectors = [hit.vector for hit in results]
    if not results:
        return None
    array = _numbers(vectors, "vectors", 2)
    if len(array) != len(results):
        message = f"vectors has {len(array)} rows, but there are {len(results)} results."
        raise OptionError(message, "vectors")
    return array


def embedding(
    texts: Sequence[Excerpt],
    query: str,
    vectors: Floats | None,
    query_vector: ArrayLike | None,
    options: Options,
) -> Embedding | None:
    """The vectors that were given, with whatever is missing made by the encoder, if a model."""
    if not texts:
        return None
    if options.encoder not in BUILT_IN_ENCODERS:
        if vectors is None:
            vectors = embed([as_one_text(title, text) for title, text in texts], options.encoder)
        if query_vector is None and query.strip() and not options.plain:
            query_vector = embed([query], options.encoder)[0]
    if vectors is None:
        if query_vector is not None:
            raise OptionError("query_vector needs vectors from the same model.", "query_vector")
        return None
    asked = None if query_vector is None else _numbers(query_vector, "query_vector", 1)
    if asked is not None and len(asked) != vectors.shape[1]:
        message = f"query_vector has length {len(asked)}, but the vectors have {vectors.shape[1]}."
        raise OptionError(message, "query_vector")
    if options.plain:
        return Embedding(vectors, None)
    return Embedding(_scaled(vectors), None if asked is None else _scaled(asked))


def _scaled(vectors: Floats) -> Floats:
    """Only directions count, so any magnitude can be brought within single precision."""
    largest = np.abs(vectors).max(-1, keepdims=True, initial=0)
    scaled: Floats = (vectors / np.where(largest > 0, largest, 1)).astype(np.float32)
    return scaled


def _numbers(values: Any, name: str, dimensions: int) -> Floats:
    shape = "one row of numbers for each result" if dimensions == 2 else "one row of numbers"
    try:
        array = np.asarray(values.toarray() if hasattr(values, "toarray") else list(values), float)
    except (TypeError, ValueError) as error:
        raise OptionError(f"{name} must be {shape}, all of one length.", name) from error
    if array.ndim != dimensions:
        raise OptionError(f"{name} must be {shape}, but its shape is {array.shape}.", name)
    if not np.isfinite(array).all():
        where = f" in row {np.argwhere(~np.isfinite(array))[0, 0]}" * (dimensions == 2)
        raise OptionError(f"{name} holds NaN or infinity{where}.", name)
    return array
