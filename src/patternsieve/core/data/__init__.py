"""Datasets: their containers, readers, downloads and generators."""
