"""The public datasets of config/datasets.yaml: fetched, converted and verified."""
