"""The repeated random splits of Nadeau and Bengio (2003)."""

import numpy as np
from pydantic import Field

from bounds.errors import ConfigError
from bounds.estimators.estimator import Estimator
from bounds.estimators.split import Sample, Split
from bounds.estimators.units import Units, require_room
from bounds.stats.seeds import generator


class Subsampling(Estimator):
    """Many random holdouts, done again inside random halves, for conservative Z."""

    name = "subsampling"

    repeats: int = Field(default=15, ge=2, le=1000, description="The number of random splits.")
    test_fraction: float = Field(
        default=0.1, gt=0, lt=0.5, description="The share of rows that each tests."
    )
    halvings: int = Field(
        default=10,
        ge=0,
        le=100,
        description="How often to do it all again inside two random halves.",
    )

    def splits(self, sample: Sample, seed: int) -> list[Split]:
        units = Units.of(sample)
        units.require(4, self.name)
        tested, half = units.share(self.test_fraction), len(units) // 2
        if self.halvings and tested >= half:
            raise ConfigError(
                f"Testing {tested} of the {half} {units.noun} in a half leaves none to fit on. "
                "Lower test_fraction.",
                key="test_fraction",
            )
        lists = self.repeats * (self.test_fraction + self.halvings)
        require_room(lists * len(sample), self.name, "repeats or halvings")
        rng = generator(seed, self.name)
        splits = [
            Split(test=units.rows(units.shuffled(rng)[:tested]), repeat=repeat)
            for repeat in range(self.repeats)
        ]
        for halving in range(self.halvings):
            halves = units.shuffled(rng)[: 2 * half].reshape(2, half)
            for side, members in enumerate(halves):
                splits += [
                    Split(
                        test=units.rows(order[:tested]),
                        train=units.rows(order[tested:]),
                        repeat=2 * halving + side,
                        role="half",
                    )
                    for order in rng.permuted(np.tile(members, (self.repeats, 1)), axis=1)
                ]
        return splits
