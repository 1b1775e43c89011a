"""Checking a campaign: the digest chain, each command against its dice, the caches and a seal."""

from ledger.bulk import rare_gc
from ledger.entries.seal import digest_prefix
from ledger.kit.registry import Registry
from ledger.storage.store import Store
from ledger.verify.audit import Audit
from ledger.verify.verdict import Verdict

__all__ = ["Verdict", "verify"]


def verify(store: Store, registry: Registry, seal: str | None = None) -> Verdict:
    """Reads the store afresh, and trusts nothing that is in memory or in a cache."""
    sealed = None if seal is None else digest_prefix(seal)
    with rare_gc():
        audit = Audit(store, registry, sealed)
        audit.run()
        return audit.conclusion()
