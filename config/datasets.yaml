# The public datasets: `catalog` describes each set, and `files` says where its files come from.
# workflow/schemas/datasets.schema.yaml explains every key; docs/datasets.md has the overview.
# The addresses were read in public code and threads, and have not been tried.

files:
  fimi/chess.dat.gz:
    addresses: &fimi_or_copy
      - &antwerp https://fimi.uantwerpen.be/data/$stem.dat
      - &rpi https://www.cs.rpi.edu/~zaki/Workshops/FIMI/data/$name
      - https://raw.githubusercontent.com/kayikunmi/AAFI/cb3a52f58d5723235dc27ddfd87fd5927281ec97/datasets/$name
    sha256: a12ea887df58a396709430af5bf0a9a32d1f6eba8e7c13dd41f28b98572c5db2
  fimi/connect.dat.gz:
    addresses: *fimi_or_copy
    sha256: 4af29e7a6e3dc9da6698ddd6440d619a76450623ee2166c011e317c58291fd8a
  fimi/mushroom.dat.gz:
    addresses: *fimi_or_copy
    sha256: 6cf94bc482712c3936f0b40c921381ab2b776c3d9941880fecac4d83ca5cbeb5
  fimi/retail.dat.gz:
    addresses: *fimi_or_copy
    sha256: d967431ba522e32f0fbb243f2ee113ecd4cb374cb0234c1b0858dae1d499a055
  fimi/T10I4D100K.dat.gz:
    addresses:
      - *antwerp
      - *rpi
      - https://raw.githubusercontent.com/felipekunzler/frequent-itemset-mining-spark/ed4ade352120c3be3e4ba2512993bc893724e789/src/main/resources/datasets/T10I4D100K.txt
    sha256: 464d7b87aa7fdc0dc432ddad0493515569b2968b0f229ce39399c454a8c62e0c
  fimi/accidents.dat.gz:
    addresses: &fimi
      - *antwerp
      - *rpi
    sha256: 8c2275550966e3cb4b6066f2bb168489a9566c500af559fa3925f1b11d97f0cd
  fimi/kosarak.dat.gz:
    addresses: *fimi
    sha256: b7855ba155567d52390aa2a9eb09bb91ca27b5c737d358010501038f42d13dcf
  fimi/pumsb.dat.gz:
    addresses: *fimi
    sha256: 46cbcb3b491d7948aaadc5a6a858c13d14fe3bc031a03cd1b5685a19843ec180
  fimi/pumsb_star.dat.gz:
    addresses: *fimi
    sha256: 95871a1109496a716742dfc81be91d3f9a3af3f9c4ffb4ac8ca43fbae7faf3c0
  fimi/T40I10D100K.dat.gz:  # no checksum is known
    addresses: *fimi
  fimi/BMS-WebView-1.dat.gz:
    addresses:
      - https://raw.githubusercontent.com/acdmammoths/alice/f1c9ff3aeb3a85ececb089173939c19416b0c82f/code/datasets/BMS1.txt
      - https://www.philippe-fournier-viger.com/spmf/publicdatasets/BMS1_itemset_mining.txt
    sha256: 0c3b7eb77e76f94b69121d9967d896ac6ab09c369683f445bfb16869be66bfd3
  fimi/BMS-WebView-2.dat.gz:
    addresses:
      - https://raw.githubusercontent.com/acdmammoths/alice/f1c9ff3aeb3a85ececb089173939c19416b0c82f/code/datasets/BMS2.txt
      - https://www.philippe-fournier-viger.com/spmf/publicdatasets/BMS2_itemset_mining.txt
    sha256: 2db615608ca4d580ab01c5c435dba384d56154bcf39c8b73bfc97a454b5d9dbb
  fimi/BMS-POS.dat.gz:  # no checksum is known
    addresses: ["http://www.kdd.org/cupfiles/KDDCup2000.zip#assoc/BMS-POS.dat.gz"]
  fimi/accidents.sample.dat.gz:
    addresses: ["https://raw.githubusercontent.com/immuntasir/data_mining_lab/936f5de18fcc5bef4a1df198938d36de59da9f1b/Dataset/accidents.dat"]
    sha256: d38ab6ea12f04fd862a9c1a104f6bf1b83f54ae8c5e987e4531e307200494494
    convert: first 15224
  fimi/kosarak.sample.dat.gz:
    addresses: ["https://raw.githubusercontent.com/berkin768/Apriori-Method-Analysis/1a5a4a2e1ca61bdcbe11db0670c4fa6d1179b334/kosarak.dat"]
    sha256: 6307352eb059e11daae3e69e70d9abbee566ea07dd60dee65e8219d6c55da523
    convert: first 36682
  fimi/pumsb.sample.dat.gz:
    addresses: ["https://raw.githubusercontent.com/oggishi/PHM_Periodic_High_Utility_itemsets/9b6c7ede2d4c545e723beef268252b95e0dcc3e0/pumsb.txt"]
    sha256: 8636e3db7ce4dd8494afd8e068203431e02dd6b21f85e5e2224db28c7f0570de
    convert: utility-items

  dna/dna_amplification.dat.gz:
    addresses: ["https://raw.githubusercontent.com/rvyjidacek/grecon2_experiments/cf18726542c82478a8383e4ce83e74d4750b49f3/datasets/DNA.fimi"]
    sha256: 546b13edebcd243fcaf34ed9c1438b162b2b4492b674fe934c713c8b2d82a3b5
  dna/dna_amplification.binaps.dat.gz:  # no checksum is known
    addresses: ["http://eda.mmci.uni-saarland.de/prj/binaps/binaps-replication-v20210601.zip#dna_amplification.dat"]

  labelled/a9a.dat.gz:
    addresses: &spumante_dat ["https://raw.githubusercontent.com/VandinLab/SPuManTE/0337b546c88e83d61abb6f11a0087cb173831781/datasets.zip#datasets/$stem/$stem.dat"]
    sha256: 367676c83fd44472695d573c1e011033a73d8db61f1a500c46a202752dc0e77f
  labelled/a9a.labels.gz:
    addresses: &spumante_labels ["https://raw.githubusercontent.com/VandinLab/SPuManTE/0337b546c88e83d61abb6f11a0087cb173831781/datasets.zip#datasets/$stem/$stem.labels"]
    sha256: fe37cf02de2d422da27ef22d3816c1ea24cb3c7db4b9b29412926662e1b03b0d
  labelled/breast-cancer.dat.gz:
    addresses: *spumante_dat
    sha256: e12dc4d3173a249de70cfac403954f33506c1d475ea3ad6db048da6fab0c282a
  labelled/breast-cancer.labels.gz:
    addresses: *spumante_labels
    sha256: 44eecb47a46251f96e0ff0636fd261a2d006d0ec99fe13dd40e2e3ff3d8b8c64
  labelled/cod-rna.dat.gz:
    addresses: *spumante_dat
    sha256: 0c98584c96769316af4d0821718c3352dec46f441625b8cec2ebdfded5c8b3b9
  labelled/cod-rna.labels.gz:
    addresses: *spumante_labels
    sha256: 9064d25c8416fc54fc80f8bfbbd72c88e110f15d62d059596faacad2e5ea178e
  labelled/covtype.dat.gz:
    addresses: *spumante_dat
    sha256: 6d56499a2dfecd409dd1a448d5bac0098efdf3d4e8535bf21c6f9bd3f296c148
  labelled/covtype.labels.gz:
    addresses: *spumante_labels
    sha256: a248bd7a2543e4e78534607f211b0dc6678c8496979547df7f3ba72e0d99ea1c
  labelled/ijcnn1.dat.gz:
    addresses: *spumante_dat
    sha256: b0fb3804201e7f9f19e7a23bf1cff874e96b1b041af4bae1edc5660c29ad99cf
  labelled/ijcnn1.labels.gz:
    addresses: *spumante_labels
    sha256: 94421a13754789e3b8a0aa463bd4cf37293af1f96d2fda41a69138816fefe2d6
  labelled/mushroom.dat.gz:
    addresses: *spumante_dat
    sha256: 1e5f4bc41fdbabf3bcfd813bb1fccd1b0e348b8014d979a19c120318be3381cd
  labelled/mushroom.labels.gz:
    addresses: *spumante_labels
    sha256: 1b7af75866f5a05d1ff852e3be057f8f11c66bd3c2d65a22788e01785865d0b2
  labelled/phishing.dat.gz:
    addresses: ["https://raw.githubusercontent.com/VandinLab/TopKWY/c140aeee53530494654a1ea33124cbdf17865fd3/datasets/phishing/phishing.dat"]
    sha256: bfe797504ad7f61aa0ddb70b75cf253435de0fc3828cc5321c61d6b897e84353
  labelled/phishing.labels.gz:
    addresses: ["https://raw.githubusercontent.com/VandinLab/TopKWY/c140aeee53530494654a1ea33124cbdf17865fd3/datasets/phishing/phishing.labels"]
    sha256: b669ea69dbd7fcaf3e5724a8360d52bbd4bc7f6a7ad965fc961fb76e0ed9d1eb
  labelled/breast-wisconsin.dat.gz:
    addresses: &cp4im ["https://raw.githubusercontent.com/aia-uclouvain/pydl8.5/a7f0fee72b4c17bbcb727050ba102db7dda10119/datasets/$stem.txt"]
    sha256: 27ec194adf1ea6911231ea6c76ad0ae52ac94a1711676e5d9589cd4ae2ea9362
    convert: dense-items
  labelled/breast-wisconsin.labels.gz:
    addresses: *cp4im
    sha256: be8d867690f205b13a7b70477f46735f39bcdd149d2cf19a83cb59b7a072cc5b
    convert: dense-class
  labelled/kr-vs-kp.dat.gz:
    addresses: *cp4im
    sha256: 9d395fd487cb15d9479befe720cde7db997ba4ee979e6a696b67fb90ee8b15b8
    convert: dense-items
  labelled/kr-vs-kp.labels.gz:
    addresses: *cp4im
    sha256: 0f8ff390b256350e1b559ee9e596a0dcc94b23dc8c9d4f55d280d3657f653fe9
    convert: dense-class
  labelled/tic-tac-toe.dat.gz:
    addresses: *cp4im
    sha256: e02886b422ff507d17487733c3a0a89fa390bcd662a654180965c78f6c56e439
    convert: dense-items
  labelled/tic-tac-toe.labels.gz:
    addresses: *cp4im
    sha256: 56d227fff563c9bdcd66da03dc8151cec157aaf1a1be0a3358ef14a2c9e49cc1
    convert: dense-class
  labelled/inetads.dat.gz:
    addresses: &inetads ["https://raw.githubusercontent.com/rvyjidacek/grecon2_experiments/cf18726542c82478a8383e4ce83e74d4750b49f3/datasets/Advertisement.fimi"]
    sha256: 4f2c1d461ed76ca1e24f9bd1c14d6d891910db42bdd64bf2f3d4a39d1724b26e
    convert: inetads-items
  labelled/inetads.labels.gz:
    addresses: *inetads
    sha256: 7abed6a9aaf18636612e91ef78f14e25ba4e920e5a5dc05314780be4b1105b53
    convert: inetads-class
  labelled/cardio_train.csv.gz:
    addresses: ["https://raw.githubusercontent.com/nilspwalter/diffnaps/7027544e7be2fc5242fc3b1c8ee7146606b650f3/data/cardio_train.csv"]
    sha256: 21a705d23381b0dfd6a6416da701b490744f1fc3b47e9ff3db3968c420ffa10c
  baskets/groceries.csv.gz:
    addresses: ["https://raw.githubusercontent.com/stedy/Machine-Learning-with-R-datasets/ff933238d9c30da179b7e3ad4b6ca938d67efc53/groceries.csv"]
    sha256: ff1be892fd6b9b57d1a7bc50de067798963dda607619645988b21789bf23ae3b
  baskets/groceries_long.csv.gz:
    addresses: ["https://raw.githubusercontent.com/Isha019/Market-Basket-Analysis-using-Apriori-Algorithm/23247d461dca84dddbec94c22dd6aa1a42201876/Groceries_dataset.csv"]
    sha256: b8d076365f999e422780d0aed736b208c1a61a9393a159dd1f136e9c5c8fb66b

  graphs/MUTAG.zip:
    addresses: &tu ["https://www.chrsmrrs.com/graphkerneldatasets/$name"]
    members:
      MUTAG_A.txt: d9656ca7493f3445d737c711710bb36fd432dddd1c0ea32e1d4713c86ebd28e2
      MUTAG_edge_labels.txt: 4669ce755075ff86c3240709345745886400908fa637a49310459b9c267b3e56
      MUTAG_graph_indicator.txt: 7d520a4d6c7961c0cdeabe076d8fe27e795b6d373485c9a2b744987e560a2056
      MUTAG_graph_labels.txt: a1518ea39ba3426bd42f57396b9c4baffe68e9adc718caeeab0119c6591a5f2c
      MUTAG_node_labels.txt: 678f429965490e84dd27713017538c995fc05d1621beac910848b600015ee863
  graphs/ENZYMES.zip:
    addresses: *tu
    members:
      ENZYMES_A.txt: 5553c84f8f562f3e199dfd27192174f485e85c44c1357661098668937a739cbf
      ENZYMES_graph_indicator.txt: 95ba0fa47eba6f02e6b754a215dc66d5b49de3f45f57a128514301a8d7ed5f46
      ENZYMES_graph_labels.txt: 04743e08967e61e65cdacbb90f8df6ee53742b3d2e7b84675b85ebac70506856
      ENZYMES_node_labels.txt: 8263eb9b64efa231a5886343483ccfc0342f2407014763a8f738fd51c32ce770
  graphs/DD.zip:
    addresses: *tu
    members:
      DD_A.txt: null  # the original's checksum is not known
      DD_graph_indicator.txt: 95aabe75f6537326a14e4efc0d006854c20769f3cfc4877b862803d21c51aff2
      DD_graph_labels.txt: b9df6495feb673f79dea357cca30e08f8602e52d978c77b53ec2552d1cb2ab4e
      DD_node_labels.txt: b0d10b05702c2d655d691b5a6f5585081993860013eeab801572202df1c5c108
  graphs/NCI1.zip:
    addresses: *tu
    members:
      NCI1_A.txt: 2c028eda59a5fe96e2265a63d9ac236901bd9a7dc658498be13cd704a703076d
      NCI1_graph_indicator.txt: ffe5acfa754b057d5ce0dc725c5aadb631628161886cc040d38c719635257dc5
      NCI1_graph_labels.txt: fae44681e70113f496256ae87eaac33b7836e3a97fe8e023933b84fde6a5c8a2
      NCI1_node_labels.txt: dc0a22b6cbff0c939de00373e823977ba32b358f560e4288d7602f7b51407ee2
  graphs/NCI109.zip:
    addresses: *tu
    members:
      NCI109_A.txt: 9c0ae8c1e631f771663de1e095eb36604f4feeb512e46b90b0409f05f876bab6
      NCI109_graph_indicator.txt: f86bb0249bf985be397f46c493879022cb068b1d4331215151442de1738c9163
      NCI109_graph_labels.txt: 8ab9932d5347b935e3aaa7be2f787cc78860fa1af9df836dd3f03cde6939b640
      NCI109_node_labels.txt: d2ceda711b4ea4218909e5527325374d7e50c698b0d8a22567390a5526dbd6bc
  graphs/PTC_FM.zip:
    addresses: *tu
    members:
      PTC_FM_A.txt: c62bd455148f3a96742f7e989a1949313a03ff52f597ece41563210270b6aa54
      PTC_FM_edge_labels.txt: a7d59c1ed03b6d1e19df9d27b2b31d6ae81a3891f2ec65fe3e4b4299cd598a79
      PTC_FM_graph_indicator.txt: 6edd9b078a7d48024d7481c4ded922a1cb3710f38ccd8397c9e5d3b07588927a
      PTC_FM_graph_labels.txt: ccf612c5ef6e731a83e689870cb4a03c2b8dfaa0c3be0298671d08e6e37bb394
      PTC_FM_node_labels.txt: 27c991374893387824db8394248b5ac61f1a887428e887243c781651b9a9c758
  graphs/PTC_FR.zip:
    addresses: *tu
    members:
      PTC_FR_A.txt: 0c6c4c3095b7f4bb27d9f35137c6c710988ae22302e6a1caeb82367db93ac87b
      PTC_FR_edge_labels.txt: 0b816728bcdc5c7ddf800f23dc4bc276af1421e8e48ec5b9040c3ca14e2cac2f
      PTC_FR_graph_indicator.txt: 86b8ad8bf738f0081bfef73a576c975e6130c2922da8ee3b9311e0a771f36cd9
      PTC_FR_graph_labels.txt: d1b10a9addf22af503376b6b8e8d1f30429ecb4a9e8b4d32a9db6d47a8522f6b
      PTC_FR_node_labels.txt: a008cbf2b9b3eae3ec552720de77cbc2d2ff49cc91ebb09ae3de5ab42401c541
  graphs/PTC_MM.zip:
    addresses: *tu
    members:
      PTC_MM_A.txt: 168c78e70d3b421016475348faf942d45de5b07c510bf8e866572faeb7f93263
      PTC_MM_edge_labels.txt: 22bdf5fe7e84fbbc68b5c18d3a112f7743f24dd3f48c9af4aa3468283a806497
      PTC_MM_graph_indicator.txt: 9b4a568410cbe18bc2886b302804085c15c98280222ae1b9cb7e43ed47ace2d3
      PTC_MM_graph_labels.txt: 76916d6ae4c5a098756655aa23c6c808176497605ab414aae20cfdca5b383015
      PTC_MM_node_labels.txt: 9676f4694eace254f11f9fc0c56126907ab232184012e7bbc698ba56f5db5a72
  graphs/PTC_MR.zip:
    addresses: *tu
    members:
      PTC_MR_A.txt: f79523ff94dfbef539e5602a8ac1931a50a2800f33fa1d30e5e31725289b5202
      PTC_MR_edge_labels.txt: acee2f93b52175a329009dc837bea9db7c2a121c2ef0b1587b38bbe6fc9b8177
      PTC_MR_graph_indicator.txt: d52754f3cbc54e29324f884b4c17200c16e06db0c499afae300b4fa1bb6d794b
      PTC_MR_graph_labels.txt: 64210accbe4c6c027535b1294e0da652b1f539667f7a2d4bf5121dcd8b00a224
      PTC_MR_node_labels.txt: cc50d1e1c5f4c98b2100cf50c5ddd88ff28b419a9180d531046b75ce22983235
  graphs/PC-3.zip:
    addresses: *tu
    members: {PC-3_A.txt: null, PC-3_graph_indicator.txt: null, PC-3_graph_labels.txt: null}
  graphs/Yeast.zip:
    addresses: *tu
    members: {Yeast_A.txt: null, Yeast_graph_indicator.txt: null, Yeast_graph_labels.txt: null}
  graphs/Chemical_340.gz:
    addresses: &gaston ["https://raw.githubusercontent.com/BorgwardtLab/significant-subgraph-mining/bfa3f8c1f03b16292f6f82ad93faede674857a11/src/$stem"]
    sha256: 1d4c7306a8d64b0093a5a1b3add9aee4cf71b91e12fe470fec2888a085ab0188
  graphs/Chemical_340_class.gz:
    addresses: *gaston
    sha256: c90ed1410a545612d9b39441efa5d4412b4b1c5064529aaf17f06bd61f55c41f
  graphs/NCI41_balanced_graph.txt.gz:  # converted from SDF, so only a mirror has it
    addresses: []
    sha256: 6d06607397f652539771b7a370615d88c79c54a9abb4723aa8577a4193db036b
  graphs/NCI41_balanced_label.txt.gz:  # converted from SDF, so only a mirror has it
    addresses: []
    sha256: 91e76191f259bad94d49ecd30b6b3d907326fa27a349de308c3fbafa0ef58969

  instacart/products.csv:
    addresses: &instacart_tables
      - https://zenodo.org/records/2654444/files/$name?download=1
      - https://raw.githubusercontent.com/subwaymatch/instacart-dataset-2017/9b91813aeb8cba06896ef3ff441c3c43b441b792/$name
    sha256: abc61fdd748003d280ae49cc5d71b65380805ab1ca55dba96fd9a49295ea78b9
    terms: &instacart_terms Instacart's, for non-commercial use only, with redistribution restricted
  instacart/aisles.csv:
    addresses: *instacart_tables
    sha256: 2c5f4677761907d3a3ca01edd2d2abe67c147cc60e4905e68736d5f9f3046067
    terms: *instacart_terms
  instacart/departments.csv:
    addresses: *instacart_tables
    sha256: e6829cea3da95ec22eeb4e0294094a68b929f3bcfda48fdd7d1e33403110fc43
    terms: *instacart_terms
  instacart/order_products__prior.csv:
    addresses: &instacart_orders ["https://zenodo.org/records/2654444/files/$name?download=1"]
    sha256: 27b59dc9cf0d485f55e64e0bc9c5d6fb077ae167f8dfeab9246a03b5b0186359
    terms: *instacart_terms
  instacart/order_products__train.csv:
    addresses: *instacart_orders
    sha256: d27c4034883051c85e37c2cb0379fecbbeccad932970e171461aa99f18f75aea
    terms: *instacart_terms

  genomes/1kg_phase3.chr1.FBXO2.vcf.gz:
    addresses: ["https://raw.githubusercontent.com/JimWhiting91/genotype_plot/8a1e48178fcfd5dc9287112dc7038fcf03e5d28c/inst/example.vcf.gz"]
    sha256: acde479fb3c8134f87ca188c9db9f0f4c0f3f64fe47d89848efff6e0e74c74ed
  genomes/1kg_phase3.chr1.start.vcf.gz:
    addresses: ["https://raw.githubusercontent.com/CNAG-Biomedical-Informatics/beacon2-cbi-tools/b12cdcabb4f74a09ae6b10676341a6605fd75878/src/bff_tools/integration_assets/test_1000G.vcf.gz"]
    sha256: 998a49220f17fea0568567df6fac035a65b7886206e9861b18c086f675798077
  genomes/1kg_phase3.chr12.IKZF4.vcf.gz:
    addresses: ["https://raw.githubusercontent.com/westonelison/CSE_284_Finemapping/beaeef493713ed970dbcc032c4acb3df3827964d/simulations/1KGP_Regions/1KGP_hg19_IKZF4_1MB.vcf.gz"]
    sha256: 4b628c776d467e2eddec87fc222244e37cdad9a5ccc53ba89b7ba0020718a6f7
  genomes/1kg_phase3.chr19.APOE.vcf.gz:
    addresses: ["https://raw.githubusercontent.com/westonelison/CSE_284_Finemapping/beaeef493713ed970dbcc032c4acb3df3827964d/simulations/1KGP_Regions/1KGP_hg19_APOE_1MB.vcf.gz"]
    sha256: 66d600ed0c29886f7b1b1cd5a87e06ef17801c7b7d2bb4d9211f8c882841b3ee
  genomes/integrated_call_samples_v3.20130502.ALL.panel.gz:
    addresses:
      - https://ftp.1000genomes.ebi.ac.uk/vol1/ftp/release/20130502/integrated_call_samples_v3.20130502.ALL.panel
      - https://1000genomes.s3.amazonaws.com/release/20130502/integrated_call_samples_v3.20130502.ALL.panel
    sha256: b4023dc6ee2d62ee89c8d4d347db4d348e65518d66d346574cdae7a4bbd76858
  genomes/gencode.v19.annotation.gtf.gz:
    addresses: &gencode ["https://ftp.ebi.ac.uk/pub/databases/gencode/Gencode_human/release_19/gencode.v19.annotation.gtf.gz"]
    file_md5: &gencode_md5 bd83e28270e595d3bde6bfcb21c9748f
  genomes/gencode.v19.genes.gtf.gz:  # a mirror's gene lines alone, or else the whole annotation
    addresses: *gencode
    sha256: 8e86d1a075d6da23fb4b85ac328fc084348d99ecbe7968b64ddf9a2fe5d05c2e
    file_md5: *gencode_md5
  genomes/ALL.chr1.phase3_shapeit2_mvncall_integrated_v5b.20130502.genotypes.vcf.gz:
    addresses: &ebi ["https://ftp.1000genomes.ebi.ac.uk/vol1/ftp/release/20130502/$name"]
    file_sha256: d259ae8ba408048e9b793dd70970fde5d426e8f165464d5e6bdee7963f27c4b9
  genomes/ALL.chr2.phase3_shapeit2_mvncall_integrated_v5b.20130502.genotypes.vcf.gz:
    addresses: *ebi
    file_sha256: 537f740d03c872933310523d8b06e896ef166b70d546b2cfeab1ceee0bc566dd
  genomes/ALL.chr3.phase3_shapeit2_mvncall_integrated_v5b.20130502.genotypes.vcf.gz:
    addresses: *ebi
    file_sha256: 8ad55cd4e47512c365431a36274f94ec5a6df0db6bf2e1a9b865692eb8c3270d
  genomes/ALL.chr4.phase3_shapeit2_mvncall_integrated_v5b.20130502.genotypes.vcf.gz:
    addresses: *ebi
    file_sha256: 630228658cebc54f82716b9df511ee418ead88010487695d24553340ee8d950b
  genomes/ALL.chr5.phase3_shapeit2_mvncall_integrated_v5b.20130502.genotypes.vcf.gz:
    addresses: *ebi
    file_sha256: 3b9341901d5aa42bc15c6cc87d683dac4f1e1591dd82a4bb7c78c5081ef85227
  genomes/ALL.chr6.phase3_shapeit2_mvncall_integrated_v5b.20130502.genotypes.vcf.gz:
    addresses: *ebi
    file_sha256: f54a80c00fbfbe3e89a9e877d382e4f8afad4911597ad79bdcaa9db51f44c983
  genomes/ALL.chr7.phase3_shapeit2_mvncall_integrated_v5b.20130502.genotypes.vcf.gz:
    addresses: *ebi
    file_sha256: f67f9531b34b278a25a450216bc2609251bbe15d91cc0a4b67dcb02e110631f8
  genomes/ALL.chr8.phase3_shapeit2_mvncall_integrated_v5b.20130502.genotypes.vcf.gz:
    addresses: *ebi
    file_sha256: 55e2ff63b4e67b816d4584f7f9775714beff63c6bf3bb3e614ed9402044ea4e8
  genomes/ALL.chr9.phase3_shapeit2_mvncall_integrated_v5b.20130502.genotypes.vcf.gz:
    addresses: *ebi
    file_sha256: ada97534be62e5153822257bc17c2436eed16c3494c8e83bc7cd8be690b2afc1
  genomes/ALL.chr10.phase3_shapeit2_mvncall_integrated_v5b.20130502.genotypes.vcf.gz:
    addresses: *ebi
    file_sha256: b3d73ae3e6c3999ddc1fba4bf4322e07bdc225b54f5d4603eabc9f67ec10ff54
  genomes/ALL.chr11.phase3_shapeit2_mvncall_integrated_v5b.20130502.genotypes.vcf.gz:
    addresses: *ebi
    file_sha256: 64b9f63f6d3b5056f60cb297016d9da169e0668083620e4819c934259cd5b6d1
  genomes/ALL.chr12.phase3_shapeit2_mvncall_integrated_v5b.20130502.genotypes.vcf.gz:
    addresses: *ebi
    file_sha256: 05845d1e5b8720a27298ddebaf76234744d308916d97f54355cf98a1f9962fc5
  genomes/ALL.chr13.phase3_shapeit2_mvncall_integrated_v5b.20130502.genotypes.vcf.gz:
    addresses: *ebi
    file_sha256: 564ebefc96e4b5c795979eebc81d57aca11b1b61ddec8085772864e227824f8d
  genomes/ALL.chr14.phase3_shapeit2_mvncall_integrated_v5b.20130502.genotypes.vcf.gz:
    addresses: *ebi
    file_sha256: e39a17eb5004440697f27678c8a67b80054d880bb20a58ccde341cb34a4b7378
  genomes/ALL.chr15.phase3_shapeit2_mvncall_integrated_v5b.20130502.genotypes.vcf.gz:
    addresses: *ebi
    file_sha256: 79c35fdbc2eb00ef8220c7825283851e2aed14a56704b5f9c7f9156f99e96ef0
  genomes/ALL.chr16.phase3_shapeit2_mvncall_integrated_v5b.20130502.genotypes.vcf.gz:
    addresses: *ebi
    file_sha256: 9c021e589e619c77d0efdfb3ad9bf89752d32cd9b3916d2efb88168dbeef6284
  genomes/ALL.chr17.phase3_shapeit2_mvncall_integrated_v5b.20130502.genotypes.vcf.gz:
    addresses: *ebi
    file_sha256: dd7082883b50aac8126c6e9864158cd875c5a60780f1bff700ce9cb85d0383c1
  genomes/ALL.chr18.phase3_shapeit2_mvncall_integrated_v5b.20130502.genotypes.vcf.gz:
    addresses: *ebi
    file_sha256: 820017d0708a8beb856c997470ba06bd9e39e886b3818a6f398a6e6159cd1c2c
  genomes/ALL.chr19.phase3_shapeit2_mvncall_integrated_v5b.20130502.genotypes.vcf.gz:
    addresses: *ebi
    file_sha256: 26683a440906e6a789636ccff4b039e923a5c7d31bde50351a760e494c1bf0c3
  genomes/ALL.chr20.phase3_shapeit2_mvncall_integrated_v5b.20130502.genotypes.vcf.gz:
    addresses: *ebi
    file_sha256: 1bbddc1eac3b35d9408bdfb435632126614a7ac89d32d27aa30db6dc94600fec
  genomes/ALL.chr21.phase3_shapeit2_mvncall_integrated_v5b.20130502.genotypes.vcf.gz:
    addresses: *ebi
    file_sha256: 1942e0709625d77928b191e5a1bfbf523aad2fee1764994a599ae4623305cace
  genomes/ALL.chr22.phase3_shapeit2_mvncall_integrated_v5b.20130502.genotypes.vcf.gz:
    addresses: *ebi
    file_sha256: a90c16c4ff2b3196476d506ae13cb3047fae8670163c7c932c4b0239aef3daf5
  genomes/ALL.chr1.phase3_shapeit2_mvncall_integrated_v5b.20130502.genotypes.vcf.gz.tbi: {addresses: *ebi}
  genomes/ALL.chr2.phase3_shapeit2_mvncall_integrated_v5b.20130502.genotypes.vcf.gz.tbi: {addresses: *ebi}
  genomes/ALL.chr3.phase3_shapeit2_mvncall_integrated_v5b.20130502.genotypes.vcf.gz.tbi: {addresses: *ebi}
  genomes/ALL.chr4.phase3_shapeit2_mvncall_integrated_v5b.20130502.genotypes.vcf.gz.tbi: {addresses: *ebi}
  genomes/ALL.chr5.phase3_shapeit2_mvncall_integrated_v5b.20130502.genotypes.vcf.gz.tbi: {addresses: *ebi}
  genomes/ALL.chr6.phase3_shapeit2_mvncall_integrated_v5b.20130502.genotypes.vcf.gz.tbi: {addresses: *ebi}
  genomes/ALL.chr7.phase3_shapeit2_mvncall_integrated_v5b.20130502.genotypes.vcf.gz.tbi: {addresses: *ebi}
  genomes/ALL.chr8.phase3_shapeit2_mvncall_integrated_v5b.20130502.genotypes.vcf.gz.tbi: {addresses: *ebi}
  genomes/ALL.chr9.phase3_shapeit2_mvncall_integrated_v5b.20130502.genotypes.vcf.gz.tbi: {addresses: *ebi}
  genomes/ALL.chr10.phase3_shapeit2_mvncall_integrated_v5b.20130502.genotypes.vcf.gz.tbi: {addresses: *ebi}
  genomes/ALL.chr11.phase3_shapeit2_mvncall_integrated_v5b.20130502.genotypes.vcf.gz.tbi: {addresses: *ebi}
  genomes/ALL.chr12.phase3_shapeit2_mvncall_integrated_v5b.20130502.genotypes.vcf.gz.tbi: {addresses: *ebi}
  genomes/ALL.chr13.phase3_shapeit2_mvncall_integrated_v5b.20130502.genotypes.vcf.gz.tbi: {addresses: *ebi}
  genomes/ALL.chr14.phase3_shapeit2_mvncall_integrated_v5b.20130502.genotypes.vcf.gz.tbi: {addresses: *ebi}
  genomes/ALL.chr15.phase3_shapeit2_mvncall_integrated_v5b.20130502.genotypes.vcf.gz.tbi: {addresses: *ebi}
  genomes/ALL.chr16.phase3_shapeit2_mvncall_integrated_v5b.20130502.genotypes.vcf.gz.tbi: {addresses: *ebi}
  genomes/ALL.chr17.phase3_shapeit2_mvncall_integrated_v5b.20130502.genotypes.vcf.gz.tbi: {addresses: *ebi}
  genomes/ALL.chr18.phase3_shapeit2_mvncall_integrated_v5b.20130502.genotypes.vcf.gz.tbi: {addresses: *ebi}
  genomes/ALL.chr19.phase3_shapeit2_mvncall_integrated_v5b.20130502.genotypes.vcf.gz.tbi: {addresses: *ebi}
  genomes/ALL.chr20.phase3_shapeit2_mvncall_integrated_v5b.20130502.genotypes.vcf.gz.tbi: {addresses: *ebi}
  genomes/ALL.chr21.phase3_shapeit2_mvncall_integrated_v5b.20130502.genotypes.vcf.gz.tbi: {addresses: *ebi}
  genomes/ALL.chr22.phase3_shapeit2_mvncall_integrated_v5b.20130502.genotypes.vcf.gz.tbi: {addresses: *ebi}

catalog:
  chess:
    <<: &fimi_set
      kind: transactions
      sample: false
      credit: The FIMI repository (Goethals and Zaki)
      licence: &unrecorded None is recorded here; cite the source, and ask it before other use than research
    title: Chess
    file: fimi/chess.dat.gz
    rows: 3196
    items: 75
    ones: 118252
  connect: {<<: *fimi_set, title: Connect, file: fimi/connect.dat.gz,
    rows: 67557, items: 129, ones: 2904951}
  mushroom: {<<: *fimi_set, title: Mushroom, file: fimi/mushroom.dat.gz,
    rows: 8124, items: 119, ones: 186852}
  retail: {<<: *fimi_set, title: Retail, file: fimi/retail.dat.gz,
    credit: Brijs et al.; the FIMI repository, rows: 88162, items: 16470, ones: 908576}
  accidents: {<<: *fimi_set, title: Accidents, file: fimi/accidents.dat.gz,
    credit: Geurts et al.; the FIMI repository, rows: 340183, items: 468, ones: 11500000}
  accidents-sample: {<<: *fimi_set, title: "Accidents (sample of 15,224 rows)",
    file: fimi/accidents.sample.dat.gz, sample: true, credit: Geurts et al.; the FIMI repository,
    rows: 15224, items: 319, ones: 517094}
  kosarak: {<<: *fimi_set, title: Kosarak, file: fimi/kosarak.dat.gz,
    credit: Bodon; the FIMI repository, rows: 990002, items: 41270, ones: 8000000}
  kosarak-sample: {<<: *fimi_set, title: "Kosarak (sample of 36,682 rows)",
    file: fimi/kosarak.sample.dat.gz, sample: true, credit: Bodon; the FIMI repository,
    rows: 36682, items: 17034, ones: 294008}
  pumsb: {<<: *fimi_set, title: Pumsb, file: fimi/pumsb.dat.gz,
    rows: 49046, items: 2113, ones: 3630000}
  pumsb-sample: {<<: *fimi_set, title: "Pumsb (sample of 2,000 rows)",
    file: fimi/pumsb.sample.dat.gz, sample: true, rows: 2000, items: 1353, ones: 148000}
  pumsb_star: {<<: *fimi_set, title: Pumsb*, file: fimi/pumsb_star.dat.gz,
    rows: 49046, items: 2088, ones: 2480000}
  T10I4D100K: {<<: *fimi_set, title: T10I4D100K (synthetic), file: fimi/T10I4D100K.dat.gz,
    credit: IBM Quest; the FIMI repository, rows: 100000, items: 870, ones: 1010228}
  T40I10D100K: {<<: *fimi_set, title: T40I10D100K (synthetic), file: fimi/T40I10D100K.dat.gz,
    credit: IBM Quest; the FIMI repository, rows: 100000, items: 942, ones: 3960000}
  BMS-WebView-1: {<<: *fimi_set, title: BMS-WebView-1, file: fimi/BMS-WebView-1.dat.gz,
    credit: KDD Cup 2000, rows: 59602, items: 497, ones: 149639}
  BMS-WebView-2: {<<: *fimi_set, title: BMS-WebView-2, file: fimi/BMS-WebView-2.dat.gz,
    credit: KDD Cup 2000, rows: 77512, items: 3340, ones: 358278}
  BMS-POS: {<<: *fimi_set, title: BMS-POS, file: fimi/BMS-POS.dat.gz, credit: KDD Cup 2000,
    rows: 515597, items: 1657, ones: 3370000}
  dna:
    <<: &dna_set
      kind: transactions
      sample: false
      credit: Myllykangas et al. 2006
      licence: *unrecorded
    title: DNA amplification (4,590-row version)
    file: dna/dna_amplification.dat.gz
    rows: 4590
    items: 391
    ones: 26527
  dna-binaps: {<<: *dna_set, title: "DNA amplification (the BinaPs paper's 2,458-row version)",
    file: dna/dna_amplification.binaps.dat.gz, rows: 2458, items: 391, ones: 26500}
  a9a:
    <<: &vandin_set
      kind: transactions
      sample: false
      credit: UCI and LIBSVM sets, as binarised by Pellegrina, Riondato and Vandin
      licence: *unrecorded
    title: Adult (a9a)
    file: labelled/a9a.dat.gz
    labels: labelled/a9a.labels.gz
    rows: 32561
    items: 123
    ones: 451592
  breast-cancer: {<<: *vandin_set, title: Breast cancer, file: labelled/breast-cancer.dat.gz,
    labels: labelled/breast-cancer.labels.gz, rows: 7325, items: 397, ones: 85509}
  cod-rna: {<<: *vandin_set, title: cod-rna, file: labelled/cod-rna.dat.gz,
    labels: labelled/cod-rna.labels.gz, rows: 271617, items: 16, ones: 2172936}
  covtype: {<<: *vandin_set, title: Cover type, file: labelled/covtype.dat.gz,
    labels: labelled/covtype.labels.gz, rows: 581012, items: 64, ones: 6940438}
  ijcnn1: {<<: *vandin_set, title: ijcnn1, file: labelled/ijcnn1.dat.gz,
    labels: labelled/ijcnn1.labels.gz, rows: 91701, items: 34, ones: 1192113}
  mushroom-labelled: {<<: *vandin_set, title: "Mushroom, with its class as the label",
    file: labelled/mushroom.dat.gz, labels: labelled/mushroom.labels.gz,
    rows: 8124, items: 117, ones: 178728}
  phishing: {<<: *vandin_set, title: Phishing, file: labelled/phishing.dat.gz,
    labels: labelled/phishing.labels.gz, rows: 11055, items: 68, ones: 331650}
  breast-wisconsin:
    <<: &uci_set
      kind: transactions
      sample: false
      credit: The UCI repository, as binarised by CP4IM
      licence: *unrecorded
    title: Breast cancer (Wisconsin)
    file: labelled/breast-wisconsin.dat.gz
    labels: labelled/breast-wisconsin.labels.gz
    rows: 683
    items: 120
    ones: 40980
  kr-vs-kp: {<<: *uci_set, title: Chess endgames (kr-vs-kp), file: labelled/kr-vs-kp.dat.gz,
    labels: labelled/kr-vs-kp.labels.gz, rows: 3196, items: 73, ones: 115056}
  tic-tac-toe: {<<: *uci_set, title: Tic-tac-toe endgames, file: labelled/tic-tac-toe.dat.gz,
    labels: labelled/tic-tac-toe.labels.gz, rows: 958, items: 27, ones: 8622}
  inetads: {<<: *uci_set, title: Internet advertisements, file: labelled/inetads.dat.gz,
    labels: labelled/inetads.labels.gz, credit: The UCI repository,
    rows: 3279, items: 1555, ones: 41860}
  groceries:
    <<: &other_set
      kind: transactions
      sample: false
      credit: Hahsler, Hornik and Reutterer 2006
      licence: *unrecorded
    title: Groceries
    file: baskets/groceries.csv.gz
    rows: 9835
    items: 169
    ones: 43367
  groceries-long: {<<: *other_set, title: "Groceries (Kaggle's long table, another dataset)",
    file: baskets/groceries_long.csv.gz, credit: "heeraldedhia, on Kaggle",
    options: {order_columns: [Member_number, Date], item_column: itemDescription},
    rows: 14963, items: 167, ones: 38006}
  cardio: {<<: *other_set, title: Cardiovascular disease, file: labelled/cardio_train.csv.gz,
    credit: "sulianova, on Kaggle", label_column: cardio, rows: 70000, items: 40, ones: 770000}
  MUTAG:
    <<: &tu_set
      kind: graphs
      sample: false
      credit: TUDataset (Morris et al.); the README in the zip has the set's own citations
      licence: *unrecorded
    title: MUTAG
    file: graphs/MUTAG.zip
    rows: 188
    items: 7
    ones: 3721
  ENZYMES: {<<: *tu_set, title: ENZYMES (class 1 against the rest), file: graphs/ENZYMES.zip,
    positive: "1", rows: 600, items: 3, ones: 37282}
  DD: {<<: *tu_set, title: D&D, file: graphs/DD.zip, rows: 1178, items: 82, ones: 843046}
  NCI1: {<<: *tu_set, title: NCI1, file: graphs/NCI1.zip, rows: 4110, items: 37, ones: 132753}
  NCI109: {<<: *tu_set, title: NCI109, file: graphs/NCI109.zip, rows: 4127, items: 38, ones: 132604}
  PTC_FM: {<<: *tu_set, title: PTC FM, file: graphs/PTC_FM.zip, rows: 349, items: 18, ones: 5055}
  PTC_FR: {<<: *tu_set, title: PTC FR, file: graphs/PTC_FR.zip, rows: 351, items: 19, ones: 5266}
  PTC_MM: {<<: *tu_set, title: PTC MM, file: graphs/PTC_MM.zip, rows: 336, items: 20, ones: 4812}
  PTC_MR: {<<: *tu_set, title: PTC MR, file: graphs/PTC_MR.zip, rows: 344, items: 18, ones: 5054}
  NCI41: {<<: *tu_set, title: NCI41 (PC-3), file: graphs/PC-3.zip,
    rows: 27509, items: 45, ones: 784000}
  NCI167: {<<: *tu_set, title: NCI167 (Yeast), file: graphs/Yeast.zip,
    rows: 79601, items: 74, ones: 1820000}
  NCI41-sample: {<<: *tu_set, title: "NCI41 (class-balanced sample of 2,700 graphs)",
    file: graphs/NCI41_balanced_graph.txt.gz, labels: graphs/NCI41_balanced_label.txt.gz,
    sample: true, credit: Pan et al., rows: 2700, items: 30, ones: 89544}
  Chemical_340: {<<: *tu_set, title: Chemical 340, file: graphs/Chemical_340.gz,
    labels: graphs/Chemical_340_class.gz, credit: Gaston's example,
    rows: 340, items: 66, ones: 9317}
  instacart:
    kind: instacart
    sample: false
    credit: The Instacart Online Grocery Shopping Dataset 2017
    licence: *instacart_terms
    title: Instacart 2017, by food type
    file:
      - instacart/products.csv
      - instacart/aisles.csv
      - instacart/departments.csv
      - instacart/order_products__prior.csv
      - instacart/order_products__train.csv
    rows: 3300000
    items: 1300
    ones: 30000000
  genomes:
    <<: &genome_set
      kind: genomes
      sample: false
      credit: The 1000 Genomes Project, phase 3; GENCODE 19
      licence: *unrecorded
      genes: genomes/gencode.v19.genes.gtf.gz
      options: {coding: phased}
      labels: genomes/integrated_call_samples_v3.20130502.ALL.panel.gz
      label_column: super_pop
      positive: AFR
    title: 1000 Genomes
    file:
      - genomes/ALL.chr1.phase3_shapeit2_mvncall_integrated_v5b.20130502.genotypes.vcf.gz
      - genomes/ALL.chr2.phase3_shapeit2_mvncall_integrated_v5b.20130502.genotypes.vcf.gz
      - genomes/ALL.chr3.phase3_shapeit2_mvncall_integrated_v5b.20130502.genotypes.vcf.gz
      - genomes/ALL.chr4.phase3_shapeit2_mvncall_integrated_v5b.20130502.genotypes.vcf.gz
      - genomes/ALL.chr5.phase3_shapeit2_mvncall_integrated_v5b.20130502.genotypes.vcf.gz
      - genomes/ALL.chr6.phase3_shapeit2_mvncall_integrated_v5b.20130502.genotypes.vcf.gz
      - genomes/ALL.chr7.phase3_shapeit2_mvncall_integrated_v5b.20130502.genotypes.vcf.gz
      - genomes/ALL.chr8.phase3_shapeit2_mvncall_integrated_v5b.20130502.genotypes.vcf.gz
      - genomes/ALL.chr9.phase3_shapeit2_mvncall_integrated_v5b.20130502.genotypes.vcf.gz
      - genomes/ALL.chr10.phase3_shapeit2_mvncall_integrated_v5b.20130502.genotypes.vcf.gz
      - genomes/ALL.chr11.phase3_shapeit2_mvncall_integrated_v5b.20130502.genotypes.vcf.gz
      - genomes/ALL.chr12.phase3_shapeit2_mvncall_integrated_v5b.20130502.genotypes.vcf.gz
      - genomes/ALL.chr13.phase3_shapeit2_mvncall_integrated_v5b.20130502.genotypes.vcf.gz
      - genomes/ALL.chr14.phase3_shapeit2_mvncall_integrated_v5b.20130502.genotypes.vcf.gz
      - genomes/ALL.chr15.phase3_shapeit2_mvncall_integrated_v5b.20130502.genotypes.vcf.gz
      - genomes/ALL.chr16.phase3_shapeit2_mvncall_integrated_v5b.20130502.genotypes.vcf.gz
      - genomes/ALL.chr17.phase3_shapeit2_mvncall_integrated_v5b.20130502.genotypes.vcf.gz
      - genomes/ALL.chr18.phase3_shapeit2_mvncall_integrated_v5b.20130502.genotypes.vcf.gz
      - genomes/ALL.chr19.phase3_shapeit2_mvncall_integrated_v5b.20130502.genotypes.vcf.gz
      - genomes/ALL.chr20.phase3_shapeit2_mvncall_integrated_v5b.20130502.genotypes.vcf.gz
      - genomes/ALL.chr21.phase3_shapeit2_mvncall_integrated_v5b.20130502.genotypes.vcf.gz
      - genomes/ALL.chr22.phase3_shapeit2_mvncall_integrated_v5b.20130502.genotypes.vcf.gz
    genes: genomes/gencode.v19.annotation.gtf.gz
    rows: 2504
    items: 226623
    ones: 50000000
  genomes-FBXO2: {<<: *genome_set, title: 1000 Genomes (140 kb slice around FBXO2),
    file: [genomes/1kg_phase3.chr1.FBXO2.vcf.gz], sample: true, rows: 2504, items: 87, ones: 23465}
  genomes-chr1-start: {<<: *genome_set, title: 1000 Genomes (slice of the start of chromosome 1),
    file: [genomes/1kg_phase3.chr1.start.vcf.gz], sample: true, rows: 2504, items: 12, ones: 2514}
  genomes-IKZF4: {<<: *genome_set, title: "1000 Genomes (1 Mb slice around IKZF4, common variants)",
    file: [genomes/1kg_phase3.chr12.IKZF4.vcf.gz], sample: true,
    rows: 2504, items: 132, ones: 47389}
  genomes-APOE: {<<: *genome_set, title: "1000 Genomes (1 Mb slice around APOE, common variants)",
    file: [genomes/1kg_phase3.chr19.APOE.vcf.gz], sample: true, rows: 2504, items: 192, ones: 71893}
