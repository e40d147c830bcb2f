"""What `deploy/` asks of the program is what the program takes."""

import re
from pathlib import Path

import yaml

from bot.cli import parser
from bot.jobs.queues import DRAIN_SECONDS
from bot.settings import Settings

DEPLOY = Path(__file__).parents[1] / "deploy"
TEXT = "\n".join(path.read_text() for path in DEPLOY.rglob("*.*") if path.name != ".env")


def test_every_setting_exists():
    named = re.findall(r"QUANDARY_(\w+)", TEXT + (DEPLOY / "Dockerfile").read_text())
    assert {name.lower() for name in named} <= set(Settings.model_fields)


def test_every_container_runs_a_command_that_exists():
    commands = []
    for name in ("receivers", "workers", "index"):
        pod = yaml.safe_load((DEPLOY / f"kubernetes/{name}.yaml").read_text())["spec"]["template"][
            "spec"
        ]
        commands += [box["args"] for box in pod["containers"] + pod.get("initContainers", [])]
    runs = {parser().parse_args(command).run for command in commands}
    assert runs == {"serving.serve", "upkeep.fetch", "indexing.build"}


def test_every_supervisor_waits_for_running_jobs():
    waits = re.findall(r"(?:GracePeriodSeconds: |grace_period: |TimeoutStopSec=)(\d+)", TEXT)
    assert len(waits) == 4
    assert min(map(int, waits)) > DRAIN_SECONDS
