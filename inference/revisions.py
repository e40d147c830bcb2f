"""Pins the revision of each default model.

The adapters, prompts and thresholds were fitted to these revisions.
"""

REVISIONS = {
    "cross-encoder/nli-deberta-v3-base": "6c749ce3425cd33b46d187e45b92bbf96ee12ec7",
    "google/flan-t5-base": "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2",
    "ibm-granite/granite-3.3-2b-instruct": "707f574c62054322f6b5b04b6d075f0a8f05e0f0",
    "sentence-transformers/all-mpnet-base-v2": "e8c3b32edf5434bc2275fc9bab85f82640a19130",
}


def revision_of(model: str) -> str:
    """Return the pinned revision of a default model, and the latest of any other."""
    return REVISIONS.get(model, "main")
