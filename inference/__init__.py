"""Downloads, quantises, caches and runs the neural models."""

import os

# Each library reads these once, on import, and every other package imports this one first.
os.environ.update(
    ORT_DISABLE_TELEMETRY="1",
    HF_HUB_DISABLE_TELEMETRY="1",
    DISABLE_SAFETENSORS_CONVERSION="1",  # transformers would ask the hub to open a pull request
)
os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")
