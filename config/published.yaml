# What the two papers claim, and how a run is judged against it. Values are those that the texts
# print; the texts give none of the plotted points.
#
# table, where, measure: the mean of this column over the matching rows of results/tables/TABLE.tsv
# instead:      rows to show, as "not comparable", when none match `where`
# between:      reproduced if the mean lies in this range, which is our tolerance
# above, below: reproduced if, at each value of `at`, it is above or below each of these methods
# incomparable: why no verdict is possible
# A claim with none of the last three has no published value to be judged by.

BinaPs:
  method: binaps-paper
  default: binaps
  claims:
    - {section: "4.1, Fig. 2a", claim: "Recovers planted patterns accurately (F1)",
       table: f1_by_patterns, measure: f1}
    - {section: "4.1, Fig. 2a", claim: "Recovers them better than Slim and Desc (F1)",
       table: f1_by_patterns, measure: f1, above: [slim, desc], at: [rows, patterns]}
    - {section: "4.1, Fig. 2a", claim: "Asso also recovers them accurately (F1)",
       table: f1_by_patterns, measure: f1, method: asso, default: null}
    - {section: "4.1, Fig. 2a", claim: "Stays accurate at 5,000 planted patterns (F1)",
       table: f1_by_patterns, measure: f1, where: {rows: 100000, patterns: 5000}}
    - {section: "4.1, Fig. 2b", claim: "Time for 100,000 rows and nearly 20,000 items (s)",
       published: just over an hour, table: runtime_by_patterns, measure: seconds,
       where: {rows: 100000, patterns: 5000},
       incomparable: &hardware the paper's time is from an A100 and another program}
    - {section: "4.1, Fig. 2b", claim: "Outruns Asso, Slim and Desc (s at 100,000 rows, 100 patterns)",
       table: runtime_by_patterns, measure: seconds, where: {rows: 100000, patterns: 100},
       incomparable: the paper sets a GPU against other programs on CPUs}
    - {section: "4.1, Fig. 3", claim: "Recovers three patterns in four from 1,000 rows (F1)",
       published: 0.75, table: f1_by_rows, measure: f1, where: {rows: 1000, patterns: 100},
       between: [0.7, 1]}
    - {section: "4.1, Fig. 3", claim: "Recovers nearly all from a few thousand rows (F1 at 3,000)",
       table: f1_by_rows, measure: f1, where: {rows: 3000, patterns: 100}}
    - {section: "4.1, Fig. 4a", claim: "Is robust to 5% noise (F1)",
       table: f1_by_noise, measure: f1, where: {noise: 0.05}}
    - {section: "4.1, Fig. 4a", claim: "Withstands 5% noise better than Slim and Desc (F1)",
       table: f1_by_noise, measure: f1, where: {noise: 0.05}, above: [slim, desc], at: [rows, patterns]}

    # A count is reproduced if it is within a quarter of the published one.
    - {<<: &dna {section: Table 1, table: real_sets, where: {dataset: dna-binaps}, instead: {dataset: dna}},
       claim: Patterns in DNA, published: 131, measure: n_patterns, between: [98, 164]}
    - {<<: *dna, claim: Time on DNA (s), published: 26, measure: seconds, incomparable: *hardware}
    - {<<: &accidents {section: Table 1, table: real_sets, where: {dataset: accidents},
                       instead: {dataset: accidents-sample}},
       claim: Patterns in Accidents, published: 78, measure: n_patterns, between: [58, 98]}
    - {<<: *accidents, claim: Time on Accidents (s), published: 6 min, measure: seconds,
       incomparable: *hardware}
    - {<<: &instacart {section: Table 1, table: real_sets, where: {dataset: instacart}},
       claim: Patterns in Instacart, published: 328, measure: n_patterns,
       incomparable: the paper's merge of products into types is unpublished}
    - {<<: *instacart, claim: Time on Instacart (s), published: 44 min, measure: seconds,
       incomparable: *hardware}
    - {<<: &kosarak {section: Table 1, table: real_sets, where: {dataset: kosarak}},
       claim: Patterns in Kosarak, published: 302, measure: n_patterns, between: [226, 378]}
    - {<<: *kosarak, claim: Time on Kosarak (s), published: 5 h, measure: seconds,
       incomparable: *hardware}
    - {<<: &genomes {section: Table 1, table: real_sets, where: {dataset: genomes}},
       claim: Patterns in Genomes, published: 42, measure: n_patterns,
       incomparable: the paper does not name its gene annotation}
    - {<<: *genomes, claim: Time on Genomes (s), published: 9 min, measure: seconds,
       incomparable: *hardware}

    - {section: "4.3", claim: "DNA's patterns are blocks of consecutive items (share unbroken)",
       table: case_blocks, measure: is_block, where: {dataset: [dna-binaps, dna]}}
    - {section: "4.3", claim: "Instacart's patterns include large, noisy blocks (mean size)",
       table: case_baskets, measure: size, where: {dataset: instacart}}
    - {section: "4.3", claim: "Most of Genomes' patterns hold nearby variants (share within 1 Mb)",
       published: most, table: case_genomes, measure: is_close, where: {dataset: genomes},
       between: [0.5, 1]}
    - {<<: &overlap {section: A.2, table: chance_overlap, where: {overlap: 8}, default: null},
       claim: "Least significant overlap of two patterns in 1,000 rows", published: 8,
       measure: least_overlap, between: [8, 8]}
    - {<<: *overlap, claim: Chance that a pattern shares 8 rows with another, published: 0.233,
       measure: bound, between: [0.2325, 0.2335]}

Westfall-Young light:
  method: westfall-young
  claims:
    - {<<: &cost {below: [fastwy], at: [dataset]}, section: Runtime in Itemset Mining,
       claim: "Is faster than FastWY on itemsets (s)", table: itemsets_runtime, measure: seconds}
    - {<<: *cost, section: Peak Memory Usage in Itemset Mining,
       claim: "Needs less memory than FastWY on itemsets (MB)", table: itemsets_memory, measure: memory_mb}
    - {<<: *cost, section: Runtime in Subgraph Mining,
       claim: "Is faster than FastWY on subgraphs (s)", table: subgraphs_runtime, measure: seconds}
    - {<<: *cost, section: Peak Memory in Subgraph Mining,
       claim: "Needs less memory than FastWY on subgraphs (MB)", table: subgraphs_memory, measure: memory_mb}
    # At α = 0.05, one threshold from 10,000 permutations has a standard error of 4% of α.
    - {<<: &error {measure: share_of_alpha, where: {permutations: 10000}},
       section: FWER in Itemset Mining, table: itemsets_error_rate, published: at most 1,
       claim: "Holds the family-wise error on itemsets (share of α)", between: [0, 1.1]}
    - {<<: *error, section: FWER in Itemset Mining, table: itemsets_error_rate, above: [tarone], at: [dataset],
       claim: "Is less conservative than Tarone's on itemsets (share of α)"}
    - {<<: *error, section: FWER in Subgraph Mining, table: subgraphs_error_rate, published: at most 1,
       claim: "Holds the family-wise error on subgraphs (share of α)", between: [0, 1.1]}
    - {<<: *error, section: FWER in Subgraph Mining, table: subgraphs_error_rate, above: [tarone], at: [dataset],
       claim: "Is less conservative than Tarone's on subgraphs (share of α)"}
