"""The synthetic state's hospitals and wards."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]

_WORDS = ("Example", "Fictional", "Imaginary", "Invented", "Notional", "Placeholder", "Pretend", "Sample", "Specimen")
_PLACES = ("Bay", "Creek", "Hills", "Plains", "Valley")
# Largest first. 9 and 5 share no factor, so all 45 pairs come up.
NAMES = {f"H{rank + 1:02}": f"{_WORDS[rank % 9]} {_PLACES[rank % 5]} Hospital" for rank in range(45)}

# Variances of the log odds of death within 30 days, from Ghith et al. 2016: models 3 and 4.
HOSPITAL_VARIANCE = 0.013
WARD_VARIANCE = 0.170
_WARD_VARIANCE_AT_EQUAL_VOLUME = 0.117


@dataclass(frozen=True)
class Hospitals:
    """Arrays by hospital, largest first, and then by ward, with each hospital's wards together."""

    codes: list[str]
    types: list[str]
    share: Floats
    age_shift: Floats
    ward_hospital: Ints
    ward_number: Ints
    ward_share: Floats
    ward_effect: Floats

    def ward_at(self, hospital: Ints, rng: np.random.Generator) -> Ints:
        """A ward of each given hospital, by its share of that hospital's patients."""
        # Each hospital's shares sum to 1, so its wards divide up [hospital, hospital + 1).
        edges = np.cumsum(self.ward_share)[:-1]
        return np.searchsorted(edges, hospital + rng.random(len(hospital)), side="right")


def draw_hospitals(count: int, rng: np.random.Generator) -> Hospitals:
    rank = np.arange(count)
    # With 45 hospitals, the largest has 9% of the patients and the smallest 0.2%.
    size = 0.915**rank
    wards = np.rint(1 + 8 * size**0.7).astype(np.int64)
    ward_hospital = np.repeat(rank, wards)
    ward_number = np.concatenate([np.arange(n) + 1 for n in wards])
    ward_share = 0.8**ward_number
    ward_share /= np.bincount(ward_hospital, ward_share)[ward_hospital]
    # As in the paper, smaller wards have higher mortality, which accounts for part of the wards' variance.
    smallness = _scaled(-np.log(size[ward_hospital] * ward_share), WARD_VARIANCE - _WARD_VARIANCE_AT_EQUAL_VOLUME)
    own_effect = _scaled(rng.normal(size=len(ward_hospital)), _WARD_VARIANCE_AT_EQUAL_VOLUME)
    hospital_effect = _scaled(rng.normal(size=count), HOSPITAL_VARIANCE)
    return Hospitals(
        codes=list(NAMES)[:count],
        types=["regional" if r < count * 0.13 else "provincial" if r < count * 0.45 else "municipal" for r in rank],
        share=size / size.sum(),
        age_shift=rng.normal(0, 2, count),
        ward_hospital=ward_hospital,
        ward_number=ward_number,
        ward_share=ward_share,
        ward_effect=hospital_effect[ward_hospital] + smallness + own_effect,
    )


def _scaled(values: Floats, variance: float) -> Floats:
    scaled: Floats = (values - values.mean()) * np.sqrt(variance / values.var())
    return scaled
