"""scikit-fda's conversion of sampled curves to a basis."""

from typing import Any

import numpy as np
from curves import load
from skfda import FDataGrid, FDataIrregular
from skfda.representation.basis import BSplineBasis, FourierBasis
from timing import answer, fastest, request

asked = request()
values, stamps = load(asked["curves"])
cases, _, points = values.shape
if stamps is None:
    data = FDataGrid(values[:, 0], np.linspace(0, 1, points))
else:
    data = FDataIrregular(points * np.arange(cases), stamps.ravel(), values.ravel())
kind = FourierBasis if asked["space"] == "fourier" else BSplineBasis
basis = kind(domain_range=(0, 1), n_basis=asked["dimension"])


def project() -> Any:
    return data.to_basis(basis).coefficients


coefficients = project()
answer(seconds=fastest(project), norm=np.sqrt(np.sum(coefficients @ basis.gram_matrix() * coefficients)))
