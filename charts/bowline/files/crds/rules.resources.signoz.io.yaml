# Written by `cargo xtask generate`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false,ServerSideApply=true
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: rules.resources.signoz.io
spec:
  group: resources.signoz.io
  names:
    categories:
    - bowline
    kind: Rule
    listKind: RuleList
    plural: rules
    singular: rule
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
        description: An alert rule in SigNoz.
        properties:
          spec:
            description: The rule to keep in SigNoz.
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
                      alert:
                        description: The rule's name, which identifies it in SigNoz.
                        type: string
                      alertType:
                        description: "The signal that the rule watches. Known values: `METRIC_BASED_ALERT`, `LOGS_BASED_ALERT`, `TRACES_BASED_ALERT`, `EXCEPTIONS_BASED_ALERT`, `AI_TRACES_BASED_ALERT`."
                        type: string
                      annotations:
                        additionalProperties:
                          type: string
                        description: Text for notifications; values are Go templates.
                        nullable: true
                        type: object
                      condition:
                        properties:
                          absentFor:
                            description: Minutes without data before that.
                            format: int64
                            type: integer
                          alertOnAbsent:
                            description: Also fires when the query returns no data.
                            type: boolean
                          algorithm:
                            description: For anomaly rules.
                            type: string
                          compositeQuery:
                            properties:
                              panelType:
                                description: "Known values: `graph`, `value`, `table`."
                                type: string
                              queries:
                                items:
                                  properties:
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
                                    type:
                                      description: "Known values: `builder_query`, `builder_ai_query`, `builder_formula`, `builder_trace_operator`, `promql`, `clickhouse_sql`."
                                      type: string
                                  required:
                                  - type
                                  - spec
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                  x-kubernetes-validations:
                                  - message: type builder_query needs spec.signal
                                    rule: self.type != 'builder_query' || (has(self.spec) && has(self.spec.signal))
                                maxItems: 100
                                type: array
                              queryType:
                                description: "Known values: `builder`, `promql`, `clickhouse_sql`."
                                type: string
                              unit:
                                description: The unit of the result, from which `targetUnit` is converted.
                                type: string
                            required:
                            - queryType
                            - queries
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          matchType:
                            description: "Schema `v1` only. Known values: `at_least_once`, `1`, `all_the_times`, `2`, `on_average`, `3`, `avg`, `in_total`, `4`, `sum`, `last`, `5`."
                            type: string
                          op:
                            description: "Schema `v1` only. Known values: `above`, `1`, `>`, `below`, `2`, `<`, `equal`, `3`, `eq`, `=`, `not_equal`, `4`, `not_eq`, `!=`, `above_or_equal`, `5`, `above_or_eq`, `>=`, `below_or_equal`, `6`, `below_or_eq`, `<=`, `outside_bounds`, `7`."
                            type: string
                          requireMinPoints:
                            type: boolean
                          requiredNumPoints:
                            format: int64
                            type: integer
                          seasonality:
                            description: "For anomaly rules. Known values: `hourly`, `daily`, `weekly`."
                            type: string
                          selectedQueryName:
                            description: The query that is compared with the thresholds.
                            type: string
                          target:
                            description: Schema `v1` only.
                            nullable: true
                            type: number
                          targetUnit:
                            description: Schema `v1` only.
                            type: string
                          thresholds:
                            nullable: true
                            properties:
                              kind:
                                description: "Known values: `basic`."
                                type: string
                              spec:
                                items:
                                  properties:
                                    channels:
                                      description: Display names of channels. Needed without `usePolicy`.
                                      items:
                                        type: string
                                      nullable: true
                                      type: array
                                    matchType:
                                      description: "Which points of the window must cross the target. Known values: `at_least_once`, `1`, `all_the_times`, `2`, `on_average`, `3`, `avg`, `in_total`, `4`, `sum`, `last`, `5`."
                                      type: string
                                    name:
                                      description: The severity, such as `critical`.
                                      type: string
                                    op:
                                      description: "Known values: `above`, `1`, `>`, `below`, `2`, `<`, `equal`, `3`, `eq`, `=`, `not_equal`, `4`, `not_eq`, `!=`, `above_or_equal`, `5`, `above_or_eq`, `>=`, `below_or_equal`, `6`, `below_or_eq`, `<=`, `outside_bounds`, `7`."
                                      type: string
                                    recoveryTarget:
                                      description: The value at which the alert resolves.
                                      nullable: true
                                      type: number
                                    target:
                                      type: number
                                    targetUnit:
                                      type: string
                                  required:
                                  - name
                                  - op
                                  - target
                                  - matchType
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                type: array
                            required:
                            - kind
                            - spec
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                        required:
                        - compositeQuery
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      description:
                        type: string
                      disabled:
                        type: boolean
                      evalWindow:
                        description: Schema `v1` only. Defaults to `5m`.
                        pattern: ^(0|([0-9]*\.?[0-9]+(ns|us|µs|ms|s|m|h))*)$
                        type: string
                      evaluation:
                        description: When the rule runs, and over what window.
                        nullable: true
                        properties:
                          kind:
                            description: "Known values: `rolling`, `cumulative`."
                            type: string
                          spec:
                            properties:
                              evalWindow:
                                description: How far back each run looks.
                                pattern: ^(0|([0-9]*\.?[0-9]+(ns|us|µs|ms|s|m|h))*)$
                                type: string
                              frequency:
                                description: The time between runs.
                                pattern: ^(0|([0-9]*\.?[0-9]+(ns|us|µs|ms|s|m|h))*)$
                                type: string
                              schedule:
                                description: When the window starts afresh.
                                nullable: true
                                properties:
                                  day:
                                    nullable: true
                                    x-kubernetes-preserve-unknown-fields: true
                                  hour:
                                    nullable: true
                                    x-kubernetes-preserve-unknown-fields: true
                                  minute:
                                    nullable: true
                                    x-kubernetes-preserve-unknown-fields: true
                                  type:
                                    description: "Known values: `hourly`, `daily`, `weekly`, `monthly`."
                                    nullable: true
                                    x-kubernetes-preserve-unknown-fields: true
                                  weekday:
                                    description: 0 is Sunday.
                                    nullable: true
                                    x-kubernetes-preserve-unknown-fields: true
                                x-kubernetes-preserve-unknown-fields: true
                              timezone:
                                type: string
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                        required:
                        - kind
                        - spec
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                        x-kubernetes-validations:
                        - message: kind rolling needs spec.frequency, spec.evalWindow
                          rule: >-
                            self.kind != 'rolling' || (has(self.spec) && has(self.spec.frequency) &&
                            has(self.spec.evalWindow))
                        - message: kind cumulative needs spec.frequency, spec.timezone
                          rule: >-
                            self.kind != 'cumulative' || (has(self.spec) && has(self.spec.frequency) &&
                            has(self.spec.timezone))
                      frequency:
                        description: Schema `v1` only. Defaults to `1m`.
                        pattern: ^(0|([0-9]*\.?[0-9]+(ns|us|µs|ms|s|m|h))*)$
                        type: string
                      labels:
                        additionalProperties:
                          type: string
                        description: Added to each alert. Route policies match on them.
                        nullable: true
                        type: object
                      notificationSettings:
                        nullable: true
                        properties:
                          groupBy:
                            description: Alerts that agree on these labels are sent together.
                            items:
                              type: string
                            nullable: true
                            type: array
                          newGroupEvalDelay:
                            description: How long a series that has just appeared is spared.
                            pattern: ^(0|([0-9]*\.?[0-9]+(ns|us|µs|ms|s|m|h))*)$
                            type: string
                          renotify:
                            description: Repeats a notification while the alert lasts.
                            nullable: true
                            properties:
                              alertStates:
                                items:
                                  description: "Known values: `firing`, `nodata`."
                                  type: string
                                nullable: true
                                type: array
                              enabled:
                                type: boolean
                              interval:
                                pattern: ^(0|([0-9]*\.?[0-9]+(ns|us|µs|ms|s|m|h))*)$
                                type: string
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          usePolicy:
                            description: Routes by route policies, not by the thresholds' channels.
                            type: boolean
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      preferredChannels:
                        description: Schema `v1` only.
                        items:
                          type: string
                        nullable: true
                        type: array
                      ruleType:
                        description: "Known values: `threshold_rule`, `promql_rule`, `anomaly_rule`."
                        type: string
                      schemaVersion:
                        description: "If left out: `v2alpha1` with thresholds, otherwise `v1`. Known values: `v2alpha1`, `v1`."
                        type: string
                      source:
                        description: The address that notifications link to.
                        type: string
                      version:
                        description: "The version of the query format. Known values: `v5`. Defaults to `v5`."
                        type: string
                    required:
                    - alert
                    - condition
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
              workloadRef:
                description: >-
                  The workload that this is about. While it is gone the resource is `Stale`, and
                  after `grace` its alerts are paused. Nothing is deleted.
                properties:
                  grace:
                    description: >-
                      How long it may be gone before the alerts are paused, such as `168h`. By
                      default `24h`.
                    maxLength: 64
                    pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                    type: string
                  kind:
                    description: Its kind.
                    enum:
                    - Deployment
                    - StatefulSet
                    - DaemonSet
                    - CronJob
                    - Job
                    - Service
                    type: string
                  name:
                    description: Its name.
                    maxLength: 253
                    pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                    type: string
                  namespace:
                    description: Its namespace. By default this resource's.
                    maxLength: 63
                    pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                    type: string
                required:
                - kind
                - name
                type: object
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
              missingWorkload:
                description: Set while the workload in `spec.workloadRef` is gone.
                properties:
                  name:
                    description: Its kind, namespace and name.
                    type: string
                  paused:
                    description: Whether the alerts have been paused for it.
                    type: boolean
                  since:
                    description: When it was first found gone.
                    format: date-time
                    type: string
                type: object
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
