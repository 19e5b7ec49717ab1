"""Tells the errors that come from this computer's state from those that are bugs of ours."""

import errno
from typing import Literal

MachineFault = Literal["disk_full", "not_allowed", "overloaded"]

_FAULTS: dict[int | None, MachineFault] = {
    errno.ENOSPC: "disk_full",
    errno.EDQUOT: "disk_full",
    errno.EFBIG: "disk_full",
    errno.EACCES: "not_allowed",
    errno.EROFS: "not_allowed",
    errno.EMFILE: "overloaded",
    errno.ENFILE: "overloaded",
    errno.ENOMEM: "overloaded",
}


def machine_fault(error: BaseException | None) -> MachineFault | None:
    return _FAULTS.get(error.errno) if isinstance(error, OSError) else None
