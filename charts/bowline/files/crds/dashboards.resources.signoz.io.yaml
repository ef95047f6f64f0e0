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
                    description: "The typed form. Nothing in it is pruned: a mistake is refused by the webhook and never sent."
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
                            x-kubernetes-preserve-unknown-fields: true
                          duration:
                            description: The time range shown at first, such as `1h`.
                            type: string
                          layouts:
                            description: The sections, top to bottom.
                            items:
                              properties:
                                kind:
                                  description: "Known values: `Grid`."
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
                                          x-kubernetes-preserve-unknown-fields: true
                                        title:
                                          maxLength: 256
                                          type: string
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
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
                                            x-kubernetes-preserve-unknown-fields: true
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
                                        x-kubernetes-preserve-unknown-fields: true
                                      maxItems: 100
                                      nullable: true
                                      type: array
                                    repeatVariable:
                                      type: string
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                              required:
                              - kind
                              - spec
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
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
                              x-kubernetes-preserve-unknown-fields: true
                            nullable: true
                            type: array
                          panels:
                            additionalProperties:
                              properties:
                                kind:
                                  description: "Known values: `Panel`."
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
                                      x-kubernetes-preserve-unknown-fields: true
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
                                        x-kubernetes-preserve-unknown-fields: true
                                      nullable: true
                                      type: array
                                    plugin:
                                      description: How the result is drawn.
                                      properties:
                                        kind:
                                          description: "Known values: `signoz/TimeSeriesPanel`, `signoz/BarChartPanel`, `signoz/NumberPanel`, `signoz/PieChartPanel`, `signoz/TablePanel`, `signoz/HistogramPanel`, `signoz/ListPanel`, `signoz/AreaChartPanel`, `signoz/HeatmapPanel`, `signoz/ScatterPlotPanel`, `signoz/TextPanel`."
                                          type: string
                                        spec:
                                          properties:
                                            axes:
                                              nullable: true
                                              properties:
                                                isLogScale:
                                                  nullable: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                                softMax:
                                                  nullable: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                                softMin:
                                                  nullable: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                                x:
                                                  nullable: true
                                                  properties:
                                                    label:
                                                      nullable: true
                                                      x-kubernetes-preserve-unknown-fields: true
                                                    scale:
                                                      description: "Known values: `auto`, `linear`, `log`, `symlog`. Defaults to `auto`."
                                                      nullable: true
                                                      x-kubernetes-preserve-unknown-fields: true
                                                    softMax:
                                                      nullable: true
                                                      x-kubernetes-preserve-unknown-fields: true
                                                    softMin:
                                                      nullable: true
                                                      x-kubernetes-preserve-unknown-fields: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                                "y":
                                                  nullable: true
                                                  properties:
                                                    label:
                                                      nullable: true
                                                      x-kubernetes-preserve-unknown-fields: true
                                                    scale:
                                                      description: "Known values: `auto`, `linear`, `log`, `symlog`. Defaults to `auto`."
                                                      nullable: true
                                                      x-kubernetes-preserve-unknown-fields: true
                                                    softMax:
                                                      nullable: true
                                                      x-kubernetes-preserve-unknown-fields: true
                                                    softMin:
                                                      nullable: true
                                                      x-kubernetes-preserve-unknown-fields: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                              x-kubernetes-preserve-unknown-fields: true
                                            chartAppearance:
                                              nullable: true
                                              properties:
                                                colors:
                                                  nullable: true
                                                  properties:
                                                    fill:
                                                      description: The colour in `opacity` mode.
                                                      nullable: true
                                                      x-kubernetes-preserve-unknown-fields: true
                                                    maxCount:
                                                      nullable: true
                                                      x-kubernetes-preserve-unknown-fields: true
                                                    minCount:
                                                      nullable: true
                                                      x-kubernetes-preserve-unknown-fields: true
                                                    mode:
                                                      description: "Known values: `palette`, `opacity`. Defaults to `palette`."
                                                      nullable: true
                                                      x-kubernetes-preserve-unknown-fields: true
                                                    palette:
                                                      description: "Known values: `lava`, `beacon`, `ember`, `graphite`, `ice`, `lagoon`, `moss`, `orchid`, `rust`, `verdant`. Defaults to `lava`."
                                                      nullable: true
                                                      x-kubernetes-preserve-unknown-fields: true
                                                    scale:
                                                      description: "Known values: `log`, `sqrt`, `linear`. Defaults to `log`."
                                                      nullable: true
                                                      x-kubernetes-preserve-unknown-fields: true
                                                    steps:
                                                      nullable: true
                                                      x-kubernetes-preserve-unknown-fields: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                                fillMode:
                                                  description: "Known values: `none`, `solid`, `gradient`."
                                                  nullable: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                                fillOpacity:
                                                  description: From 0, transparent, to 1.
                                                  nullable: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                                lineInterpolation:
                                                  description: "Known values: `spline`, `linear`, `step_before`, `step_after`. Defaults to `spline`."
                                                  nullable: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                                lineStyle:
                                                  description: "Known values: `solid`, `dashed`. Defaults to `solid`."
                                                  nullable: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                                points:
                                                  nullable: true
                                                  properties:
                                                    maxSize:
                                                      nullable: true
                                                      x-kubernetes-preserve-unknown-fields: true
                                                    minSize:
                                                      nullable: true
                                                      x-kubernetes-preserve-unknown-fields: true
                                                    opacity:
                                                      nullable: true
                                                      x-kubernetes-preserve-unknown-fields: true
                                                    size:
                                                      nullable: true
                                                      x-kubernetes-preserve-unknown-fields: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                                showPoints:
                                                  nullable: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                                spanGaps:
                                                  nullable: true
                                                  properties:
                                                    fillLessThan:
                                                      nullable: true
                                                      x-kubernetes-preserve-unknown-fields: true
                                                    fillOnlyBelow:
                                                      nullable: true
                                                      x-kubernetes-preserve-unknown-fields: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                              x-kubernetes-preserve-unknown-fields: true
                                            dimensions:
                                              description: The columns of the result that place, size and colour each point.
                                              nullable: true
                                              properties:
                                                colorBy:
                                                  items:
                                                    nullable: true
                                                    x-kubernetes-preserve-unknown-fields: true
                                                  nullable: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                                sizeBy:
                                                  nullable: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                                x:
                                                  nullable: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                                "y":
                                                  nullable: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                              x-kubernetes-preserve-unknown-fields: true
                                            formatting:
                                              nullable: true
                                              properties:
                                                columnUnits:
                                                  additionalProperties:
                                                    nullable: true
                                                    x-kubernetes-preserve-unknown-fields: true
                                                  nullable: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                                decimalPrecision:
                                                  description: "Known values: `0`, `1`, `2`, `3`, `4`, `full`. Defaults to `2`."
                                                  nullable: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                                unit:
                                                  nullable: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                              x-kubernetes-preserve-unknown-fields: true
                                            headerOptions:
                                              nullable: true
                                              properties:
                                                hide:
                                                  nullable: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                              x-kubernetes-preserve-unknown-fields: true
                                            histogramBuckets:
                                              nullable: true
                                              properties:
                                                bucketCount:
                                                  nullable: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                                bucketWidth:
                                                  nullable: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                                mergeAllActiveQueries:
                                                  nullable: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                              x-kubernetes-preserve-unknown-fields: true
                                            legend:
                                              nullable: true
                                              properties:
                                                customColors:
                                                  additionalProperties:
                                                    nullable: true
                                                    x-kubernetes-preserve-unknown-fields: true
                                                  description: A colour for each series, by its legend.
                                                  nullable: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                                mode:
                                                  description: "Known values: `list`, `table`. Defaults to `list`."
                                                  nullable: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                                position:
                                                  description: "Known values: `bottom`, `right`. Defaults to `bottom`."
                                                  nullable: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                              x-kubernetes-preserve-unknown-fields: true
                                            mode:
                                              description: "Known values: `markdown`. Defaults to `markdown`."
                                              nullable: true
                                              x-kubernetes-preserve-unknown-fields: true
                                            presentation:
                                              nullable: true
                                              properties:
                                                background:
                                                  nullable: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                                textAlign:
                                                  description: "Known values: `left`, `center`, `right`. Defaults to `left`."
                                                  nullable: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                                verticalAlign:
                                                  description: "Known values: `top`, `center`, `bottom`. Defaults to `top`."
                                                  nullable: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                              x-kubernetes-preserve-unknown-fields: true
                                            selectFields:
                                              items:
                                                nullable: true
                                                properties:
                                                  description:
                                                    nullable: true
                                                    x-kubernetes-preserve-unknown-fields: true
                                                  fieldContext:
                                                    description: "Known values: `resource`, `attribute`, `tag`, `point`, `span`, `spanfield`, `log`, `logfield`, `trace`, `tracefield`, `metric`, `body`, `scope`, `event`."
                                                    nullable: true
                                                    x-kubernetes-preserve-unknown-fields: true
                                                  fieldDataType:
                                                    description: "Known values: `string`, `str`, `bool`, `int64`, `number`, `float64`, `float32`, `float`, `double`, `decimal`, `int`, `int8`, `int16`, `int32`, `uint`, `uint8`, `uint16`, `uint32`, `uint64`, `[]string`, `string[]`, `[]bool`, `bool[]`, `[]int64`, `int64[]`, `[]float64`, `float64[]`, `[]number`, `number[]`, `[]json`, `json[]`, `[]dynamic`, `dynamic[]`."
                                                    nullable: true
                                                    x-kubernetes-preserve-unknown-fields: true
                                                  name:
                                                    nullable: true
                                                    x-kubernetes-preserve-unknown-fields: true
                                                  signal:
                                                    description: "Known values: `metrics`, `logs`, `traces`."
                                                    nullable: true
                                                    x-kubernetes-preserve-unknown-fields: true
                                                  unit:
                                                    nullable: true
                                                    x-kubernetes-preserve-unknown-fields: true
                                                x-kubernetes-preserve-unknown-fields: true
                                              nullable: true
                                              x-kubernetes-preserve-unknown-fields: true
                                            text:
                                              description: What a text panel shows.
                                              nullable: true
                                              x-kubernetes-preserve-unknown-fields: true
                                            thresholds:
                                              items:
                                                nullable: true
                                                properties:
                                                  color:
                                                    nullable: true
                                                    x-kubernetes-preserve-unknown-fields: true
                                                  columnName:
                                                    nullable: true
                                                    x-kubernetes-preserve-unknown-fields: true
                                                  format:
                                                    description: "Known values: `text`, `background`. Defaults to `text`."
                                                    nullable: true
                                                    x-kubernetes-preserve-unknown-fields: true
                                                  label:
                                                    nullable: true
                                                    x-kubernetes-preserve-unknown-fields: true
                                                  operator:
                                                    description: "Known values: `above`, `above_or_equal`, `below`, `below_or_equal`, `equal`, `not_equal`. Defaults to `above`."
                                                    nullable: true
                                                    x-kubernetes-preserve-unknown-fields: true
                                                  unit:
                                                    nullable: true
                                                    x-kubernetes-preserve-unknown-fields: true
                                                  value:
                                                    nullable: true
                                                    x-kubernetes-preserve-unknown-fields: true
                                                x-kubernetes-preserve-unknown-fields: true
                                              nullable: true
                                              x-kubernetes-preserve-unknown-fields: true
                                            visualization:
                                              nullable: true
                                              properties:
                                                fillSpans:
                                                  nullable: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                                stack:
                                                  description: "Known values: `none`, `normal`, `percent`. Defaults to `none`."
                                                  nullable: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                                stackedBarChart:
                                                  nullable: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                                timePreference:
                                                  description: "Known values: `global_time`, `last_5_min`, `last_15_min`, `last_30_min`, `last_1_hr`, `last_6_hr`, `last_1_day`, `last_3_days`, `last_1_week`, `last_1_month`. Defaults to `global_time`."
                                                  nullable: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                              x-kubernetes-preserve-unknown-fields: true
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                      required:
                                      - kind
                                      - spec
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                    queries:
                                      description: Exactly one, or none for a text panel. `signoz/CompositeQuery` holds several.
                                      items:
                                        properties:
                                          kind:
                                            description: "The form of the result: series over time, single numbers, rows or traces. Known values: `time_series`, `scalar`, `raw`, `raw_stream`, `trace`, `distribution`, `heatmap`."
                                            type: string
                                          spec:
                                            properties:
                                              name:
                                                type: string
                                              plugin:
                                                properties:
                                                  kind:
                                                    description: "Known values: `signoz/BuilderQuery`, `signoz/AIBuilderQuery`, `signoz/CompositeQuery`, `signoz/Formula`, `signoz/TraceOperator`, `signoz/PromQLQuery`, `signoz/ClickHouseSQL`."
                                                    type: string
                                                  spec:
                                                    properties:
                                                      aggregations:
                                                        items:
                                                          nullable: true
                                                          properties:
                                                            alias:
                                                              nullable: true
                                                              x-kubernetes-preserve-unknown-fields: true
                                                            comparisonSpaceAggregationParam:
                                                              nullable: true
                                                              properties:
                                                                operator:
                                                                  nullable: true
                                                                  x-kubernetes-preserve-unknown-fields: true
                                                                threshold:
                                                                  nullable: true
                                                                  x-kubernetes-preserve-unknown-fields: true
                                                              x-kubernetes-preserve-unknown-fields: true
                                                            expression:
                                                              description: For logs and traces, such as `p99(duration_nano)`.
                                                              nullable: true
                                                              x-kubernetes-preserve-unknown-fields: true
                                                            metricName:
                                                              description: For metrics, as are the fields that aggregate and reduce.
                                                              nullable: true
                                                              x-kubernetes-preserve-unknown-fields: true
                                                            reduceTo:
                                                              description: "Known values: `last`, `sum`, `avg`, `median`, `min`, `max`, `count`."
                                                              nullable: true
                                                              x-kubernetes-preserve-unknown-fields: true
                                                            spaceAggregation:
                                                              description: "Known values: `sum`, `avg`, `min`, `max`, `count`, `p50`, `p75`, `p90`, `p95`, `p99`."
                                                              nullable: true
                                                              x-kubernetes-preserve-unknown-fields: true
                                                            temporality:
                                                              description: "Known values: `cumulative`, `delta`, `unspecified`."
                                                              nullable: true
                                                              x-kubernetes-preserve-unknown-fields: true
                                                            timeAggregation:
                                                              description: "Known values: `rate`, `increase`, `latest`, `sum`, `avg`, `min`, `max`, `count`, `count_distinct`."
                                                              nullable: true
                                                              x-kubernetes-preserve-unknown-fields: true
                                                          x-kubernetes-preserve-unknown-fields: true
                                                        nullable: true
                                                        x-kubernetes-preserve-unknown-fields: true
                                                      bucketOptions:
                                                        description: How a heatmap groups values.
                                                        nullable: true
                                                        properties:
                                                          kind:
                                                            description: "Known values: `linear`, `log`."
                                                            nullable: true
                                                            x-kubernetes-preserve-unknown-fields: true
                                                          spec:
                                                            nullable: true
                                                            properties:
                                                              maxValue:
                                                                nullable: true
                                                                x-kubernetes-preserve-unknown-fields: true
                                                              numBuckets:
                                                                nullable: true
                                                                x-kubernetes-preserve-unknown-fields: true
                                                              scale:
                                                                nullable: true
                                                                x-kubernetes-preserve-unknown-fields: true
                                                            x-kubernetes-preserve-unknown-fields: true
                                                        x-kubernetes-preserve-unknown-fields: true
                                                      cursor:
                                                        nullable: true
                                                        x-kubernetes-preserve-unknown-fields: true
                                                      disabled:
                                                        description: Hides the result. Formulas can still use it.
                                                        nullable: true
                                                        x-kubernetes-preserve-unknown-fields: true
                                                      expression:
                                                        description: Combines other queries by name, such as `A / B`, or `A => B` for traces.
                                                        nullable: true
                                                        x-kubernetes-preserve-unknown-fields: true
                                                      filter:
                                                        description: Selects data, such as `service.name = 'cart'`.
                                                        nullable: true
                                                        properties:
                                                          expression:
                                                            nullable: true
                                                            x-kubernetes-preserve-unknown-fields: true
                                                        x-kubernetes-preserve-unknown-fields: true
                                                      functions:
                                                        description: Applied to each series, in order.
                                                        items:
                                                          nullable: true
                                                          properties:
                                                            args:
                                                              items:
                                                                nullable: true
                                                                properties:
                                                                  name:
                                                                    nullable: true
                                                                    x-kubernetes-preserve-unknown-fields: true
                                                                  value:
                                                                    nullable: true
                                                                    x-kubernetes-preserve-unknown-fields: true
                                                                x-kubernetes-preserve-unknown-fields: true
                                                              nullable: true
                                                              x-kubernetes-preserve-unknown-fields: true
                                                            name:
                                                              description: "Known values: `absolute`, `anomaly`, `clampMax`, `clampMin`, `cumulativeSum`, `cutOffMax`, `cutOffMin`, `ewma3`, `ewma5`, `ewma7`, `fillZero`, `log10`, `log2`, `median3`, `median5`, `median7`, `runningDiff`, `timeShift`."
                                                              nullable: true
                                                              x-kubernetes-preserve-unknown-fields: true
                                                          x-kubernetes-preserve-unknown-fields: true
                                                        nullable: true
                                                        x-kubernetes-preserve-unknown-fields: true
                                                      groupBy:
                                                        items:
                                                          nullable: true
                                                          properties:
                                                            description:
                                                              nullable: true
                                                              x-kubernetes-preserve-unknown-fields: true
                                                            fieldContext:
                                                              description: "Known values: `resource`, `attribute`, `tag`, `point`, `span`, `spanfield`, `log`, `logfield`, `trace`, `tracefield`, `metric`, `body`, `scope`, `event`."
                                                              nullable: true
                                                              x-kubernetes-preserve-unknown-fields: true
                                                            fieldDataType:
                                                              description: "Known values: `string`, `str`, `bool`, `int64`, `number`, `float64`, `float32`, `float`, `double`, `decimal`, `int`, `int8`, `int16`, `int32`, `uint`, `uint8`, `uint16`, `uint32`, `uint64`, `[]string`, `string[]`, `[]bool`, `bool[]`, `[]int64`, `int64[]`, `[]float64`, `float64[]`, `[]number`, `number[]`, `[]json`, `json[]`, `[]dynamic`, `dynamic[]`."
                                                              nullable: true
                                                              x-kubernetes-preserve-unknown-fields: true
                                                            name:
                                                              nullable: true
                                                              x-kubernetes-preserve-unknown-fields: true
                                                            signal:
                                                              description: "Known values: `metrics`, `logs`, `traces`."
                                                              nullable: true
                                                              x-kubernetes-preserve-unknown-fields: true
                                                            unit:
                                                              nullable: true
                                                              x-kubernetes-preserve-unknown-fields: true
                                                          x-kubernetes-preserve-unknown-fields: true
                                                        nullable: true
                                                        x-kubernetes-preserve-unknown-fields: true
                                                      having:
                                                        description: Filters the aggregated result.
                                                        nullable: true
                                                        properties:
                                                          expression:
                                                            nullable: true
                                                            x-kubernetes-preserve-unknown-fields: true
                                                        x-kubernetes-preserve-unknown-fields: true
                                                      legend:
                                                        description: Names each series; `{{label}}` stands for a label's value.
                                                        nullable: true
                                                        x-kubernetes-preserve-unknown-fields: true
                                                      limit:
                                                        nullable: true
                                                        x-kubernetes-preserve-unknown-fields: true
                                                      limitBy:
                                                        nullable: true
                                                        properties:
                                                          keys:
                                                            items:
                                                              nullable: true
                                                              x-kubernetes-preserve-unknown-fields: true
                                                            nullable: true
                                                            x-kubernetes-preserve-unknown-fields: true
                                                          value:
                                                            nullable: true
                                                            x-kubernetes-preserve-unknown-fields: true
                                                        x-kubernetes-preserve-unknown-fields: true
                                                      name:
                                                        description: What formulas and rules call this query, such as `A`.
                                                        nullable: true
                                                        x-kubernetes-preserve-unknown-fields: true
                                                      offset:
                                                        nullable: true
                                                        x-kubernetes-preserve-unknown-fields: true
                                                      order:
                                                        items:
                                                          nullable: true
                                                          properties:
                                                            direction:
                                                              description: "Known values: `asc`, `desc`."
                                                              nullable: true
                                                              x-kubernetes-preserve-unknown-fields: true
                                                            key:
                                                              nullable: true
                                                              properties:
                                                                description:
                                                                  nullable: true
                                                                  x-kubernetes-preserve-unknown-fields: true
                                                                fieldContext:
                                                                  description: "Known values: `resource`, `attribute`, `tag`, `point`, `span`, `spanfield`, `log`, `logfield`, `trace`, `tracefield`, `metric`, `body`, `scope`, `event`."
                                                                  nullable: true
                                                                  x-kubernetes-preserve-unknown-fields: true
                                                                fieldDataType:
                                                                  description: "Known values: `string`, `str`, `bool`, `int64`, `number`, `float64`, `float32`, `float`, `double`, `decimal`, `int`, `int8`, `int16`, `int32`, `uint`, `uint8`, `uint16`, `uint32`, `uint64`, `[]string`, `string[]`, `[]bool`, `bool[]`, `[]int64`, `int64[]`, `[]float64`, `float64[]`, `[]number`, `number[]`, `[]json`, `json[]`, `[]dynamic`, `dynamic[]`."
                                                                  nullable: true
                                                                  x-kubernetes-preserve-unknown-fields: true
                                                                name:
                                                                  nullable: true
                                                                  x-kubernetes-preserve-unknown-fields: true
                                                                signal:
                                                                  description: "Known values: `metrics`, `logs`, `traces`."
                                                                  nullable: true
                                                                  x-kubernetes-preserve-unknown-fields: true
                                                                unit:
                                                                  nullable: true
                                                                  x-kubernetes-preserve-unknown-fields: true
                                                              x-kubernetes-preserve-unknown-fields: true
                                                          x-kubernetes-preserve-unknown-fields: true
                                                        nullable: true
                                                        x-kubernetes-preserve-unknown-fields: true
                                                      queries:
                                                        items:
                                                          nullable: true
                                                          properties:
                                                            spec:
                                                              nullable: true
                                                              properties:
                                                                aggregations:
                                                                  items:
                                                                    nullable: true
                                                                    properties:
                                                                      alias:
                                                                        nullable: true
                                                                        x-kubernetes-preserve-unknown-fields: true
                                                                      comparisonSpaceAggregationParam:
                                                                        nullable: true
                                                                        properties:
                                                                          operator:
                                                                            nullable: true
                                                                            x-kubernetes-preserve-unknown-fields: true
                                                                          threshold:
                                                                            nullable: true
                                                                            x-kubernetes-preserve-unknown-fields: true
                                                                        x-kubernetes-preserve-unknown-fields: true
                                                                      expression:
                                                                        description: For logs and traces, such as `p99(duration_nano)`.
                                                                        nullable: true
                                                                        x-kubernetes-preserve-unknown-fields: true
                                                                      metricName:
                                                                        description: For metrics, as are the fields that aggregate and reduce.
                                                                        nullable: true
                                                                        x-kubernetes-preserve-unknown-fields: true
                                                                      reduceTo:
                                                                        description: "Known values: `last`, `sum`, `avg`, `median`, `min`, `max`, `count`."
                                                                        nullable: true
                                                                        x-kubernetes-preserve-unknown-fields: true
                                                                      spaceAggregation:
                                                                        description: "Known values: `sum`, `avg`, `min`, `max`, `count`, `p50`, `p75`, `p90`, `p95`, `p99`."
                                                                        nullable: true
                                                                        x-kubernetes-preserve-unknown-fields: true
                                                                      temporality:
                                                                        description: "Known values: `cumulative`, `delta`, `unspecified`."
                                                                        nullable: true
                                                                        x-kubernetes-preserve-unknown-fields: true
                                                                      timeAggregation:
                                                                        description: "Known values: `rate`, `increase`, `latest`, `sum`, `avg`, `min`, `max`, `count`, `count_distinct`."
                                                                        nullable: true
                                                                        x-kubernetes-preserve-unknown-fields: true
                                                                    x-kubernetes-preserve-unknown-fields: true
                                                                  nullable: true
                                                                  x-kubernetes-preserve-unknown-fields: true
                                                                bucketOptions:
                                                                  description: How a heatmap groups values.
                                                                  nullable: true
                                                                  properties:
                                                                    kind:
                                                                      description: "Known values: `linear`, `log`."
                                                                      nullable: true
                                                                      x-kubernetes-preserve-unknown-fields: true
                                                                    spec:
                                                                      nullable: true
                                                                      properties:
                                                                        maxValue:
                                                                          nullable: true
                                                                          x-kubernetes-preserve-unknown-fields: true
                                                                        numBuckets:
                                                                          nullable: true
                                                                          x-kubernetes-preserve-unknown-fields: true
                                                                        scale:
                                                                          nullable: true
                                                                          x-kubernetes-preserve-unknown-fields: true
                                                                      x-kubernetes-preserve-unknown-fields: true
                                                                  x-kubernetes-preserve-unknown-fields: true
                                                                cursor:
                                                                  nullable: true
                                                                  x-kubernetes-preserve-unknown-fields: true
                                                                disabled:
                                                                  description: Hides the result. Formulas can still use it.
                                                                  nullable: true
                                                                  x-kubernetes-preserve-unknown-fields: true
                                                                expression:
                                                                  description: Combines other queries by name, such as `A / B`, or `A => B` for traces.
                                                                  nullable: true
                                                                  x-kubernetes-preserve-unknown-fields: true
                                                                filter:
                                                                  description: Selects data, such as `service.name = 'cart'`.
                                                                  nullable: true
                                                                  properties:
                                                                    expression:
                                                                      nullable: true
                                                                      x-kubernetes-preserve-unknown-fields: true
                                                                  x-kubernetes-preserve-unknown-fields: true
                                                                functions:
                                                                  description: Applied to each series, in order.
                                                                  items:
                                                                    nullable: true
                                                                    properties:
                                                                      args:
                                                                        items:
                                                                          nullable: true
                                                                          properties:
                                                                            name:
                                                                              nullable: true
                                                                              x-kubernetes-preserve-unknown-fields: true
                                                                            value:
                                                                              nullable: true
                                                                              x-kubernetes-preserve-unknown-fields: true
                                                                          x-kubernetes-preserve-unknown-fields: true
                                                                        nullable: true
                                                                        x-kubernetes-preserve-unknown-fields: true
                                                                      name:
                                                                        description: "Known values: `absolute`, `anomaly`, `clampMax`, `clampMin`, `cumulativeSum`, `cutOffMax`, `cutOffMin`, `ewma3`, `ewma5`, `ewma7`, `fillZero`, `log10`, `log2`, `median3`, `median5`, `median7`, `runningDiff`, `timeShift`."
                                                                        nullable: true
                                                                        x-kubernetes-preserve-unknown-fields: true
                                                                    x-kubernetes-preserve-unknown-fields: true
                                                                  nullable: true
                                                                  x-kubernetes-preserve-unknown-fields: true
                                                                groupBy:
                                                                  items:
                                                                    nullable: true
                                                                    properties:
                                                                      description:
                                                                        nullable: true
                                                                        x-kubernetes-preserve-unknown-fields: true
                                                                      fieldContext:
                                                                        description: "Known values: `resource`, `attribute`, `tag`, `point`, `span`, `spanfield`, `log`, `logfield`, `trace`, `tracefield`, `metric`, `body`, `scope`, `event`."
                                                                        nullable: true
                                                                        x-kubernetes-preserve-unknown-fields: true
                                                                      fieldDataType:
                                                                        description: "Known values: `string`, `str`, `bool`, `int64`, `number`, `float64`, `float32`, `float`, `double`, `decimal`, `int`, `int8`, `int16`, `int32`, `uint`, `uint8`, `uint16`, `uint32`, `uint64`, `[]string`, `string[]`, `[]bool`, `bool[]`, `[]int64`, `int64[]`, `[]float64`, `float64[]`, `[]number`, `number[]`, `[]json`, `json[]`, `[]dynamic`, `dynamic[]`."
                                                                        nullable: true
                                                                        x-kubernetes-preserve-unknown-fields: true
                                                                      name:
                                                                        nullable: true
                                                                        x-kubernetes-preserve-unknown-fields: true
                                                                      signal:
                                                                        description: "Known values: `metrics`, `logs`, `traces`."
                                                                        nullable: true
                                                                        x-kubernetes-preserve-unknown-fields: true
                                                                      unit:
                                                                        nullable: true
                                                                        x-kubernetes-preserve-unknown-fields: true
                                                                    x-kubernetes-preserve-unknown-fields: true
                                                                  nullable: true
                                                                  x-kubernetes-preserve-unknown-fields: true
                                                                having:
                                                                  description: Filters the aggregated result.
                                                                  nullable: true
                                                                  properties:
                                                                    expression:
                                                                      nullable: true
                                                                      x-kubernetes-preserve-unknown-fields: true
                                                                  x-kubernetes-preserve-unknown-fields: true
                                                                legend:
                                                                  description: Names each series; `{{label}}` stands for a label's value.
                                                                  nullable: true
                                                                  x-kubernetes-preserve-unknown-fields: true
                                                                limit:
                                                                  nullable: true
                                                                  x-kubernetes-preserve-unknown-fields: true
                                                                limitBy:
                                                                  nullable: true
                                                                  properties:
                                                                    keys:
                                                                      items:
                                                                        nullable: true
                                                                        x-kubernetes-preserve-unknown-fields: true
                                                                      nullable: true
                                                                      x-kubernetes-preserve-unknown-fields: true
                                                                    value:
                                                                      nullable: true
                                                                      x-kubernetes-preserve-unknown-fields: true
                                                                  x-kubernetes-preserve-unknown-fields: true
                                                                name:
                                                                  description: What formulas and rules call this query, such as `A`.
                                                                  nullable: true
                                                                  x-kubernetes-preserve-unknown-fields: true
                                                                offset:
                                                                  nullable: true
                                                                  x-kubernetes-preserve-unknown-fields: true
                                                                order:
                                                                  items:
                                                                    nullable: true
                                                                    properties:
                                                                      direction:
                                                                        description: "Known values: `asc`, `desc`."
                                                                        nullable: true
                                                                        x-kubernetes-preserve-unknown-fields: true
                                                                      key:
                                                                        nullable: true
                                                                        properties:
                                                                          description:
                                                                            nullable: true
                                                                            x-kubernetes-preserve-unknown-fields: true
                                                                          fieldContext:
                                                                            description: "Known values: `resource`, `attribute`, `tag`, `point`, `span`, `spanfield`, `log`, `logfield`, `trace`, `tracefield`, `metric`, `body`, `scope`, `event`."
                                                                            nullable: true
                                                                            x-kubernetes-preserve-unknown-fields: true
                                                                          fieldDataType:
                                                                            description: "Known values: `string`, `str`, `bool`, `int64`, `number`, `float64`, `float32`, `float`, `double`, `decimal`, `int`, `int8`, `int16`, `int32`, `uint`, `uint8`, `uint16`, `uint32`, `uint64`, `[]string`, `string[]`, `[]bool`, `bool[]`, `[]int64`, `int64[]`, `[]float64`, `float64[]`, `[]number`, `number[]`, `[]json`, `json[]`, `[]dynamic`, `dynamic[]`."
                                                                            nullable: true
                                                                            x-kubernetes-preserve-unknown-fields: true
                                                                          name:
                                                                            nullable: true
                                                                            x-kubernetes-preserve-unknown-fields: true
                                                                          signal:
                                                                            description: "Known values: `metrics`, `logs`, `traces`."
                                                                            nullable: true
                                                                            x-kubernetes-preserve-unknown-fields: true
                                                                          unit:
                                                                            nullable: true
                                                                            x-kubernetes-preserve-unknown-fields: true
                                                                        x-kubernetes-preserve-unknown-fields: true
                                                                    x-kubernetes-preserve-unknown-fields: true
                                                                  nullable: true
                                                                  x-kubernetes-preserve-unknown-fields: true
                                                                query:
                                                                  description: The PromQL or ClickHouse SQL.
                                                                  nullable: true
                                                                  x-kubernetes-preserve-unknown-fields: true
                                                                returnSpansFrom:
                                                                  description: The query whose spans are returned.
                                                                  nullable: true
                                                                  x-kubernetes-preserve-unknown-fields: true
                                                                secondaryAggregations:
                                                                  description: Aggregations over the result of the first ones.
                                                                  items:
                                                                    nullable: true
                                                                    properties:
                                                                      alias:
                                                                        nullable: true
                                                                        x-kubernetes-preserve-unknown-fields: true
                                                                      expression:
                                                                        nullable: true
                                                                        x-kubernetes-preserve-unknown-fields: true
                                                                      groupBy:
                                                                        items:
                                                                          nullable: true
                                                                          properties:
                                                                            description:
                                                                              nullable: true
                                                                              x-kubernetes-preserve-unknown-fields: true
                                                                            fieldContext:
                                                                              description: "Known values: `resource`, `attribute`, `tag`, `point`, `span`, `spanfield`, `log`, `logfield`, `trace`, `tracefield`, `metric`, `body`, `scope`, `event`."
                                                                              nullable: true
                                                                              x-kubernetes-preserve-unknown-fields: true
                                                                            fieldDataType:
                                                                              description: "Known values: `string`, `str`, `bool`, `int64`, `number`, `float64`, `float32`, `float`, `double`, `decimal`, `int`, `int8`, `int16`, `int32`, `uint`, `uint8`, `uint16`, `uint32`, `uint64`, `[]string`, `string[]`, `[]bool`, `bool[]`, `[]int64`, `int64[]`, `[]float64`, `float64[]`, `[]number`, `number[]`, `[]json`, `json[]`, `[]dynamic`, `dynamic[]`."
                                                                              nullable: true
                                                                              x-kubernetes-preserve-unknown-fields: true
                                                                            name:
                                                                              nullable: true
                                                                              x-kubernetes-preserve-unknown-fields: true
                                                                            signal:
                                                                              description: "Known values: `metrics`, `logs`, `traces`."
                                                                              nullable: true
                                                                              x-kubernetes-preserve-unknown-fields: true
                                                                            unit:
                                                                              nullable: true
                                                                              x-kubernetes-preserve-unknown-fields: true
                                                                          x-kubernetes-preserve-unknown-fields: true
                                                                        nullable: true
                                                                        x-kubernetes-preserve-unknown-fields: true
                                                                      limit:
                                                                        nullable: true
                                                                        x-kubernetes-preserve-unknown-fields: true
                                                                      limitBy:
                                                                        nullable: true
                                                                        properties:
                                                                          keys:
                                                                            items:
                                                                              nullable: true
                                                                              x-kubernetes-preserve-unknown-fields: true
                                                                            nullable: true
                                                                            x-kubernetes-preserve-unknown-fields: true
                                                                          value:
                                                                            nullable: true
                                                                            x-kubernetes-preserve-unknown-fields: true
                                                                        x-kubernetes-preserve-unknown-fields: true
                                                                      order:
                                                                        items:
                                                                          nullable: true
                                                                          properties:
                                                                            direction:
                                                                              description: "Known values: `asc`, `desc`."
                                                                              nullable: true
                                                                              x-kubernetes-preserve-unknown-fields: true
                                                                            key:
                                                                              nullable: true
                                                                              properties:
                                                                                description:
                                                                                  nullable: true
                                                                                  x-kubernetes-preserve-unknown-fields: true
                                                                                fieldContext:
                                                                                  description: "Known values: `resource`, `attribute`, `tag`, `point`, `span`, `spanfield`, `log`, `logfield`, `trace`, `tracefield`, `metric`, `body`, `scope`, `event`."
                                                                                  nullable: true
                                                                                  x-kubernetes-preserve-unknown-fields: true
                                                                                fieldDataType:
                                                                                  description: "Known values: `string`, `str`, `bool`, `int64`, `number`, `float64`, `float32`, `float`, `double`, `decimal`, `int`, `int8`, `int16`, `int32`, `uint`, `uint8`, `uint16`, `uint32`, `uint64`, `[]string`, `string[]`, `[]bool`, `bool[]`, `[]int64`, `int64[]`, `[]float64`, `float64[]`, `[]number`, `number[]`, `[]json`, `json[]`, `[]dynamic`, `dynamic[]`."
                                                                                  nullable: true
                                                                                  x-kubernetes-preserve-unknown-fields: true
                                                                                name:
                                                                                  nullable: true
                                                                                  x-kubernetes-preserve-unknown-fields: true
                                                                                signal:
                                                                                  description: "Known values: `metrics`, `logs`, `traces`."
                                                                                  nullable: true
                                                                                  x-kubernetes-preserve-unknown-fields: true
                                                                                unit:
                                                                                  nullable: true
                                                                                  x-kubernetes-preserve-unknown-fields: true
                                                                              x-kubernetes-preserve-unknown-fields: true
                                                                          x-kubernetes-preserve-unknown-fields: true
                                                                        nullable: true
                                                                        x-kubernetes-preserve-unknown-fields: true
                                                                      stepInterval:
                                                                        nullable: true
                                                                        x-kubernetes-preserve-unknown-fields: true
                                                                    x-kubernetes-preserve-unknown-fields: true
                                                                  nullable: true
                                                                  x-kubernetes-preserve-unknown-fields: true
                                                                selectFields:
                                                                  description: The columns of a list of logs or spans.
                                                                  items:
                                                                    nullable: true
                                                                    properties:
                                                                      description:
                                                                        nullable: true
                                                                        x-kubernetes-preserve-unknown-fields: true
                                                                      fieldContext:
                                                                        description: "Known values: `resource`, `attribute`, `tag`, `point`, `span`, `spanfield`, `log`, `logfield`, `trace`, `tracefield`, `metric`, `body`, `scope`, `event`."
                                                                        nullable: true
                                                                        x-kubernetes-preserve-unknown-fields: true
                                                                      fieldDataType:
                                                                        description: "Known values: `string`, `str`, `bool`, `int64`, `number`, `float64`, `float32`, `float`, `double`, `decimal`, `int`, `int8`, `int16`, `int32`, `uint`, `uint8`, `uint16`, `uint32`, `uint64`, `[]string`, `string[]`, `[]bool`, `bool[]`, `[]int64`, `int64[]`, `[]float64`, `float64[]`, `[]number`, `number[]`, `[]json`, `json[]`, `[]dynamic`, `dynamic[]`."
                                                                        nullable: true
                                                                        x-kubernetes-preserve-unknown-fields: true
                                                                      name:
                                                                        nullable: true
                                                                        x-kubernetes-preserve-unknown-fields: true
                                                                      signal:
                                                                        description: "Known values: `metrics`, `logs`, `traces`."
                                                                        nullable: true
                                                                        x-kubernetes-preserve-unknown-fields: true
                                                                      unit:
                                                                        nullable: true
                                                                        x-kubernetes-preserve-unknown-fields: true
                                                                    x-kubernetes-preserve-unknown-fields: true
                                                                  nullable: true
                                                                  x-kubernetes-preserve-unknown-fields: true
                                                                signal:
                                                                  description: "Known values: `metrics`, `logs`, `traces`."
                                                                  nullable: true
                                                                  x-kubernetes-preserve-unknown-fields: true
                                                                source:
                                                                  description: "Reads a special store of the signal. Known values: `meter`, `audit`."
                                                                  nullable: true
                                                                  x-kubernetes-preserve-unknown-fields: true
                                                                stats:
                                                                  nullable: true
                                                                  x-kubernetes-preserve-unknown-fields: true
                                                                step:
                                                                  nullable: true
                                                                  x-kubernetes-preserve-unknown-fields: true
                                                                stepInterval:
                                                                  description: "The width of a bucket: seconds, or a duration."
                                                                  nullable: true
                                                                  x-kubernetes-preserve-unknown-fields: true
                                                              x-kubernetes-preserve-unknown-fields: true
                                                            type:
                                                              description: "Known values: `builder_query`, `builder_ai_query`, `builder_formula`, `builder_trace_operator`, `promql`, `clickhouse_sql`."
                                                              nullable: true
                                                              x-kubernetes-preserve-unknown-fields: true
                                                          x-kubernetes-preserve-unknown-fields: true
                                                        nullable: true
                                                        x-kubernetes-preserve-unknown-fields: true
                                                      query:
                                                        description: The PromQL or ClickHouse SQL.
                                                        nullable: true
                                                        x-kubernetes-preserve-unknown-fields: true
                                                      returnSpansFrom:
                                                        description: The query whose spans are returned.
                                                        nullable: true
                                                        x-kubernetes-preserve-unknown-fields: true
                                                      secondaryAggregations:
                                                        description: Aggregations over the result of the first ones.
                                                        items:
                                                          nullable: true
                                                          properties:
                                                            alias:
                                                              nullable: true
                                                              x-kubernetes-preserve-unknown-fields: true
                                                            expression:
                                                              nullable: true
                                                              x-kubernetes-preserve-unknown-fields: true
                                                            groupBy:
                                                              items:
                                                                nullable: true
                                                                properties:
                                                                  description:
                                                                    nullable: true
                                                                    x-kubernetes-preserve-unknown-fields: true
                                                                  fieldContext:
                                                                    description: "Known values: `resource`, `attribute`, `tag`, `point`, `span`, `spanfield`, `log`, `logfield`, `trace`, `tracefield`, `metric`, `body`, `scope`, `event`."
                                                                    nullable: true
                                                                    x-kubernetes-preserve-unknown-fields: true
                                                                  fieldDataType:
                                                                    description: "Known values: `string`, `str`, `bool`, `int64`, `number`, `float64`, `float32`, `float`, `double`, `decimal`, `int`, `int8`, `int16`, `int32`, `uint`, `uint8`, `uint16`, `uint32`, `uint64`, `[]string`, `string[]`, `[]bool`, `bool[]`, `[]int64`, `int64[]`, `[]float64`, `float64[]`, `[]number`, `number[]`, `[]json`, `json[]`, `[]dynamic`, `dynamic[]`."
                                                                    nullable: true
                                                                    x-kubernetes-preserve-unknown-fields: true
                                                                  name:
                                                                    nullable: true
                                                                    x-kubernetes-preserve-unknown-fields: true
                                                                  signal:
                                                                    description: "Known values: `metrics`, `logs`, `traces`."
                                                                    nullable: true
                                                                    x-kubernetes-preserve-unknown-fields: true
                                                                  unit:
                                                                    nullable: true
                                                                    x-kubernetes-preserve-unknown-fields: true
                                                                x-kubernetes-preserve-unknown-fields: true
                                                              nullable: true
                                                              x-kubernetes-preserve-unknown-fields: true
                                                            limit:
                                                              nullable: true
                                                              x-kubernetes-preserve-unknown-fields: true
                                                            limitBy:
                                                              nullable: true
                                                              properties:
                                                                keys:
                                                                  items:
                                                                    nullable: true
                                                                    x-kubernetes-preserve-unknown-fields: true
                                                                  nullable: true
                                                                  x-kubernetes-preserve-unknown-fields: true
                                                                value:
                                                                  nullable: true
                                                                  x-kubernetes-preserve-unknown-fields: true
                                                              x-kubernetes-preserve-unknown-fields: true
                                                            order:
                                                              items:
                                                                nullable: true
                                                                properties:
                                                                  direction:
                                                                    description: "Known values: `asc`, `desc`."
                                                                    nullable: true
                                                                    x-kubernetes-preserve-unknown-fields: true
                                                                  key:
                                                                    nullable: true
                                                                    properties:
                                                                      description:
                                                                        nullable: true
                                                                        x-kubernetes-preserve-unknown-fields: true
                                                                      fieldContext:
                                                                        description: "Known values: `resource`, `attribute`, `tag`, `point`, `span`, `spanfield`, `log`, `logfield`, `trace`, `tracefield`, `metric`, `body`, `scope`, `event`."
                                                                        nullable: true
                                                                        x-kubernetes-preserve-unknown-fields: true
                                                                      fieldDataType:
                                                                        description: "Known values: `string`, `str`, `bool`, `int64`, `number`, `float64`, `float32`, `float`, `double`, `decimal`, `int`, `int8`, `int16`, `int32`, `uint`, `uint8`, `uint16`, `uint32`, `uint64`, `[]string`, `string[]`, `[]bool`, `bool[]`, `[]int64`, `int64[]`, `[]float64`, `float64[]`, `[]number`, `number[]`, `[]json`, `json[]`, `[]dynamic`, `dynamic[]`."
                                                                        nullable: true
                                                                        x-kubernetes-preserve-unknown-fields: true
                                                                      name:
                                                                        nullable: true
                                                                        x-kubernetes-preserve-unknown-fields: true
                                                                      signal:
                                                                        description: "Known values: `metrics`, `logs`, `traces`."
                                                                        nullable: true
                                                                        x-kubernetes-preserve-unknown-fields: true
                                                                      unit:
                                                                        nullable: true
                                                                        x-kubernetes-preserve-unknown-fields: true
                                                                    x-kubernetes-preserve-unknown-fields: true
                                                                x-kubernetes-preserve-unknown-fields: true
                                                              nullable: true
                                                              x-kubernetes-preserve-unknown-fields: true
                                                            stepInterval:
                                                              nullable: true
                                                              x-kubernetes-preserve-unknown-fields: true
                                                          x-kubernetes-preserve-unknown-fields: true
                                                        nullable: true
                                                        x-kubernetes-preserve-unknown-fields: true
                                                      selectFields:
                                                        description: The columns of a list of logs or spans.
                                                        items:
                                                          nullable: true
                                                          properties:
                                                            description:
                                                              nullable: true
                                                              x-kubernetes-preserve-unknown-fields: true
                                                            fieldContext:
                                                              description: "Known values: `resource`, `attribute`, `tag`, `point`, `span`, `spanfield`, `log`, `logfield`, `trace`, `tracefield`, `metric`, `body`, `scope`, `event`."
                                                              nullable: true
                                                              x-kubernetes-preserve-unknown-fields: true
                                                            fieldDataType:
                                                              description: "Known values: `string`, `str`, `bool`, `int64`, `number`, `float64`, `float32`, `float`, `double`, `decimal`, `int`, `int8`, `int16`, `int32`, `uint`, `uint8`, `uint16`, `uint32`, `uint64`, `[]string`, `string[]`, `[]bool`, `bool[]`, `[]int64`, `int64[]`, `[]float64`, `float64[]`, `[]number`, `number[]`, `[]json`, `json[]`, `[]dynamic`, `dynamic[]`."
                                                              nullable: true
                                                              x-kubernetes-preserve-unknown-fields: true
                                                            name:
                                                              nullable: true
                                                              x-kubernetes-preserve-unknown-fields: true
                                                            signal:
                                                              description: "Known values: `metrics`, `logs`, `traces`."
                                                              nullable: true
                                                              x-kubernetes-preserve-unknown-fields: true
                                                            unit:
                                                              nullable: true
                                                              x-kubernetes-preserve-unknown-fields: true
                                                          x-kubernetes-preserve-unknown-fields: true
                                                        nullable: true
                                                        x-kubernetes-preserve-unknown-fields: true
                                                      signal:
                                                        description: "Known values: `metrics`, `logs`, `traces`."
                                                        type: string
                                                      source:
                                                        description: "Reads a special store of the signal. Known values: `meter`, `audit`."
                                                        nullable: true
                                                        x-kubernetes-preserve-unknown-fields: true
                                                      stats:
                                                        nullable: true
                                                        x-kubernetes-preserve-unknown-fields: true
                                                      step:
                                                        nullable: true
                                                        x-kubernetes-preserve-unknown-fields: true
                                                      stepInterval:
                                                        description: "The width of a bucket: seconds, or a duration."
                                                        nullable: true
                                                        x-kubernetes-preserve-unknown-fields: true
                                                    type: object
                                                    x-kubernetes-preserve-unknown-fields: true
                                                required:
                                                - kind
                                                - spec
                                                type: object
                                                x-kubernetes-preserve-unknown-fields: true
                                                x-kubernetes-validations:
                                                - message: kind signoz/BuilderQuery needs spec.signal
                                                  rule: self.kind != 'signoz/BuilderQuery' || (has(self.spec) && has(self.spec.signal))
                                            required:
                                            - plugin
                                            type: object
                                            x-kubernetes-preserve-unknown-fields: true
                                        required:
                                        - kind
                                        - spec
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                      maxItems: 1
                                      type: array
                                  required:
                                  - plugin
                                  - queries
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                              required:
                              - kind
                              - spec
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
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
                                  description: "Known values: `ListVariable`, `TextVariable`."
                                  type: string
                                spec:
                                  properties:
                                    allowAllValue:
                                      description: Offers "all". Needs `allowMultiple`.
                                      nullable: true
                                      x-kubernetes-preserve-unknown-fields: true
                                    allowMultiple:
                                      nullable: true
                                      x-kubernetes-preserve-unknown-fields: true
                                    capturingRegexp:
                                      nullable: true
                                      x-kubernetes-preserve-unknown-fields: true
                                    constant:
                                      nullable: true
                                      x-kubernetes-preserve-unknown-fields: true
                                    customAllValue:
                                      nullable: true
                                      x-kubernetes-preserve-unknown-fields: true
                                    defaultValue:
                                      description: One value, or a list of them with `allowMultiple`.
                                      nullable: true
                                      x-kubernetes-preserve-unknown-fields: true
                                    display:
                                      nullable: true
                                      properties:
                                        description:
                                          nullable: true
                                          x-kubernetes-preserve-unknown-fields: true
                                        name:
                                          description: The title.
                                          nullable: true
                                          x-kubernetes-preserve-unknown-fields: true
                                      x-kubernetes-preserve-unknown-fields: true
                                    name:
                                      description: Queries refer to the variable as `$name`.
                                      type: string
                                    plugin:
                                      description: Where the values come from.
                                      nullable: true
                                      properties:
                                        kind:
                                          description: "Known values: `signoz/DynamicVariable`, `signoz/QueryVariable`, `signoz/CustomVariable`."
                                          nullable: true
                                          x-kubernetes-preserve-unknown-fields: true
                                        spec:
                                          nullable: true
                                          properties:
                                            customValue:
                                              description: The values, separated by commas.
                                              nullable: true
                                              x-kubernetes-preserve-unknown-fields: true
                                            name:
                                              description: The field whose values are offered.
                                              nullable: true
                                              x-kubernetes-preserve-unknown-fields: true
                                            queryValue:
                                              description: ClickHouse SQL that returns the values.
                                              nullable: true
                                              x-kubernetes-preserve-unknown-fields: true
                                            signal:
                                              description: "Known values: `all`, `metrics`, `logs`, `traces`. Defaults to `all`."
                                              nullable: true
                                              x-kubernetes-preserve-unknown-fields: true
                                          x-kubernetes-preserve-unknown-fields: true
                                      x-kubernetes-preserve-unknown-fields: true
                                    sort:
                                      description: "Known values: `none`, `alphabetical-asc`, `alphabetical-desc`, `alphabetical-ci-asc`, `alphabetical-ci-desc`, `numerical-asc`, `numerical-desc`. Defaults to `none`."
                                      nullable: true
                                      x-kubernetes-preserve-unknown-fields: true
                                    value:
                                      nullable: true
                                      x-kubernetes-preserve-unknown-fields: true
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                              required:
                              - kind
                              - spec
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                              x-kubernetes-validations:
                              - message: kind ListVariable needs spec.name
                                rule: self.kind != 'ListVariable' || (has(self.spec) && has(self.spec.name))
                              - message: kind TextVariable needs spec.name
                                rule: self.kind != 'TextVariable' || (has(self.spec) && has(self.spec.name))
                            maxItems: 1000
                            nullable: true
                            type: array
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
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
                          x-kubernetes-preserve-unknown-fields: true
                        maxItems: 10
                        nullable: true
                        type: array
                    required:
                    - spec
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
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
                              description: The key.
                              maxLength: 253
                              minLength: 1
                              type: string
                            name:
                              description: The object's name.
                              maxLength: 253
                              minLength: 1
                              type: string
                            optional:
                              description: "Has no effect: nothing is sent until the key exists."
                              type: boolean
                          required:
                          - name
                          - key
                          type: object
                        secretKeyRef:
                          description: A key of a Secret in this namespace.
                          properties:
                            key:
                              description: The key.
                              maxLength: 253
                              minLength: 1
                              type: string
                            name:
                              description: The object's name.
                              maxLength: 253
                              minLength: 1
                              type: string
                            optional:
                              description: "Has no effect: nothing is sent until the key exists."
                              type: boolean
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
