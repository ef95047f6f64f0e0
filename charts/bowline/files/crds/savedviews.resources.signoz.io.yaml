# Written by `cargo xtask generate`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false,ServerSideApply=true
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: savedviews.resources.signoz.io
spec:
  group: resources.signoz.io
  names:
    categories:
    - bowline
    kind: SavedView
    listKind: SavedViewList
    plural: savedviews
    singular: savedview
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .status.signozResource.id
      name: ID
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: A saved view of one of SigNoz's explorers.
        properties:
          spec:
            description: The saved view to keep in SigNoz.
            properties:
              interval:
                description: >-
                  How often drift is looked for and undone. Defaults to the operator's setting
                  (10m).
                maxLength: 64
                pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                type: string
              objectTemplate:
                description: "What is sent to SigNoz: exactly one of `spec` and `jsonSpec`."
                maxProperties: 1
                minProperties: 1
                properties:
                  jsonSpec:
                    description: The request body as JSON text, which SigNoz alone judges.
                    minLength: 1
                    type: string
                  spec:
                    description: The typed form, which is checked when it is applied.
                    properties:
                      generateName:
                        description: Accepted so that exports apply as they are. Has no effect.
                        type: boolean
                      name:
                        description: >-
                          Identifies the view in SigNoz and cannot change. A DNS label; the resource's
                          name if left out.
                        type: string
                      schemaVersion:
                        description: "The version of this format: `v2` if left out."
                        enum:
                        - v2
                        type: string
                      source:
                        description: The explorer that lists it.
                        enum:
                        - logs
                        - traces
                        - metrics
                        - meter
                        type: string
                      spec:
                        properties:
                          display:
                            nullable: true
                            properties:
                              color:
                                type: string
                              fontSize:
                                type: string
                              format:
                                type: string
                              maxLines:
                                format: int64
                                type: integer
                            type: object
                          displayName:
                            description: The title.
                            type: string
                          panelType:
                            enum:
                            - list
                            - trace
                            - graph
                            - table
                            - value
                            type: string
                          queries:
                            items:
                              properties:
                                spec:
                                  properties:
                                    aggregations:
                                      items:
                                        properties:
                                          alias:
                                            type: string
                                          comparisonSpaceAggregationParam:
                                            nullable: true
                                            properties:
                                              operator:
                                                type: string
                                              threshold:
                                                type: number
                                            required:
                                            - operator
                                            - threshold
                                            type: object
                                          expression:
                                            description: For logs and traces, such as `p99(duration_nano)`.
                                            type: string
                                          metricName:
                                            description: For metrics, as are the fields that aggregate and reduce.
                                            type: string
                                          reduceTo:
                                            enum:
                                            - last
                                            - sum
                                            - avg
                                            - median
                                            - min
                                            - max
                                            - count
                                            - ""
                                            type: string
                                          spaceAggregation:
                                            enum:
                                            - sum
                                            - avg
                                            - min
                                            - max
                                            - count
                                            - p50
                                            - p75
                                            - p90
                                            - p95
                                            - p99
                                            - ""
                                            type: string
                                          temporality:
                                            enum:
                                            - cumulative
                                            - delta
                                            - unspecified
                                            - ""
                                            type: string
                                          timeAggregation:
                                            enum:
                                            - rate
                                            - increase
                                            - latest
                                            - sum
                                            - avg
                                            - min
                                            - max
                                            - count
                                            - count_distinct
                                            - ""
                                            type: string
                                        type: object
                                      nullable: true
                                      type: array
                                    cursor:
                                      type: string
                                    disabled:
                                      description: Hides the result. Formulas can still use it.
                                      type: boolean
                                    expression:
                                      description: Combines other queries by name, such as `A / B`, or `A => B` for traces.
                                      type: string
                                    filter:
                                      description: Selects data, such as `service.name = 'cart'`.
                                      nullable: true
                                      properties:
                                        expression:
                                          type: string
                                      type: object
                                    functions:
                                      description: Applied to each series, in order.
                                      items:
                                        properties:
                                          args:
                                            items:
                                              properties:
                                                name:
                                                  type: string
                                                value:
                                                  x-kubernetes-preserve-unknown-fields: true
                                              type: object
                                            nullable: true
                                            type: array
                                          name:
                                            enum:
                                            - absolute
                                            - anomaly
                                            - clampMax
                                            - clampmax
                                            - clampMin
                                            - clampmin
                                            - cumulativeSum
                                            - cumulativesum
                                            - cutOffMax
                                            - cutoffmax
                                            - cutOffMin
                                            - cutoffmin
                                            - ewma3
                                            - ewma5
                                            - ewma7
                                            - fillZero
                                            - fillzero
                                            - log10
                                            - log2
                                            - median3
                                            - median5
                                            - median7
                                            - runningDiff
                                            - runningdiff
                                            - timeShift
                                            - timeshift
                                            type: string
                                        type: object
                                      nullable: true
                                      type: array
                                    groupBy:
                                      items:
                                        properties:
                                          description:
                                            type: string
                                          fieldContext:
                                            enum:
                                            - resource
                                            - attribute
                                            - tag
                                            - point
                                            - span
                                            - spanfield
                                            - log
                                            - logfield
                                            - trace
                                            - tracefield
                                            - metric
                                            - body
                                            - scope
                                            - event
                                            - ""
                                            type: string
                                          fieldDataType:
                                            enum:
                                            - string
                                            - str
                                            - bool
                                            - int64
                                            - number
                                            - float64
                                            - float32
                                            - float
                                            - double
                                            - decimal
                                            - int
                                            - int8
                                            - int16
                                            - int32
                                            - uint
                                            - uint8
                                            - uint16
                                            - uint32
                                            - uint64
                                            - "[]string"
                                            - string[]
                                            - "[]bool"
                                            - bool[]
                                            - "[]int64"
                                            - int64[]
                                            - "[]float64"
                                            - float64[]
                                            - "[]number"
                                            - number[]
                                            - "[]json"
                                            - json[]
                                            - "[]dynamic"
                                            - dynamic[]
                                            - ""
                                            type: string
                                          name:
                                            type: string
                                          signal:
                                            enum:
                                            - metrics
                                            - logs
                                            - traces
                                            - ""
                                            type: string
                                          unit:
                                            type: string
                                        required:
                                        - name
                                        type: object
                                      nullable: true
                                      type: array
                                    having:
                                      description: Filters the aggregated result.
                                      nullable: true
                                      properties:
                                        expression:
                                          type: string
                                      type: object
                                    legend:
                                      description: Names each series; `{{label}}` stands for a label's value.
                                      type: string
                                    limit:
                                      format: int64
                                      type: integer
                                    limitBy:
                                      nullable: true
                                      properties:
                                        keys:
                                          items:
                                            type: string
                                          nullable: true
                                          type: array
                                        value:
                                          type: string
                                      type: object
                                    name:
                                      description: What formulas and rules call this query, such as `A`.
                                      type: string
                                    offset:
                                      format: int64
                                      type: integer
                                    order:
                                      items:
                                        properties:
                                          direction:
                                            enum:
                                            - asc
                                            - desc
                                            type: string
                                          key:
                                            nullable: true
                                            properties:
                                              description:
                                                type: string
                                              fieldContext:
                                                enum:
                                                - resource
                                                - attribute
                                                - tag
                                                - point
                                                - span
                                                - spanfield
                                                - log
                                                - logfield
                                                - trace
                                                - tracefield
                                                - metric
                                                - body
                                                - scope
                                                - event
                                                - ""
                                                type: string
                                              fieldDataType:
                                                enum:
                                                - string
                                                - str
                                                - bool
                                                - int64
                                                - number
                                                - float64
                                                - float32
                                                - float
                                                - double
                                                - decimal
                                                - int
                                                - int8
                                                - int16
                                                - int32
                                                - uint
                                                - uint8
                                                - uint16
                                                - uint32
                                                - uint64
                                                - "[]string"
                                                - string[]
                                                - "[]bool"
                                                - bool[]
                                                - "[]int64"
                                                - int64[]
                                                - "[]float64"
                                                - float64[]
                                                - "[]number"
                                                - number[]
                                                - "[]json"
                                                - json[]
                                                - "[]dynamic"
                                                - dynamic[]
                                                - ""
                                                type: string
                                              name:
                                                type: string
                                              signal:
                                                enum:
                                                - metrics
                                                - logs
                                                - traces
                                                - ""
                                                type: string
                                              unit:
                                                type: string
                                            required:
                                            - name
                                            type: object
                                        type: object
                                      nullable: true
                                      type: array
                                    query:
                                      description: The PromQL or ClickHouse SQL.
                                      type: string
                                    returnSpansFrom:
                                      description: The query whose spans are returned.
                                      type: string
                                    secondaryAggregations:
                                      description: Aggregations over the result of the first ones.
                                      items:
                                        properties:
                                          alias:
                                            type: string
                                          expression:
                                            type: string
                                          groupBy:
                                            items:
                                              properties:
                                                description:
                                                  type: string
                                                fieldContext:
                                                  enum:
                                                  - resource
                                                  - attribute
                                                  - tag
                                                  - point
                                                  - span
                                                  - spanfield
                                                  - log
                                                  - logfield
                                                  - trace
                                                  - tracefield
                                                  - metric
                                                  - body
                                                  - scope
                                                  - event
                                                  - ""
                                                  type: string
                                                fieldDataType:
                                                  enum:
                                                  - string
                                                  - str
                                                  - bool
                                                  - int64
                                                  - number
                                                  - float64
                                                  - float32
                                                  - float
                                                  - double
                                                  - decimal
                                                  - int
                                                  - int8
                                                  - int16
                                                  - int32
                                                  - uint
                                                  - uint8
                                                  - uint16
                                                  - uint32
                                                  - uint64
                                                  - "[]string"
                                                  - string[]
                                                  - "[]bool"
                                                  - bool[]
                                                  - "[]int64"
                                                  - int64[]
                                                  - "[]float64"
                                                  - float64[]
                                                  - "[]number"
                                                  - number[]
                                                  - "[]json"
                                                  - json[]
                                                  - "[]dynamic"
                                                  - dynamic[]
                                                  - ""
                                                  type: string
                                                name:
                                                  type: string
                                                signal:
                                                  enum:
                                                  - metrics
                                                  - logs
                                                  - traces
                                                  - ""
                                                  type: string
                                                unit:
                                                  type: string
                                              required:
                                              - name
                                              type: object
                                            nullable: true
                                            type: array
                                          limit:
                                            format: int64
                                            type: integer
                                          limitBy:
                                            nullable: true
                                            properties:
                                              keys:
                                                items:
                                                  type: string
                                                nullable: true
                                                type: array
                                              value:
                                                type: string
                                            type: object
                                          order:
                                            items:
                                              properties:
                                                direction:
                                                  enum:
                                                  - asc
                                                  - desc
                                                  type: string
                                                key:
                                                  nullable: true
                                                  properties:
                                                    description:
                                                      type: string
                                                    fieldContext:
                                                      enum:
                                                      - resource
                                                      - attribute
                                                      - tag
                                                      - point
                                                      - span
                                                      - spanfield
                                                      - log
                                                      - logfield
                                                      - trace
                                                      - tracefield
                                                      - metric
                                                      - body
                                                      - scope
                                                      - event
                                                      - ""
                                                      type: string
                                                    fieldDataType:
                                                      enum:
                                                      - string
                                                      - str
                                                      - bool
                                                      - int64
                                                      - number
                                                      - float64
                                                      - float32
                                                      - float
                                                      - double
                                                      - decimal
                                                      - int
                                                      - int8
                                                      - int16
                                                      - int32
                                                      - uint
                                                      - uint8
                                                      - uint16
                                                      - uint32
                                                      - uint64
                                                      - "[]string"
                                                      - string[]
                                                      - "[]bool"
                                                      - bool[]
                                                      - "[]int64"
                                                      - int64[]
                                                      - "[]float64"
                                                      - float64[]
                                                      - "[]number"
                                                      - number[]
                                                      - "[]json"
                                                      - json[]
                                                      - "[]dynamic"
                                                      - dynamic[]
                                                      - ""
                                                      type: string
                                                    name:
                                                      type: string
                                                    signal:
                                                      enum:
                                                      - metrics
                                                      - logs
                                                      - traces
                                                      - ""
                                                      type: string
                                                    unit:
                                                      type: string
                                                  required:
                                                  - name
                                                  type: object
                                              type: object
                                            nullable: true
                                            type: array
                                          stepInterval:
                                            pattern: ^(0|([0-9]*\.?[0-9]+(ns|us|µs|ms|s|m|h))*)$
                                            x-kubernetes-int-or-string: true
                                        type: object
                                      nullable: true
                                      type: array
                                    selectFields:
                                      description: The columns of a list of logs or spans.
                                      items:
                                        properties:
                                          description:
                                            type: string
                                          fieldContext:
                                            enum:
                                            - resource
                                            - attribute
                                            - tag
                                            - point
                                            - span
                                            - spanfield
                                            - log
                                            - logfield
                                            - trace
                                            - tracefield
                                            - metric
                                            - body
                                            - scope
                                            - event
                                            - ""
                                            type: string
                                          fieldDataType:
                                            enum:
                                            - string
                                            - str
                                            - bool
                                            - int64
                                            - number
                                            - float64
                                            - float32
                                            - float
                                            - double
                                            - decimal
                                            - int
                                            - int8
                                            - int16
                                            - int32
                                            - uint
                                            - uint8
                                            - uint16
                                            - uint32
                                            - uint64
                                            - "[]string"
                                            - string[]
                                            - "[]bool"
                                            - bool[]
                                            - "[]int64"
                                            - int64[]
                                            - "[]float64"
                                            - float64[]
                                            - "[]number"
                                            - number[]
                                            - "[]json"
                                            - json[]
                                            - "[]dynamic"
                                            - dynamic[]
                                            - ""
                                            type: string
                                          name:
                                            type: string
                                          signal:
                                            enum:
                                            - metrics
                                            - logs
                                            - traces
                                            - ""
                                            type: string
                                          unit:
                                            type: string
                                        required:
                                        - name
                                        type: object
                                      nullable: true
                                      type: array
                                    signal:
                                      enum:
                                      - metrics
                                      - logs
                                      - traces
                                      type: string
                                    source:
                                      description: Reads a special store of the signal.
                                      enum:
                                      - meter
                                      - audit
                                      - ""
                                      type: string
                                    stats:
                                      type: boolean
                                    step:
                                      pattern: ^(0|([0-9]*\.?[0-9]+(ns|us|µs|ms|s|m|h))*)$
                                      x-kubernetes-int-or-string: true
                                    stepInterval:
                                      description: "The width of a bucket: seconds, or a duration."
                                      pattern: ^(0|([0-9]*\.?[0-9]+(ns|us|µs|ms|s|m|h))*)$
                                      x-kubernetes-int-or-string: true
                                  type: object
                                type:
                                  enum:
                                  - builder_query
                                  - builder_ai_query
                                  - builder_formula
                                  - builder_trace_operator
                                  - promql
                                  - clickhouse_sql
                                  type: string
                              required:
                              - type
                              - spec
                              type: object
                              x-kubernetes-validations:
                              - message: >-
                                  the spec of type builder_query takes only name, legend, disabled, having,
                                  order, limit, functions, filter, aggregations, groupBy, selectFields, stepInterval,
                                  offset, cursor, signal, source, limitBy, secondaryAggregations
                                rule: >-
                                  self.type != 'builder_query' || !has(self.spec) || !(has(self.spec.expression)
                                  || has(self.spec.returnSpansFrom) || has(self.spec.query) || has(self.spec.step)
                                  || has(self.spec.stats))
                              - message: >-
                                  the spec of type builder_ai_query takes only name, legend, disabled, having,
                                  order, limit, functions, filter, aggregations, groupBy, selectFields, stepInterval,
                                  offset, cursor, signal, source, limitBy, secondaryAggregations
                                rule: >-
                                  self.type != 'builder_ai_query' || !has(self.spec) ||
                                  !(has(self.spec.expression) || has(self.spec.returnSpansFrom) || has(self.spec.query) ||
                                  has(self.spec.step) || has(self.spec.stats))
                              - message: >-
                                  the spec of type builder_formula takes only name, legend, disabled, having,
                                  order, limit, functions, expression
                                rule: >-
                                  self.type != 'builder_formula' || !has(self.spec) || !(has(self.spec.filter) ||
                                  has(self.spec.aggregations) || has(self.spec.groupBy) ||
                                  has(self.spec.selectFields) || has(self.spec.stepInterval) || has(self.spec.offset) ||
                                  has(self.spec.cursor) || has(self.spec.signal) || has(self.spec.source) || has(self.spec.limitBy)
                                  || has(self.spec.secondaryAggregations) || has(self.spec.returnSpansFrom) ||
                                  has(self.spec.query) || has(self.spec.step) || has(self.spec.stats))
                              - message: >-
                                  the spec of type builder_trace_operator takes only name, legend, disabled,
                                  having, order, limit, functions, filter, aggregations, groupBy, selectFields,
                                  stepInterval, offset, cursor, expression, returnSpansFrom
                                rule: >-
                                  self.type != 'builder_trace_operator' || !has(self.spec) ||
                                  !(has(self.spec.signal) || has(self.spec.source) || has(self.spec.limitBy) ||
                                  has(self.spec.secondaryAggregations) || has(self.spec.query) || has(self.spec.step) ||
                                  has(self.spec.stats))
                              - message: the spec of type promql takes only name, legend, disabled, query, step, stats
                                rule: >-
                                  self.type != 'promql' || !has(self.spec) || !(has(self.spec.having) ||
                                  has(self.spec.order) || has(self.spec.limit) || has(self.spec.functions) ||
                                  has(self.spec.filter) || has(self.spec.aggregations) || has(self.spec.groupBy) ||
                                  has(self.spec.selectFields) || has(self.spec.stepInterval) || has(self.spec.offset) ||
                                  has(self.spec.cursor) || has(self.spec.signal) || has(self.spec.source) ||
                                  has(self.spec.limitBy) || has(self.spec.secondaryAggregations) || has(self.spec.expression)
                                  || has(self.spec.returnSpansFrom))
                              - message: the spec of type clickhouse_sql takes only name, legend, disabled, query
                                rule: >-
                                  self.type != 'clickhouse_sql' || !has(self.spec) || !(has(self.spec.having) ||
                                  has(self.spec.order) || has(self.spec.limit) || has(self.spec.functions) ||
                                  has(self.spec.filter) || has(self.spec.aggregations) || has(self.spec.groupBy) ||
                                  has(self.spec.selectFields) || has(self.spec.stepInterval) || has(self.spec.offset)
                                  || has(self.spec.cursor) || has(self.spec.signal) || has(self.spec.source) ||
                                  has(self.spec.limitBy) || has(self.spec.secondaryAggregations) ||
                                  has(self.spec.expression) || has(self.spec.returnSpansFrom) || has(self.spec.step) ||
                                  has(self.spec.stats))
                              - message: type builder_query needs spec.signal
                                rule: self.type != 'builder_query' || (has(self.spec) && has(self.spec.signal))
                              - message: type builder_ai_query needs spec.signal
                                rule: self.type != 'builder_ai_query' || (has(self.spec) && has(self.spec.signal))
                            maxItems: 100
                            type: array
                          requestType:
                            description: "The form of the result: series over time, single numbers, rows or traces."
                            enum:
                            - time_series
                            - scalar
                            - raw
                            - raw_stream
                            - trace
                            - distribution
                            type: string
                          selectedFields:
                            description: The columns.
                            items:
                              properties:
                                description:
                                  type: string
                                fieldContext:
                                  enum:
                                  - resource
                                  - attribute
                                  - tag
                                  - point
                                  - span
                                  - spanfield
                                  - log
                                  - logfield
                                  - trace
                                  - tracefield
                                  - metric
                                  - body
                                  - scope
                                  - event
                                  - ""
                                  type: string
                                fieldDataType:
                                  enum:
                                  - string
                                  - str
                                  - bool
                                  - int64
                                  - number
                                  - float64
                                  - float32
                                  - float
                                  - double
                                  - decimal
                                  - int
                                  - int8
                                  - int16
                                  - int32
                                  - uint
                                  - uint8
                                  - uint16
                                  - uint32
                                  - uint64
                                  - "[]string"
                                  - string[]
                                  - "[]bool"
                                  - bool[]
                                  - "[]int64"
                                  - int64[]
                                  - "[]float64"
                                  - float64[]
                                  - "[]number"
                                  - number[]
                                  - "[]json"
                                  - json[]
                                  - "[]dynamic"
                                  - dynamic[]
                                  - ""
                                  type: string
                                name:
                                  type: string
                                signal:
                                  enum:
                                  - metrics
                                  - logs
                                  - traces
                                  - ""
                                  type: string
                                unit:
                                  type: string
                              required:
                              - name
                              type: object
                            nullable: true
                            type: array
                        required:
                        - displayName
                        - panelType
                        - requestType
                        - queries
                        type: object
                    required:
                    - source
                    - spec
                    type: object
                type: object
              providerConfigRef:
                description: >-
                  The ProviderConfig in this namespace, or the ClusterProviderConfig, that
                  reaches the backend.
                properties:
                  kind:
                    default: ProviderConfig
                    description: Its kind.
                    enum:
                    - ProviderConfig
                    - ClusterProviderConfig
                    type: string
                  name:
                    description: Its name.
                    maxLength: 253
                    minLength: 1
                    type: string
                required:
                - name
                type: object
              reclaimPolicy:
                default: Delete
                description: "What deleting this resource does to the remote object: `Delete` removes it, `Orphan` leaves it."
                enum:
                - Delete
                - Orphan
                type: string
              retryInterval:
                description: >-
                  The wait after a failure that may heal. Defaults to `interval` if that is set,
                  else to the operator's setting (1m).
                maxLength: 64
                pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                type: string
              suspend:
                description: >-
                  While true, the remote object is not changed, and deleting this resource leaves
                  it in place.
                type: boolean
              timeout:
                description: The limit for one reconcile. Defaults to the operator's setting (30s).
                maxLength: 64
                pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                type: string
              valuesFrom:
                description: >-
                  Values written into the template, in either form, before it is sent. Those from
                  Secrets never show in status, events, logs or diffs.
                items:
                  properties:
                    path:
                      description: Where the value goes, such as `config.spec.url`; or a JSON pointer.
                      maxLength: 1024
                      minLength: 1
                      type: string
                    valueFrom:
                      description: Exactly one source.
                      maxProperties: 1
                      minProperties: 1
                      properties:
                        configMapKeyRef:
                          description: A key of a ConfigMap in this namespace.
                          properties:
                            key:
                              maxLength: 253
                              minLength: 1
                              type: string
                            name:
                              maxLength: 253
                              minLength: 1
                              type: string
                          required:
                          - name
                          - key
                          type: object
                        secretKeyRef:
                          description: A key of a Secret in this namespace.
                          properties:
                            key:
                              maxLength: 253
                              minLength: 1
                              type: string
                            name:
                              maxLength: 253
                              minLength: 1
                              type: string
                          required:
                          - name
                          - key
                          type: object
                      type: object
                  required:
                  - path
                  - valueFrom
                  type: object
                maxItems: 64
                minItems: 1
                type: array
            required:
            - objectTemplate
            - providerConfigRef
            type: object
          status:
            default:
              observedGeneration: -1
            description: What the operator last saw.
            properties:
              conditions:
                description: The resource's state. `Ready` sums it up.
                items:
                  properties:
                    lastTransitionTime:
                      description: When `status` last changed.
                      format: date-time
                      type: string
                    message:
                      description: The cause and what to do about it.
                      type: string
                    observedGeneration:
                      description: The generation judged.
                      format: int64
                      type: integer
                    reason:
                      description: The cause, in one word.
                      type: string
                    status:
                      description: Whether it holds.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: The aspect described.
                      type: string
                  required:
                  - type
                  - status
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              lastForceSync:
                description: The last value of the `force-sync` annotation that was acted on.
                type: string
              observedGeneration:
                description: The generation that this status describes; -1 before the first reconcile.
                format: int64
                type: integer
              observedHash:
                description: A hash of what the template means, whatever its form or layout.
                type: string
              reconciledAt:
                description: >-
                  When this status last changed. A check that finds nothing to do does not move
                  it.
                format: date-time
                type: string
              remote:
                description: Where the remote object is, and what was last written to it.
                properties:
                  asked:
                    description: The id that the spec asked for.
                    type: string
                  basis:
                    description: The fingerprint of all that rendering depended on.
                    type: string
                  connection:
                    description: "The connection that led there: `default`, `<namespace>/<name>`, or `/<name>` for a cluster-scoped one."
                    type: string
                  endpoint:
                    description: The server that has the object.
                    type: string
                  hold:
                    description: "`Created` or `Adopted` if this resource holds the object; else `Displaced` or `Watching`."
                    type: string
                  id:
                    description: The object's id in the backend.
                    type: string
                  identity:
                    description: The name by which the backend knows the object.
                    type: string
                  incarnation:
                    description: Tells the object from a later one with the same id.
                    type: string
                  install:
                    description: The install of Bowline that wrote this.
                    type: string
                  mark:
                    description: The ownership mark on the object.
                    type: string
                  observed:
                    description: The fingerprint of what the backend then returned.
                    type: string
                  organisation:
                    description: The organisation that has the object, where a server has several.
                    type: string
                  rendered:
                    description: The fingerprint of what was last sent.
                    type: string
                  revision:
                    description: The backend's version of the object.
                    type: string
                  verified:
                    description: Whether the object was compared with the spec when it was last read.
                    type: boolean
                type: object
              signozResource:
                description: The object in SigNoz, once it is created or adopted.
                properties:
                  id:
                    description: The id that SigNoz gave it.
                    type: string
                type: object
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
