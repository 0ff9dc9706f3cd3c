"""Scenes, the marks that they are made of, and their rendering as figures."""
