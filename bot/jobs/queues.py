"""Runs durable jobs on DBOS queues, in the same database as the cases."""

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
MAX_TRIES = 300  # about a day of retries at LONGEST_WAIT seconds each
LONGEST_WAIT = 300
DRAIN_SECONDS = 120
RESTARTS = 3  # restarts of a job whose worker died, before it becomes a dead letter
EPOCH = 1_700_000_000  # subtracted from a job's due time, so that its priority fits in 31 bits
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
    """The job queues. Any process can enqueue, but only one that calls `launch` runs jobs."""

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
        """Wake this process's queues for the jobs, so that they do not wait for a poll.

        Frequent polling takes CPU from the models. Only jobs from another process wait for a poll.
        """
        with self._lock:
            for name in {_QUEUES[job.task] for job in jobs if self._running}:
                DBOS.wake_queue(name)

    def prepare(self, thinkers: int) -> None:
        """Create DBOS's tables and the queues.

        `thinkers` is how many language model jobs one worker may run at once.
        """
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
        """Start running jobs as the replica `name`, and schedule `sweep` for every ten minutes."""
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
        """Stop the queues, and give running jobs `DRAIN_SECONDS` to finish.

        A job that is cut off runs again at the next launch.
        """
        with self._lock:
            self._running = False
            patience = DRAIN_SECONDS if self._active else 0  # DBOS waits a second even if idle
        DBOS.destroy(destroy_registry=True, workflow_completion_timeout_sec=patience)
        self._stopped.set()

    def workers(self) -> set[str]:
        """Return the names of the replicas that have started jobs and not finished them."""
        held = self._client.list_workflows(status="PENDING", load_input=False, load_output=False)
        return {job.executor_id for job in held if job.executor_id}

    def take_over(self, silent: list[str]) -> int:
        """Requeue the unfinished jobs of the `silent` replicas, and return how many there were."""
        return len(DBOS.recover_workflows(silent))

    def clear_parked(self, give_up: Callable[[Job], None]) -> None:
        """Pass each dead-letter job to `give_up`, then delete it."""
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
            except OUTAGES:  # the job cannot be requeued without the database, so retry here
                log.warning("A job is waiting for the database.", extra=_about(job))
                if self._stopped.wait(1):
                    raise SystemExit from None  # this leaves the job for the next launch
        with self._lock:
            self._active -= 1
        metrics.JOBS.labels(job.task, outcome).observe(time.monotonic() - started)
        threading.Thread(target=self._start_next, args=(job,), daemon=True).start()

    def _outcome(self, run: Callable[[Job], None], job: Job) -> str:
        """Run the job, and return "done", "delayed" or "failed".

        Only a database outage is raised. DBOS stores a raised error, and errors can quote text.
        """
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
        """Wake the finished job's queue a few times, so that the next job starts promptly.

        The next job can start only after DBOS has recorded this one, and DBOS does not signal that.
        """
        for pause in (0.015, 0.05, 0.2):
            time.sleep(pause)
            self.start([finished])


def _about(job: Job) -> dict[str, str]:
    return {"task": job.task, "case": job.case}


def _sweep(sweep: Callable[[], None]) -> None:
    """Run `sweep`, then delete the records of successful jobs too old to be delivered again."""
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
