"""Interactive pictures: a state, its controls, and the scene that they give."""
