$schema: https://json-schema.org/draft/2020-12/schema
description: The catalogue of public datasets, and where their files come from.
type: object
required: [files, catalog]
properties:
  files:
    description: Each file, under its path in a mirror.
    type: object
    propertyNames: {pattern: '^[\w-]+/\w[\w.-]*$'}
    additionalProperties:
      type: object
      additionalProperties: false
      required: [addresses]
      properties:
        addresses:
          description: >-
            Tried in order. $name stands for the file's base name and $stem for that name up to
            its first dot. URL#MEMBER takes the member of a zip archive whose path ends so.
          type: array
          items: {type: string, pattern: '^https?://([^$]|\$name\b|\$stem\b|\$\$)+$'}
        sha256: {description: Of the uncompressed content., type: string, pattern: &sha256 '^[0-9a-f]{64}$'}
        file_sha256: {description: Of the file as it is served., type: string, pattern: *sha256}
        file_md5: {description: Of the file as it is served., type: string, pattern: '^[0-9a-f]{32}$'}
        members:
          description: The files that a zip must hold, by base name, each with its sha256 if known.
          type: object
          additionalProperties: {type: [string, "null"], pattern: *sha256}
        convert:
          description: Applied to what a public address serves, before the checksum.
          type: string
          pattern: '^(first \d+|(dense|inetads)-(items|class)|utility-items)$'
        terms: {description: What the user must accept before a download., type: string}
  catalog:
    description: Each dataset, under its name.
    type: object
    propertyNames: {pattern: '^[A-Za-z0-9_-]+$'}
    additionalProperties:
      type: object
      additionalProperties: false
      required: [title, kind, file, rows, items, ones, sample, credit, licence]
      properties:
        title: {type: string}
        kind: {enum: [transactions, graphs, instacart, genomes]}
        file: {description: A key of `files`; a list of them for instacart and genomes.}
        labels: {description: A key of `files`., type: string}
        label_column: {description: "A column of `labels`, or else of the data.", type: string}
        positive: {description: The positive class., type: string}
        genes: {description: "The annotation, a key of `files`.", type: string}
        options: {description: Passed to the reader., type: object}
        rows: {description: "Rows or graphs. Sizes are approximate, for sizing jobs.", type: integer, minimum: 1}
        items: {description: "Items, or kinds of vertex.", type: integer, minimum: 1}
        ones: {description: "Ones, or edges.", type: integer, minimum: 1}
        sample: {description: Whether this is only a sample or a slice of a set., type: boolean}
        credit: {type: string}
        licence: {type: string}
      if: {properties: {kind: {enum: [instacart, genomes]}}}
      then: {properties: {file: {type: array, items: {type: string}, minItems: 1}}}
      else: {properties: {file: {type: string}}}
