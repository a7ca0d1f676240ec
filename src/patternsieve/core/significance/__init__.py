"""Significant itemsets and subgraphs (Llinares-López et al., KDD 2015)."""
