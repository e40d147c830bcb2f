"""Prometheus metrics. No label names a person or a case."""

from prometheus_client import Counter, Gauge, Histogram

ACKS = Histogram("quandary_ack_seconds", "From a request's arrival to its ack.")
JOBS = Histogram(
    "quandary_job_seconds",
    "Jobs, by task and by outcome: done, delayed or failed.",
    ["task", "outcome"],
    buckets=(0.05, 0.25, 1, 2.5, 5, 10, 20, 40, 80, 160),
)
WAITING = Gauge("quandary_waiting_jobs", "Jobs in line for the language model, on all replicas.")
HANDED_OVER = Counter("quandary_handed_over_jobs", "Jobs taken from a replica that went silent.")
PARKED = Counter("quandary_parked_jobs", "Jobs given up, because their worker kept dying.")
READY = Gauge("quandary_ready", "1 if this part of the replica works.", ["part"])
