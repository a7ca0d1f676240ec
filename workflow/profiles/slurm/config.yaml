# Your account and partitions go in site.yaml: see docs/cluster.md.
executor: slurm
jobs: 100
# Each retry asks for twice the memory and four times the time.
retries: 2
latency-wait: 60
# A figure or a page takes less time than waiting in a queue for it, so they travel in batches.
groups:
  draw: drawing
  dataset_page: pages
group-components:
  drawing: 6
  pages: 4
