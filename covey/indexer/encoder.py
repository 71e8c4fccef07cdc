"""Which encoder an index was made with."""

from pathlib import Path

import numpy as np

from covey.documents import Hit
from covey.encoders.models import Encoder, as_one_text, embed
from covey.options import BUILT_IN_ENCODERS

SAME_VECTOR = 0.02  # the relative difference that other hardware or another batch can make


def encoder_name(encoder: str | Encoder) -> str:
    """What an index records: a name, a folder's full path, or "<Class>" for an object."""
    if not isinstance(encoder, str):
        return f"<{type(encoder).__name__}>"
    folder = is_model(encoder) and Path(encoder).is_dir()
    return str(Path(encoder).resolve()) if folder else encoder


def is_model(name: str) -> bool:
    """Whether its vectors are worth storing."""
    return name not in BUILT_IN_ENCODERS


def is_object(name: str) -> bool:
    """Whether it cannot be loaded by its name."""
    return name.startswith("<")


def made_vector(encoder: Encoder, hit: Hit) -> bool:
    """Whether an encoder gives a hit's stored vector. Its class cannot tell two models apart."""
    stored, fresh = np.asarray(hit.vector), embed([as_one_text(hit.title, hit.text)], encoder)[0]
    return stored.shape == fresh.shape and bool(
        np.linalg.norm(stored - fresh) <= SAME_VECTOR * np.linalg.norm(stored)
    )
