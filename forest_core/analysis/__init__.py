"""Measurements of a trained model: its splits, samples, scores, variance and importance."""
