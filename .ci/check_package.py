"""Check that the lock file is current, and that a built wheel holds all that cardsim needs."""

import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[1]
UV = shutil.which("uv", path=os.pathsep.join(map(str, (PROJECT / ".bootstrap").iterdir()))) or "uv"
os.environ.setdefault("UV_SYSTEM_CERTS", "true")

LOCK = "pip compile pyproject.toml --universal --all-extras --group dev --python-version 3.11"
LOCK += " --no-header --no-annotate --quiet -o"

with tempfile.TemporaryDirectory() as scratch:
    renewed = Path(shutil.copy(PROJECT / "requirements.lock", scratch))
    subprocess.run([UV, *LOCK.split(), renewed], cwd=PROJECT, check=True)
    if renewed.read_bytes() != (PROJECT / "requirements.lock").read_bytes():
        sys.exit(f"requirements.lock is out of date; renew it with: uv {LOCK} requirements.lock")
    subprocess.run(
        [UV, "build", "--quiet", "--python", sys.executable, "-o", scratch], cwd=PROJECT, check=True
    )
    with zipfile.ZipFile(next(Path(scratch).glob("*.whl"))) as wheel:
        wheel.extractall(scratch)
    # Run from the unpacked wheel, whose package comes before the checkout's on the path.
    main_job = "cardsim.compare(['hearts', 'agram'], games=5, out='report')"
    program = f"import os, cardsim; assert os.path.samefile(cardsim.__path__[0], 'cardsim'); {main_job}"
    subprocess.run([sys.executable, "-c", program], cwd=scratch, check=True)
    table = [path.relative_to(PROJECT) for path in (PROJECT / "cardsim/table/static").iterdir()]
    for needed in "report/index.html", "cardsim/py.typed", "cardsim/cli/template.rcy", *table:
        if not Path(scratch, needed).is_file():
            sys.exit(f"the wheel lacks, or failed to make, {needed}")
print("The wheel runs a comparison.")
