$schema: https://json-schema.org/draft/2020-12/schema
description: A study. config/README.md explains the keys.

$defs:
  name:
    type: string
    pattern: ^[A-Za-z0-9][A-Za-z0-9_.-]{0,99}$
    x-cure: "{}; a name is text of letters, digits, dots, dashes and underscores"
  names: {type: array, items: {$ref: "#/$defs/name"}, minItems: 1, uniqueItems: true}
  texts: {type: array, items: {type: string}, uniqueItems: true}
  text: {type: string, minLength: 1}
  missing: {enum: [drop, keep]}
  splitter: {enum: [paper, stratified]}
  part:
    type: string
    pattern: ^([\w-]+|[A-Za-z_]\w*(\.[A-Za-z_]\w*)*:[A-Za-z_][\w.]*)$
    x-cure: "{}; give a built-in name, or module:object"
  parts: {type: array, items: {$ref: "#/$defs/part"}, uniqueItems: true}
  fraction: {type: number, exclusiveMinimum: 0, exclusiveMaximum: 1}
  train_fraction:
    if: {type: array}
    then: {items: {$ref: "#/$defs/fraction"}}
    else: {$ref: "#/$defs/fraction"}
  max_rows: {type: [integer, "null"], minimum: 2}
  folds: {type: integer, minimum: 0, not: {const: 1}, x-cure: "{}; give 0 for holdout, or 2 or more"}

  dataset:
    type: object
    additionalProperties: false
    properties:
      like: {$ref: "#/$defs/name"}
      path: {$ref: "#/$defs/text"}
      url: {type: string, pattern: "^https?://"}
      member: {$ref: "#/$defs/text"}
      sha256: {type: string, pattern: "^[0-9a-f]{64}$"}
      uci: {$ref: "#/$defs/text"}
      zip: {$ref: "#/$defs/text"}
      urls: {$ref: "#/$defs/texts"}
      withdrawn: {type: boolean}
      wheel:
        type: string
        pattern: ^[A-Za-z0-9][\w.-]*==[\w.!+]+$
        x-cure: "{}; give package==version"
      generate: {enum: [noise, planted]}
      rows: {type: integer, minimum: 10, maximum: 10000000}
      each:
        if: {type: array}
        then: {$ref: "#/$defs/names"}
        else: {type: integer, minimum: 1, maximum: 10000}
      family: {$ref: "#/$defs/name"}
      collection: {$ref: "#/$defs/name"}
      max_rows: {$ref: "#/$defs/max_rows"}
      target:
        if: {const: -1}
        else: {$ref: "#/$defs/text"}
      task: {enum: [classification, regression]}
      names: {$ref: "#/$defs/texts"}
      ignore: {$ref: "#/$defs/texts"}
      keep: {$ref: "#/$defs/texts"}
      discrete: {$ref: "#/$defs/texts"}
      continuous: {$ref: "#/$defs/texts"}
      dates: {$ref: "#/$defs/texts"}
      missing_values: {$ref: "#/$defs/texts"}
      sheet: {$ref: "#/$defs/text"}
      date_format: {$ref: "#/$defs/text"}
      decimal: {enum: [".", ","]}
      file_encoding: {$ref: "#/$defs/text"}
      positive_from: {type: number}
      serial_number: {type: boolean}
      missing: {$ref: "#/$defs/missing"}
      encoding: {$ref: "#/$defs/part"}
      train_fraction: {$ref: "#/$defs/train_fraction"}
      folds: {$ref: "#/$defs/folds"}
      splitter: {$ref: "#/$defs/splitter"}
      group: {$ref: "#/$defs/text"}
      header_rows: {type: integer, minimum: 0}
      models: {$ref: "#/$defs/names"}
      title: {$ref: "#/$defs/text"}
      note: {$ref: "#/$defs/text"}
      credit: {$ref: "#/$defs/text"}

  learner:
    type: object
    properties:  # any other key is a parameter, which its learner checks
      estimator: {$ref: "#/$defs/part"}
      extends: {$ref: "#/$defs/name"}

type: object
additionalProperties: false
properties:
  study:
    $ref: "#/$defs/name"
    not: {const: downloads}
    x-cure: "'downloads' is the folder that all studies share; choose another name"
  datasets: {$ref: "#/$defs/names"}
  question: {type: [string, "null"]}
  lead: {enum: [null, razor, selection, prediction, models, tree]}
  seed: {type: integer, minimum: 0}
  splits: {type: integer, minimum: 1, maximum: 100000}
  pool: {type: integer, minimum: 1, maximum: 1000}
  max_rows: {$ref: "#/$defs/max_rows"}
  train_fraction: {$ref: "#/$defs/train_fraction"}
  folds: {$ref: "#/$defs/folds"}
  splitter: {$ref: "#/$defs/splitter"}
  missing: {$ref: "#/$defs/missing"}
  models: {$ref: "#/$defs/names"}
  regression_models: {$ref: "#/$defs/names"}
  comparisons:
    type: array
    uniqueItems: true
    items: {$ref: "#/$defs/names", minItems: 2, maxItems: 2}
  compressor: {$ref: "#/$defs/part"}
  encoding: {$ref: "#/$defs/part"}
  measures: {$ref: "#/$defs/parts", minItems: 1}
  selection: {$ref: "#/$defs/parts"}
  prediction: {type: array, uniqueItems: true, items: {enum: [difference, ratio, relative, ncd]}}
  chunk: {type: integer, minimum: 1}
  fetch: {enum: [if-needed, always]}
  mirror: {type: [string, "null"]}
  catalogue:
    type: object
    propertyNames: {$ref: "#/$defs/name"}
    additionalProperties: {$ref: "#/$defs/dataset"}
  learners:
    type: object
    propertyNames: {$ref: "#/$defs/name"}
    additionalProperties: {$ref: "#/$defs/learner"}
