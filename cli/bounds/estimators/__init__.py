"""Split plans: they hand out row indices and know no classifier."""
