"""The mathematics of the course as plain NumPy functions, in the lessons' notation.

X holds one example a row, with a leading 1, and θ = (b, w). Nothing here checks its input or
warns: the estimators in `coursekit.models` do that.
"""
