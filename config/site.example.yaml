# Copy this to site.yaml in the folder where you run, and fill in your cluster's names.
slurm:
  account: my_account # leave out to use your default account
  cpu_partition: cpu
  gpu_partition: gpu # leave out to run everything on CPUs
  max_minutes: 4320 # the longest job that the partitions take
