"""The words of a request that name files."""

from os.path import expanduser

from ledger.kit.params import Param, params_of
from ledger.kit.requests import Request


def takes_a_path(param: Param) -> bool:
    return param.metavar in ("FILE", "PATH", "ARCHIVE")


def at_home(request: Request) -> Request:
    """Neither our shell nor those of Windows have expanded the `~` in a path."""
    paths = {
        param.field: expanduser(path)  # noqa: PTH111 (never raises)
        for param in params_of(type(request))
        if takes_a_path(param) and isinstance(path := getattr(request, param.field), str)
    }
    return request.model_copy(update=paths) if paths else request
