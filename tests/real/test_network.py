import json
import shutil
import subprocess
import sys

import pytest

pytestmark = pytest.mark.models
ISOLATED = ["unshare", "--map-root-user", "--net"]


@pytest.mark.parametrize(
    ("model", "expected"),
    [("local", ["Slack", "the test"]), ("hosted", ["Slack", "the model", "the test"])],
)
def test_with_its_downloads_in_place_the_bot_contacts_nothing_else(models, model, expected):
    if not (shutil.which("ip") and shutil.which("unshare")) or subprocess.call([*ISOLATED, "true"]):
        pytest.skip("This needs Linux's network namespaces, and iproute2")
    command = [*ISOLATED, sys.executable, "-m", "tests.real.contacts", model]
    assert json.loads(subprocess.check_output(command)) == expected
