"""Why a statement is weaker than it might be, or absent. `render.reasons` has the words."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Literal

from bounds.estimators.traits import FoldFits
from bounds.store.records import Preference


class Why(Enum):
    """The reasons that need no particulars."""

    # No interval or test can be given.
    APPARENT = auto()
    SAMPLED_BY_CLASS = auto()
    NEEDS_PREVALENCE = auto()
    FEW_OF_A_CLASS = auto()
    LEVEL_UNTESTED = auto()
    LEVEL_PREVALENCE = auto()
    TOO_FEW_LEVELS = auto()
    # No theorem covers the case.
    TEST_IN_TIME = auto()
    IGNORES_TIME = auto()
    ROWS_IN_GROUPS = auto()
    ROWS_IN_TIME = auto()
    SHARES_CHOSEN = auto()
    STRATIFIED = auto()
    FOLDS_UNKNOWN = auto()
    OWN_SPLITS = auto()
    CUT_IGNORES_OWN_SPLITS = auto()
    LEARNED_WEIGHTS = auto()
    SCORES_POOLED = auto()
    COUNTS_GROUPS = auto()
    GROUPS_ASIDE = auto()
    POOR_DRAW = auto()
    # What a statement assumes, or where it stops.
    SIZE_UNKNOWN = auto()
    OPERATIONS_UNKNOWN = auto()
    NO_FAR_LARGER_GROUP = auto()
    OUTSIZED_GROUP = auto()
    OUTSIZED_IN_CLASS = auto()
    TYPICAL_GROUP = auto()
    LEVEL_NOT_MEASURED = auto()
    NOT_IN_SUBGROUPS = auto()
    UPPER_END_ALONE = auto()
    CROWDED = auto()
    UNSTEADY = auto()
    UNSTEADY_SEEN_ONCE = auto()
    # A risk bound does not apply.
    NO_CERTIFICATE = auto()
    ALTERED_CERTIFICATE = auto()
    # The numbers and the verdict seem at odds.
    BEYOND_CHANCE = auto()
    GAP_BEYOND_CHANCE = auto()
    SMALLER_THAN_MARGIN = auto()
    INTERVAL_OF_ONE_PAIR = auto()
    INTERVAL_BOLDER = auto()
    TEST_BOLDER = auto()
    NO_VARIANCE = auto()
    FRIEDMAN_OVERRULES = auto()
    # The recommendation.
    NO_RUNS = auto()
    APPARENT_ONLY = auto()
    NONE_BEATS_GUESSING = auto()
    ALL_OVER_LIMITS = auto()
    ALL_FAIL_CHECKS = auto()
    NOT_WHOLE = auto()
    BEATS_GUESSING = auto()
    ONLY_ONE_JUDGED = auto()
    BY_BALANCED_ERROR = auto()
    # Ranks over data sets.
    NOT_FINISHED = auto()
    MIXED_METRICS = auto()
    SAME_SOURCE = auto()
    # A check.
    TEXTBOOK_IS_NO_PROOF = auto()
    NO_LOWER_LIMIT = auto()
    NO_MARGIN = auto()
    FOLD_FITS_ARE_NO_PROOF = auto()


@dataclass(frozen=True)
class Untested:
    label: str


@dataclass(frozen=True)
class Undefined:
    metric: str


@dataclass(frozen=True)
class LacksScores:
    metric: str
    ranks: bool  # it has scores, but they are no probabilities


@dataclass(frozen=True)
class IgnoresGroups:
    asked: str
    used: str


@dataclass(frozen=True)
class Substituted:
    asked: str
    used: str
    estimators: tuple[str, ...]  # that `asked` needs; none if it is the metric that it cannot serve
    needs_halves: bool
    needs_groups: bool


@dataclass(frozen=True)
class MissedLevel:
    method: str
    is_test: bool
    levels: tuple[float, ...]
    worst: float  # the share of failures at 95%
    cell: str  # of the study, in which that was


@dataclass(frozen=True)
class Approximate:
    method: str


@dataclass(frozen=True)
class Unmeasured:
    method: str


@dataclass(frozen=True)
class OfFoldFits:
    """Nothing shows how the shipped fit stands among the fits on the splits."""

    which: FoldFits
    names: tuple[str, ...] = ()  # if that is true of some classifiers only


@dataclass(frozen=True)
class Codes:
    column: str


@dataclass(frozen=True)
class TinyClass:
    label: str
    units: int
    grouped: bool


@dataclass(frozen=True)
class SmallLevel:
    """Of a subgroup column."""

    units: int
    least: int
    grouped: bool
    label: str | None = None  # the class that has so few


@dataclass(frozen=True)
class OutsideStudy:
    what: Literal["level", "rows", "groups", "splits", "training_share", "stratified", "grouped"]
    least: float = 0


@dataclass(frozen=True)
class SetFor:
    """A threshold is judged at a higher level than its own."""

    confidence: float


@dataclass(frozen=True)
class Contradicted:
    """A test file, which the shipped fit never saw, speaks against its threshold's bound."""

    metric: str
    upper: float  # from the training rows
    observed: float


@dataclass(frozen=True)
class CanRequire:
    """A threshold could be set for the limit that was not met."""

    metric: str
    limit: float


@dataclass(frozen=True)
class NoTheorem:
    """For a kind of risk bound, by the obstacle that its certificate names."""

    obstacle: str


@dataclass(frozen=True)
class TwoOneSidedTests:
    confidence: float  # of the interval that they amount to


ByChecks = Literal["passed", "set_for", "not_failed"]


@dataclass(frozen=True)
class ChosenWithin:
    """How the recommended classifier stood out among those that were left to choose from."""

    left: int
    close: int  # of those, the ones within the tolerance of the leader
    leader: str | None  # of those left; None if that has the best estimate of all
    tolerance: float
    metric: str
    prefer: Preference | None
    filtered: bool
    limited: bool
    graded: bool
    checks: ByChecks | None  # where they narrowed the choice


@dataclass(frozen=True)
class Chosen:
    """The same under the first rule, which knew no tolerance."""

    useful: int  # shown to beat guessing
    pool: int  # of those, the ones within the limits that none of them beats
    prefer: Preference | None
    filtered: bool
    limited: bool
    graded: bool = False  # there are no classes to guess, so all count as useful


@dataclass(frozen=True)
class NoRunOf:
    estimator: str


@dataclass(frozen=True)
class SameDataAs:
    dataset: str


@dataclass(frozen=True)
class NotRanked:
    names: tuple[str, ...]
    why: "Reason"


@dataclass(frozen=True)
class NotJudged:
    """Classifiers that have no value of the metric, and so take no part in the choice."""

    names: tuple[str, ...]
    why: "Reason"


@dataclass(frozen=True)
class RunFailed:
    classifier: str
    estimator: str
    message: str
    in_baseline: bool = False


@dataclass(frozen=True)
class InBaseline:
    why: "Reason"


@dataclass(frozen=True)
class Unpaired:
    """Why a baseline's rows are not matched with one's own."""

    why: Literal["no_ids", "other_ids", "other_truth", "other_file", "other_rows", "other_design"]
    ids: int = 0  # that both have, or whose truth differs
    among: int = 0
    example: str = ""


@dataclass(frozen=True)
class IfChosenBefore:
    classifier: str
    candidates: int


@dataclass(frozen=True)
class OneClassCounts:
    label: str
    rows: int


@dataclass(frozen=True)
class Flattered:
    """Every error on the data set may look too low, whatever the basis."""

    by: Literal["leak", "repeats"]


Reason = (
    Why
    | Untested
    | Undefined
    | LacksScores
    | Substituted
    | IgnoresGroups
    | MissedLevel
    | Approximate
    | Unmeasured
    | OfFoldFits
    | Codes
    | TinyClass
    | SmallLevel
    | OutsideStudy
    | SetFor
    | Contradicted
    | CanRequire
    | NoTheorem
    | TwoOneSidedTests
    | Chosen
    | ChosenWithin
    | NoRunOf
    | SameDataAs
    | NotRanked
    | NotJudged
    | RunFailed
    | InBaseline
    | Unpaired
    | IfChosenBefore
    | OneClassCounts
    | Flattered
)
Notes = tuple[Reason, ...]


def distinct(*reasons: Reason | None) -> Notes:
    """Each once, in their order."""
    return tuple(dict.fromkeys(each for each in reasons if each is not None))
