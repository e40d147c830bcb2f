"""Durable jobs, on DBOS queues in the same database as the cases."""

import logging
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from uuid import uuid4

import sqlalchemy as sa
from dbos import DBOS, DBOSClient, EnqueueOptions
from filelock import FileLock
from pydantic import TypeAdapter

from bot.conversation.effects import THINKING, Task
from bot.jobs.job import Job, TryLaterError
from bot.runtime import metrics
from bot.services.retention import REDELIVERY
from bot.store.database import OUTAGES, Database

log = logging.getLogger(__name__)

APPLICATION = "quandary"
# DBOS runs only the jobs of its own version, which by default is a hash of the code.
VERSION = "1"
MAX_TRIES = 300  # about a day, at the longest wait
LONGEST_WAIT = 300
DRAIN_SECONDS = 120
RESTARTS = 3  # of a job whose worker died, before it is parked
EPOCH = 1_700_000_000  # a priority has 31 bits
_JSON = TypeAdapter(Job)
# Triage and sending have queues of their own, so that help never waits behind an answer.
_QUEUES = {
    Task.ADMIT: "admit",
    Task.TRIAGE: "triage",
    **dict.fromkeys(THINKING, "think"),
    Task.SETTLE: "chores",
    Task.LOCATE: "chores",
    Task.SCRUB: "scrub",
    Task.SHOW: "send",
    Task.TELL: "send",
    Task.HOME: "send",
}


class Queues:
    """Any process can enqueue. Only one that has called `launch` runs jobs."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._url = database.engine.url.render_as_string(hide_password=False)
        self._file = database.engine.url.database
        self._client = DBOSClient(
            system_database_engine=database.engine, application_name=APPLICATION, lazy=True
        )
        self._running = False
        self._lock = threading.Lock()
        self._stopped = threading.Event()
        self._active = 0

    def enqueue(self, db: sa.Connection, jobs: Sequence[Job], delay: float = 0) -> None:
        for job in jobs:
            options = EnqueueOptions(
                workflow_name="job",
                queue_name=_QUEUES[job.task],
                workflow_id=job.key or uuid4().hex,
                app_version=VERSION,
            )
            if job.task in THINKING:
                options["priority"] = max(1, int(job.due) - EPOCH)
            else:  # one person's jobs run in order, and cannot crowd out anyone else's
                options["queue_partition_key"] = job.user
            if delay:
                options["delay_seconds"] = delay
            self._client.enqueue_in_transaction(db, options, _JSON.dump_json(job).decode())

    def start(self, jobs: Sequence[Job]) -> None:
        """Only another process's jobs wait for a poll, since polling takes CPU from the models."""
        with self._lock:
            for name in {_QUEUES[job.task] for job in jobs if self._running}:
                DBOS.wake_queue(name)

    def prepare(self, thinkers: int) -> None:
        """Creates DBOS's tables and the queues."""
        with nullcontext() if self._database.shared else FileLock(f"{self._file}.lock", mode=0o600):
            DBOS.migrate(self._url)
        workers = {"think": thinkers, "send": 16, "admit": 1}
        for name in set(_QUEUES.values()):
            self._client.register_queue(
                name,
                partition_concurrency=None if name == "think" else 1,
                worker_concurrency=workers.get(name, 4),
                polling_interval_sec=0.25 if self._database.shared else 1,
            )

    def launch(self, name: str, run: Callable[[Job], None], sweep: Callable[[], None]) -> None:
        DBOS(
            config={
                "name": APPLICATION,
                "application_version": VERSION,
                "executor_id": name,
                "system_database_url": self._url,
                "system_database_engine": self._database.engine,
                "use_listen_notify": False,
                "notification_listener_polling_interval_sec": 0.1,  # `stop` waits for it
                "log_level": "WARNING",
            }
        )

        @DBOS.workflow(name="job", max_recovery_attempts=RESTARTS)
        def job(encoded: str) -> None:
            DBOS.run_step({"name": "run"}, self._attempt, run, _JSON.validate_json(encoded))

        @DBOS.workflow(name="sweep")
        def sweeping(_when: datetime, _context: object) -> None:
            DBOS.run_step({"name": "sweep"}, _sweep, sweep)

        DBOS.launch()
        DBOS.apply_schedules(
            [{"schedule_name": "sweep", "workflow_fn": sweeping, "schedule": "*/10 * * * *"}]
        )
        self._running = True

    def stop(self) -> None:
        """Lets running jobs finish. Any that are cut off run again at the next launch."""
        with self._lock:
            self._running = False
            patience = DRAIN_SECONDS if self._active else 0  # DBOS waits a second even if idle
        DBOS.destroy(destroy_registry=True, workflow_completion_timeout_sec=patience)
        self._stopped.set()

    def workers(self) -> set[str]:
        """The names of the replicas that hold jobs."""
        held = self._client.list_workflows(status="PENDING", load_input=False, load_output=False)
        return {job.executor_id for job in held if job.executor_id}

    def take_over(self, silent: list[str]) -> int:
        """Puts those replicas' jobs back in their queues."""
        return len(DBOS.recover_workflows(silent))

    def clear_parked(self, give_up: Callable[[Job], None]) -> None:
        for parked in self._client.list_workflows(status="MAX_RECOVERY_ATTEMPTS_EXCEEDED"):
            if parked.name == "job" and parked.input:
                job = _JSON.validate_json(parked.input["args"][0])
                log.error("A job kept killing its worker, so it is parked.", extra=_about(job))
                give_up(job)
                metrics.PARKED.inc()
            self._client.delete_workflow(parked.workflow_id)

    def _attempt(self, run: Callable[[Job], None], job: Job) -> None:
        started = time.monotonic()
        with self._lock:
            self._active += 1
        while True:
            try:
                outcome = self._outcome(run, job)
                break
            except OUTAGES:  # there is nowhere to queue it, so it waits here
                log.warning("A job is waiting for the database.", extra=_about(job))
                if self._stopped.wait(1):
                    raise SystemExit from None  # which leaves it for the next launch
        with self._lock:
            self._active -= 1
        metrics.JOBS.labels(job.task, outcome).observe(time.monotonic() - started)
        threading.Thread(target=self._start_next, args=(job,), daemon=True).start()

    def _outcome(self, run: Callable[[Job], None], job: Job) -> str:
        """No other error is raised, since DBOS would store it, and an error can quote text."""
        try:
            run(job)
        except OUTAGES:
            raise
        except TryLaterError as error:
            log.warning("A job must wait: %s", error, extra=_about(job))
            if job.tries < MAX_TRIES:
                delay = error.seconds or min(2**job.tries, LONGEST_WAIT)
                with self._database.writing(job.user) as db:
                    self.enqueue(db, [replace(job, key="", tries=job.tries + 1)], delay)
            return "delayed"
        except Exception:
            log.exception("A job failed.", extra=_about(job))
            return "failed"
        return "done"

    def _start_next(self, finished: Job) -> None:
        """The next job can start only when DBOS has recorded this one, and it does not say when."""
        for pause in (0.015, 0.05, 0.2):
            time.sleep(pause)
            self.start([finished])


def _about(job: Job) -> dict[str, str]:
    return {"task": job.task, "case": job.case}


def _sweep(sweep: Callable[[], None]) -> None:
    try:
        sweep()
    except Exception:
        log.exception("The sweep failed.")
    old = DBOS.list_workflows(
        status="SUCCESS",
        end_time=(datetime.now(UTC) - timedelta(seconds=REDELIVERY)).isoformat(),
        load_input=False,
        load_output=False,
        limit=10_000,
    )
    DBOS.delete_workflows([workflow.workflow_id for workflow in old])
