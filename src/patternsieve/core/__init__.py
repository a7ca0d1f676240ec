"""The methods and their data, free of Snakemake and the command line."""
