import os

import pytest

# Before any framework is imported, so that no test reports to another host.
os.environ["HAYSTACK_TELEMETRY_ENABLED"] = "false"
for prefix in ("LANGSMITH", "LANGCHAIN"):
    os.environ[f"{prefix}_TRACING"] = os.environ[f"{prefix}_TRACING_V2"] = "false"


@pytest.fixture
def texts():
    """Six results about the car, then four about the cat."""
    cars = ["price", "review", "sale", "parts", "lease", "repair"]
    cats = ["night", "river", "swamp", "forest"]
    return [
        *(f"Jaguar luxury car dealer: sedan engine {word}" for word in cars),
        *(f"The jaguar, a wild cat, hunts jungle prey in the {word}" for word in cats),
    ]


@pytest.fixture
def vectors():
    """Embeddings that part ten results into odd and even, whatever they say."""
    return [[number % 2, 1.0 - number % 2, 0.01 * number] for number in range(10)]


@pytest.fixture
def alike():
    """Ten texts that give no hint of odd and even."""
    return [f"jaguar item {number}" for number in range(10, 20)]
