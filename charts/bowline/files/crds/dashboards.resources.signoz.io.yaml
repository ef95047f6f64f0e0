# Written by `cargo xtask generate`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false,ServerSideApply=true
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: dashboards.resources.signoz.io
spec:
  group: resources.signoz.io
  names:
    categories:
    - bowline
    kind: Dashboard
    listKind: DashboardList
    plural: dashboards
    singular: dashboard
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
        description: A dashboard in SigNoz.
        properties:
          spec:
            description: The dashboard to keep in SigNoz.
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
                      image:
                        description: "An icon: a path under `/assets/Icons/`, or a base64 image URI."
                        type: string
                      name:
                        description: >-
                          Identifies the dashboard in SigNoz and cannot change. A DNS label; the
                          resource's name if left out.
                        type: string
                      schemaVersion:
                        description: "The version of this format: `v6` if left out."
                        type: string
                      spec:
                        properties:
                          display:
                            nullable: true
                            properties:
                              description:
                                type: string
                              name:
                                description: The title.
                                maxLength: 128
                                type: string
                            type: object
                          duration:
                            description: The time range shown at first, such as `1h`.
                            type: string
                          layouts:
                            description: The sections, top to bottom.
                            items:
                              properties:
                                kind:
                                  enum:
                                  - Grid
                                  type: string
                                spec:
                                  properties:
                                    display:
                                      nullable: true
                                      properties:
                                        collapse:
                                          nullable: true
                                          properties:
                                            open:
                                              type: boolean
                                          type: object
                                        title:
                                          maxLength: 256
                                          type: string
                                      type: object
                                    items:
                                      items:
                                        properties:
                                          content:
                                            nullable: true
                                            properties:
                                              $ref:
                                                description: "`#/spec/panels/<key>`. Each panel is placed at most once."
                                                type: string
                                            type: object
                                          height:
                                            format: int64
                                            type: integer
                                          width:
                                            format: int64
                                            type: integer
                                          x:
                                            description: The first column, from 0 to 11.
                                            format: int64
                                            type: integer
                                          "y":
                                            description: "The first row. In YAML, quote this key: a bare `y` means true."
                                            format: int64
                                            type: integer
                                        type: object
                                      maxItems: 100
                                      nullable: true
                                      type: array
                                    repeatVariable:
                                      type: string
                                  type: object
                              required:
                              - kind
                              - spec
                              type: object
                            maxItems: 500
                            nullable: true
                            type: array
                          links:
                            items:
                              properties:
                                name:
                                  type: string
                                renderVariables:
                                  type: boolean
                                targetBlank:
                                  type: boolean
                                tooltip:
                                  type: string
                                url:
                                  type: string
                              type: object
                            nullable: true
                            type: array
                          panels:
                            additionalProperties:
                              properties:
                                kind:
                                  enum:
                                  - Panel
                                  type: string
                                spec:
                                  properties:
                                    display:
                                      nullable: true
                                      properties:
                                        description:
                                          type: string
                                        name:
                                          description: The title.
                                          maxLength: 128
                                          type: string
                                      type: object
                                    links:
                                      items:
                                        properties:
                                          name:
                                            type: string
                                          renderVariables:
                                            type: boolean
                                          targetBlank:
                                            type: boolean
                                          tooltip:
                                            type: string
                                          url:
                                            type: string
                                        type: object
                                      nullable: true
                                      type: array
                                    plugin:
                                      description: How the result is drawn.
                                      properties:
                                        kind:
                                          enum:
                                          - signoz/TimeSeriesPanel
                                          - signoz/BarChartPanel
                                          - signoz/NumberPanel
                                          - signoz/PieChartPanel
                                          - signoz/TablePanel
                                          - signoz/HistogramPanel
                                          - signoz/ListPanel
                                          type: string
                                        spec:
                                          properties:
                                            axes:
                                              nullable: true
                                              properties:
                                                isLogScale:
                                                  type: boolean
                                                softMax:
                                                  nullable: true
                                                  type: number
                                                softMin:
                                                  nullable: true
                                                  type: number
                                              type: object
                                            chartAppearance:
                                              nullable: true
                                              properties:
                                                fillMode:
                                                  description: Defaults to `none`.
                                                  enum:
                                                  - none
                                                  - solid
                                                  - gradient
                                                  type: string
                                                lineInterpolation:
                                                  description: Defaults to `spline`.
                                                  enum:
                                                  - spline
                                                  - linear
                                                  - step_before
                                                  - step_after
                                                  type: string
                                                lineStyle:
                                                  description: Defaults to `solid`.
                                                  enum:
                                                  - solid
                                                  - dashed
                                                  type: string
                                                showPoints:
                                                  type: boolean
                                                spanGaps:
                                                  nullable: true
                                                  properties:
                                                    fillLessThan:
                                                      type: string
                                                    fillOnlyBelow:
                                                      type: boolean
                                                  type: object
                                              type: object
                                            formatting:
                                              nullable: true
                                              properties:
                                                columnUnits:
                                                  additionalProperties:
                                                    type: string
                                                  nullable: true
                                                  type: object
                                                decimalPrecision:
                                                  description: Defaults to `2`.
                                                  enum:
                                                  - 0
                                                  - 1
                                                  - 2
                                                  - 3
                                                  - 4
                                                  - "0"
                                                  - "1"
                                                  - "2"
                                                  - "3"
                                                  - "4"
                                                  - full
                                                  x-kubernetes-int-or-string: true
                                                unit:
                                                  type: string
                                              type: object
                                            histogramBuckets:
                                              nullable: true
                                              properties:
                                                bucketCount:
                                                  nullable: true
                                                  type: number
                                                bucketWidth:
                                                  nullable: true
                                                  type: number
                                                mergeAllActiveQueries:
                                                  type: boolean
                                              type: object
                                            legend:
                                              nullable: true
                                              properties:
                                                customColors:
                                                  additionalProperties:
                                                    type: string
                                                  description: A colour for each series, by its legend.
                                                  nullable: true
                                                  type: object
                                                mode:
                                                  description: Defaults to `list`.
                                                  enum:
                                                  - list
                                                  type: string
                                                position:
                                                  description: Defaults to `bottom`.
                                                  enum:
                                                  - bottom
                                                  - right
                                                  type: string
                                              type: object
                                            selectFields:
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
                                            thresholds:
                                              items:
                                                properties:
                                                  color:
                                                    type: string
                                                  columnName:
                                                    type: string
                                                  format:
                                                    description: Defaults to `text`.
                                                    enum:
                                                    - text
                                                    - background
                                                    type: string
                                                  label:
                                                    type: string
                                                  operator:
                                                    description: Defaults to `above`.
                                                    enum:
                                                    - above
                                                    - above_or_equal
                                                    - below
                                                    - below_or_equal
                                                    - equal
                                                    - not_equal
                                                    type: string
                                                  unit:
                                                    type: string
                                                  value:
                                                    type: number
                                                required:
                                                - value
                                                - color
                                                type: object
                                              nullable: true
                                              type: array
                                            visualization:
                                              nullable: true
                                              properties:
                                                fillSpans:
                                                  type: boolean
                                                stackedBarChart:
                                                  type: boolean
                                                timePreference:
                                                  description: Defaults to `global_time`.
                                                  enum:
                                                  - global_time
                                                  - last_5_min
                                                  - last_15_min
                                                  - last_30_min
                                                  - last_1_hr
                                                  - last_6_hr
                                                  - last_1_day
                                                  - last_3_days
                                                  - last_1_week
                                                  - last_1_month
                                                  type: string
                                              type: object
                                          type: object
                                      required:
                                      - kind
                                      - spec
                                      type: object
                                      x-kubernetes-validations:
                                      - message: >-
                                          the spec of kind signoz/TimeSeriesPanel takes only visualization, formatting,
                                          chartAppearance, axes, legend, thresholds
                                        rule: >-
                                          self.kind != 'signoz/TimeSeriesPanel' || !has(self.spec) ||
                                          !(has(self.spec.histogramBuckets) || has(self.spec.selectFields))
                                      - message: >-
                                          the spec of kind signoz/BarChartPanel takes only visualization, formatting,
                                          axes, legend, thresholds
                                        rule: >-
                                          self.kind != 'signoz/BarChartPanel' || !has(self.spec) ||
                                          !(has(self.spec.chartAppearance) || has(self.spec.histogramBuckets) || has(self.spec.selectFields))
                                      - message: >-
                                          the spec of kind signoz/NumberPanel takes only visualization, formatting,
                                          thresholds
                                        rule: >-
                                          self.kind != 'signoz/NumberPanel' || !has(self.spec) ||
                                          !(has(self.spec.chartAppearance) || has(self.spec.axes) || has(self.spec.legend) ||
                                          has(self.spec.histogramBuckets) || has(self.spec.selectFields))
                                      - message: >-
                                          the spec of kind signoz/PieChartPanel takes only visualization, formatting,
                                          legend
                                        rule: >-
                                          self.kind != 'signoz/PieChartPanel' || !has(self.spec) ||
                                          !(has(self.spec.chartAppearance) || has(self.spec.axes) || has(self.spec.thresholds) ||
                                          has(self.spec.histogramBuckets) || has(self.spec.selectFields))
                                      - message: >-
                                          the spec of kind signoz/TablePanel takes only visualization, formatting,
                                          thresholds
                                        rule: >-
                                          self.kind != 'signoz/TablePanel' || !has(self.spec) ||
                                          !(has(self.spec.chartAppearance) || has(self.spec.axes) || has(self.spec.legend) ||
                                          has(self.spec.histogramBuckets) || has(self.spec.selectFields))
                                      - message: the spec of kind signoz/HistogramPanel takes only histogramBuckets, legend
                                        rule: >-
                                          self.kind != 'signoz/HistogramPanel' || !has(self.spec) ||
                                          !(has(self.spec.visualization) || has(self.spec.formatting) || has(self.spec.chartAppearance) ||
                                          has(self.spec.axes) || has(self.spec.thresholds) || has(self.spec.selectFields))
                                      - message: the spec of kind signoz/ListPanel takes only selectFields
                                        rule: >-
                                          self.kind != 'signoz/ListPanel' || !has(self.spec) ||
                                          !(has(self.spec.visualization) || has(self.spec.formatting) || has(self.spec.chartAppearance) ||
                                          has(self.spec.axes) || has(self.spec.legend) || has(self.spec.thresholds) ||
                                          has(self.spec.histogramBuckets))
                                    queries:
                                      description: Exactly one. `signoz/CompositeQuery` holds several.
                                      items:
                                        properties:
                                          kind:
                                            description: "The form of the result: series over time, single numbers, rows or traces."
                                            enum:
                                            - time_series
                                            - scalar
                                            - raw
                                            - raw_stream
                                            - trace
                                            - distribution
                                            type: string
                                          spec:
                                            properties:
                                              name:
                                                type: string
                                              plugin:
                                                properties:
                                                  kind:
                                                    enum:
                                                    - signoz/BuilderQuery
                                                    - signoz/CompositeQuery
                                                    - signoz/Formula
                                                    - signoz/TraceOperator
                                                    - signoz/PromQLQuery
                                                    - signoz/ClickHouseSQL
                                                    type: string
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
                                                required:
                                                - kind
                                                - spec
                                                type: object
                                                x-kubernetes-validations:
                                                - message: >-
                                                    the spec of kind signoz/BuilderQuery takes only name, legend, disabled, having,
                                                    order, limit, functions, filter, aggregations, groupBy, selectFields,
                                                    stepInterval, offset, cursor, signal, source, limitBy, secondaryAggregations
                                                  rule: >-
                                                    self.kind != 'signoz/BuilderQuery' || !has(self.spec) ||
                                                    !(has(self.spec.queries) || has(self.spec.expression) || has(self.spec.returnSpansFrom) ||
                                                    has(self.spec.query) || has(self.spec.step) || has(self.spec.stats))
                                                - message: the spec of kind signoz/CompositeQuery takes only queries
                                                  rule: >-
                                                    self.kind != 'signoz/CompositeQuery' || !has(self.spec) ||
                                                    !(has(self.spec.name) || has(self.spec.legend) || has(self.spec.disabled) || has(self.spec.having) ||
                                                    has(self.spec.order) || has(self.spec.limit) || has(self.spec.functions) ||
                                                    has(self.spec.filter) || has(self.spec.aggregations) || has(self.spec.groupBy) ||
                                                    has(self.spec.selectFields) || has(self.spec.stepInterval) || has(self.spec.offset)
                                                    || has(self.spec.cursor) || has(self.spec.signal) || has(self.spec.source) ||
                                                    has(self.spec.limitBy) || has(self.spec.secondaryAggregations) ||
                                                    has(self.spec.expression) || has(self.spec.returnSpansFrom) || has(self.spec.query) ||
                                                    has(self.spec.step) || has(self.spec.stats))
                                                - message: >-
                                                    the spec of kind signoz/Formula takes only name, legend, disabled, having,
                                                    order, limit, functions, expression
                                                  rule: >-
                                                    self.kind != 'signoz/Formula' || !has(self.spec) || !(has(self.spec.filter) ||
                                                    has(self.spec.aggregations) || has(self.spec.groupBy) ||
                                                    has(self.spec.selectFields) || has(self.spec.stepInterval) || has(self.spec.offset) ||
                                                    has(self.spec.cursor) || has(self.spec.signal) || has(self.spec.source) || has(self.spec.limitBy)
                                                    || has(self.spec.secondaryAggregations) || has(self.spec.queries) ||
                                                    has(self.spec.returnSpansFrom) || has(self.spec.query) || has(self.spec.step) ||
                                                    has(self.spec.stats))
                                                - message: >-
                                                    the spec of kind signoz/TraceOperator takes only name, legend, disabled,
                                                    having, order, limit, functions, filter, aggregations, groupBy, selectFields,
                                                    stepInterval, offset, cursor, expression, returnSpansFrom
                                                  rule: >-
                                                    self.kind != 'signoz/TraceOperator' || !has(self.spec) ||
                                                    !(has(self.spec.signal) || has(self.spec.source) || has(self.spec.limitBy) ||
                                                    has(self.spec.secondaryAggregations) || has(self.spec.queries) || has(self.spec.query) ||
                                                    has(self.spec.step) || has(self.spec.stats))
                                                - message: >-
                                                    the spec of kind signoz/PromQLQuery takes only name, legend, disabled, query,
                                                    step, stats
                                                  rule: >-
                                                    self.kind != 'signoz/PromQLQuery' || !has(self.spec) || !(has(self.spec.having)
                                                    || has(self.spec.order) || has(self.spec.limit) || has(self.spec.functions) ||
                                                    has(self.spec.filter) || has(self.spec.aggregations) || has(self.spec.groupBy) ||
                                                    has(self.spec.selectFields) || has(self.spec.stepInterval) ||
                                                    has(self.spec.offset) || has(self.spec.cursor) || has(self.spec.signal) || has(self.spec.source) ||
                                                    has(self.spec.limitBy) || has(self.spec.secondaryAggregations) ||
                                                    has(self.spec.queries) || has(self.spec.expression) || has(self.spec.returnSpansFrom))
                                                - message: the spec of kind signoz/ClickHouseSQL takes only name, legend, disabled, query
                                                  rule: >-
                                                    self.kind != 'signoz/ClickHouseSQL' || !has(self.spec) ||
                                                    !(has(self.spec.having) || has(self.spec.order) || has(self.spec.limit) || has(self.spec.functions) ||
                                                    has(self.spec.filter) || has(self.spec.aggregations) || has(self.spec.groupBy)
                                                    || has(self.spec.selectFields) || has(self.spec.stepInterval) ||
                                                    has(self.spec.offset) || has(self.spec.cursor) || has(self.spec.signal) || has(self.spec.source)
                                                    || has(self.spec.limitBy) || has(self.spec.secondaryAggregations) ||
                                                    has(self.spec.queries) || has(self.spec.expression) || has(self.spec.returnSpansFrom) ||
                                                    has(self.spec.step) || has(self.spec.stats))
                                                - message: kind signoz/BuilderQuery needs spec.signal
                                                  rule: self.kind != 'signoz/BuilderQuery' || (has(self.spec) && has(self.spec.signal))
                                            required:
                                            - plugin
                                            type: object
                                        required:
                                        - kind
                                        - spec
                                        type: object
                                      maxItems: 1
                                      type: array
                                  required:
                                  - plugin
                                  - queries
                                  type: object
                              required:
                              - kind
                              - spec
                              type: object
                            description: The panels, by a key of your choice.
                            maxProperties: 1000
                            nullable: true
                            type: object
                          refreshInterval:
                            type: string
                          variables:
                            items:
                              properties:
                                kind:
                                  enum:
                                  - ListVariable
                                  - TextVariable
                                  type: string
                                spec:
                                  properties:
                                    allowAllValue:
                                      description: Offers "all". Needs `allowMultiple`.
                                      type: boolean
                                    allowMultiple:
                                      type: boolean
                                    capturingRegexp:
                                      type: string
                                    constant:
                                      type: boolean
                                    customAllValue:
                                      type: string
                                    defaultValue:
                                      description: One value, or a list of them with `allowMultiple`.
                                      x-kubernetes-preserve-unknown-fields: true
                                    display:
                                      nullable: true
                                      properties:
                                        description:
                                          type: string
                                        name:
                                          description: The title.
                                          maxLength: 128
                                          type: string
                                      type: object
                                    name:
                                      description: Queries refer to the variable as `$name`.
                                      type: string
                                    plugin:
                                      description: Where the values come from.
                                      nullable: true
                                      properties:
                                        kind:
                                          enum:
                                          - signoz/DynamicVariable
                                          - signoz/QueryVariable
                                          - signoz/CustomVariable
                                          type: string
                                        spec:
                                          properties:
                                            customValue:
                                              description: The values, separated by commas.
                                              type: string
                                            name:
                                              description: The field whose values are offered.
                                              type: string
                                            queryValue:
                                              description: ClickHouse SQL that returns the values.
                                              type: string
                                            signal:
                                              description: Defaults to `all`.
                                              enum:
                                              - all
                                              - metrics
                                              - logs
                                              - traces
                                              type: string
                                          type: object
                                      required:
                                      - kind
                                      - spec
                                      type: object
                                      x-kubernetes-validations:
                                      - message: the spec of kind signoz/DynamicVariable takes only name, signal
                                        rule: >-
                                          self.kind != 'signoz/DynamicVariable' || !has(self.spec) ||
                                          !(has(self.spec.queryValue) || has(self.spec.customValue))
                                      - message: the spec of kind signoz/QueryVariable takes only queryValue
                                        rule: >-
                                          self.kind != 'signoz/QueryVariable' || !has(self.spec) || !(has(self.spec.name)
                                          || has(self.spec.signal) || has(self.spec.customValue))
                                      - message: the spec of kind signoz/CustomVariable takes only customValue
                                        rule: >-
                                          self.kind != 'signoz/CustomVariable' || !has(self.spec) ||
                                          !(has(self.spec.name) || has(self.spec.signal) || has(self.spec.queryValue))
                                      - message: kind signoz/DynamicVariable needs spec.name
                                        rule: self.kind != 'signoz/DynamicVariable' || (has(self.spec) && has(self.spec.name))
                                      - message: kind signoz/QueryVariable needs spec.queryValue
                                        rule: >-
                                          self.kind != 'signoz/QueryVariable' || (has(self.spec) &&
                                          has(self.spec.queryValue))
                                      - message: kind signoz/CustomVariable needs spec.customValue
                                        rule: >-
                                          self.kind != 'signoz/CustomVariable' || (has(self.spec) &&
                                          has(self.spec.customValue))
                                    sort:
                                      description: Defaults to `none`.
                                      enum:
                                      - none
                                      - alphabetical-asc
                                      - alphabetical-desc
                                      - alphabetical-ci-asc
                                      - alphabetical-ci-desc
                                      - numerical-asc
                                      - numerical-desc
                                      type: string
                                    value:
                                      type: string
                                  required:
                                  - name
                                  type: object
                              required:
                              - kind
                              - spec
                              type: object
                              x-kubernetes-validations:
                              - message: >-
                                  the spec of kind ListVariable takes only name, display, plugin, defaultValue,
                                  allowMultiple, allowAllValue, sort, customAllValue, capturingRegexp
                                rule: >-
                                  self.kind != 'ListVariable' || !has(self.spec) || !(has(self.spec.value) ||
                                  has(self.spec.constant))
                              - message: the spec of kind TextVariable takes only name, display, value, constant
                                rule: >-
                                  self.kind != 'TextVariable' || !has(self.spec) || !(has(self.spec.plugin) ||
                                  has(self.spec.allowMultiple) || has(self.spec.allowAllValue) || has(self.spec.sort)
                                  || has(self.spec.customAllValue) || has(self.spec.capturingRegexp))
                              - message: kind ListVariable needs spec.name
                                rule: self.kind != 'ListVariable' || (has(self.spec) && has(self.spec.name))
                              - message: kind TextVariable needs spec.name
                                rule: self.kind != 'TextVariable' || (has(self.spec) && has(self.spec.name))
                            maxItems: 1000
                            nullable: true
                            type: array
                        type: object
                      tags:
                        items:
                          properties:
                            key:
                              maxLength: 32
                              type: string
                            value:
                              maxLength: 32
                              type: string
                          required:
                          - key
                          - value
                          type: object
                        maxItems: 10
                        nullable: true
                        type: array
                    required:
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
