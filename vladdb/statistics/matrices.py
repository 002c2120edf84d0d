"""Operations on a regression's design matrix, which is dense, or sparse where that would take too much memory."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Mask = NDArray[np.bool_]
Matrix = Any  # A NumPy array, or a scipy.sparse.csr_array.

MOST_DENSE_CELLS = 2_000_000


def is_dense(design: Matrix) -> bool:
    return isinstance(design, np.ndarray)


def dense_if_small(design: Matrix) -> Matrix:
    return design.toarray() if design.shape[0] * design.shape[1] <= MOST_DENSE_CELLS else design


def crossed(design: Matrix, weights: Floats) -> Floats:
    """X'WX, where X is the design and W is the diagonal matrix of the weights."""
    if is_dense(design):
        weighted = design * np.sqrt(weights)[:, None]
        return np.asarray(weighted.T @ weighted)
    # A dense product is far quicker for each multiplication, so it pays unless most cells are empty.
    if design.nnz > 0.04 * design.shape[0] * design.shape[1]:
        return np.asarray(sum(crossed(design[rows].toarray(), weights[rows]) for rows in _blocks(design)))
    parts = ((design[rows], weights[rows, None]) for rows in _blocks(design))
    return np.asarray(sum((part.T @ (part * weight).tocsr()).toarray() for part, weight in parts))


def quadratic_forms(design: Matrix, square: Floats) -> Floats:
    """x'Sx for each row x of the design, where S is `square`."""
    parts = [design] if is_dense(design) else (design[rows] for rows in _blocks(design))
    return np.concatenate([(part * (part @ square)).sum(axis=1) for part in parts])


def columns_of(design: Matrix) -> Iterator[Floats]:
    if is_dense(design):
        yield from design.T
        return
    by_column = design.tocsc()
    for column in range(design.shape[1]):
        yield by_column[:, [column]].toarray()[:, 0]


def standardised(design: Matrix, weights: Floats) -> tuple[Matrix, Floats, Floats]:
    """The design with an intercept column added and its other columns centred and scaled, then the centres and scales.

    This keeps the equations well conditioned whatever a number's unit. A sparse design centres only its full columns.
    """
    shares = weights / weights.sum()
    mean = shares @ design
    if is_dense(design):
        scale = np.sqrt(shares @ (design - mean) ** 2)
        return np.column_stack([np.ones(len(design)), (design - mean) / scale]), mean, scale
    from scipy.sparse import csr_array, hstack

    scale = np.sqrt([shares @ (column - centre) ** 2 for column, centre in zip(columns_of(design), mean, strict=True)])
    centres = np.where(np.bincount(design.indices, minlength=len(mean)) == len(shares), mean, 0)
    values = design.data - centres[design.indices]
    values /= scale[design.indices]
    scaled = csr_array((values, design.indices, design.indptr), design.shape)
    return hstack([csr_array(np.ones((len(shares), 1))), scaled], "csr"), centres, scale


def _blocks(design: Matrix) -> Iterator[slice]:
    size = MOST_DENSE_CELLS // design.shape[1]
    return (slice(start, start + size) for start in range(0, design.shape[0], size))
