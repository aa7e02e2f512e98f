from pathlib import Path

import pytest

PUBLIC = Path(__file__).resolve().parents[2] / "shared" / "public"


@pytest.fixture(scope="session")
def public():
    """The folder of other people's game files, which is not part of the project."""
    if not PUBLIC.is_dir():
        pytest.skip("the public game files (../shared/public) are not beside the checkout")
    return PUBLIC
