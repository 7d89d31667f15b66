"""The fifth of each public file that is never trained or tuned on."""

import hashlib


def is_held_out(row_id: str) -> bool:
    """Decided by the row's id alone, so the split cannot drift as files or code change."""
    return int(hashlib.sha256(row_id.encode()).hexdigest(), 16) % 5 == 0
