# After a kill, the same command carries on.
rerun-incomplete: true
# One bad dataset should not cost the others their results.
keep-going: true
show-failed-logs: true
# The default, an integer program, takes longer to choose than most of our jobs take to run.
scheduler: greedy
