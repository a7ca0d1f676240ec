"""What the workflow's jobs do: prepare data, run methods within limits, score them."""
