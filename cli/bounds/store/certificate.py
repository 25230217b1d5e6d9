"""What a resubstitution run stores so that its risk bounds can be computed and verified."""

from msgspec import Struct


class Certificate(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """The ingredients of a classifier's risk bounds."""
