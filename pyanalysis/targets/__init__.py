"""Densities whose answers are known: each has a gradient, independent exact draws and its constant."""
