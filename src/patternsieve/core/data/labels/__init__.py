"""What is known of the rows: labels and covariates, from the data or from files beside it."""
