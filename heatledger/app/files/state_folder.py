"""Where Heatledger keeps what belongs to this user and not to a campaign."""

import os
from pathlib import Path

from platformdirs import user_state_path


def state_folder() -> Path:
    return Path(os.environ.get("HEATLEDGER_STATE") or user_state_path("heatledger"))
