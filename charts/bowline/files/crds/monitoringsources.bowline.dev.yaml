# Written by `cargo xtask generate`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false,ServerSideApply=true
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: monitoringsources.bowline.dev
spec:
  group: bowline.dev
  names:
    categories:
    - bowline
    kind: MonitoringSource
    listKind: MonitoringSourceList
    plural: monitoringsources
    shortNames:
    - msrc
    singular: monitoringsource
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .status.rules
      name: Rules
      type: integer
    - jsonPath: .status.dashboards
      name: Dashboards
      type: integer
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: >-
          Derives Grafana's alert rules and dashboards from the PrometheusRules and
          ConfigMaps of its own namespace.
        properties:
          spec:
            description: What to read, and how to turn it into Grafana's rules and dashboards.
            properties:
              connectionRef:
                description: >-
                  The Connection in this namespace, or the ClusterConnection, that reaches the
                  backend. Without it, the operator's default connection is used.
                properties:
                  kind:
                    default: Connection
                    description: Its kind.
                    enum:
                    - Connection
                    - ClusterConnection
                    type: string
                  name:
                    description: Its name.
                    maxLength: 253
                    minLength: 1
                    type: string
                required:
                - name
                type: object
              dashboards:
                description: >-
                  Derives a GrafanaDashboard from each key of the ConfigMaps that ends in `.json`
                  or `.json.url`.
                properties:
                  datasources:
                    additionalProperties:
                      type: string
                    description: "Replaces the data sources that the dashboards name, such as `prometheus: grafanacloud-prom`."
                    type: object
                  folder:
                    description: >-
                      The folder of dashboards whose ConfigMap names none. By default
                      `${bowline.cluster}/${bowline.namespace}`.
                    maxLength: 2048
                    minLength: 1
                    type: string
                  folderAnnotation:
                    description: >-
                      The annotation in which a ConfigMap names its folder. By default
                      `k8s-sidecar-target-directory`, or else `grafana_folder`.
                    minLength: 1
                    type: string
                  inputs:
                    additionalProperties:
                      type: string
                    description: Values for the dashboards' `__inputs`, by name.
                    type: object
                  selector:
                    description: "The ConfigMaps to read, by their labels. By default those with `grafana_dashboard: \"1\"`."
                    properties:
                      matchExpressions:
                        description: Conditions that must all hold.
                        items:
                          properties:
                            key:
                              description: The label.
                              type: string
                            operator:
                              description: How it is tested.
                              enum:
                              - In
                              - NotIn
                              - Exists
                              - DoesNotExist
                              type: string
                            values:
                              description: The values for In and NotIn.
                              items:
                                type: string
                              type: array
                          required:
                          - key
                          - operator
                          type: object
                        type: array
                      matchLabels:
                        additionalProperties:
                          type: string
                        description: Labels that must all be equal.
                        type: object
                    type: object
                type: object
              prometheusRules:
                description: Derives a GrafanaAlertRule from each rule of the PrometheusRules.
                properties:
                  datasourceUid:
                    description: The data source that the rules ask. By default Grafana's default Prometheus.
                    maxLength: 190
                    minLength: 1
                    type: string
                  folder:
                    description: The rules' folder. By default `${bowline.cluster}/${bowline.namespace}`.
                    maxLength: 2048
                    minLength: 1
                    type: string
                  grafanaVersion:
                    description: >-
                      Leaves out of the rules what this release of Grafana lacks, such as "11.6". Set
                      it for a Grafana before 12.
                    type: string
                  overrides:
                    description: Changes to the rules, in order.
                    items:
                      description: Changes or drops the rules that match.
                      properties:
                        drop:
                          description: Leaves them out.
                          type: boolean
                        match:
                          description: The rules to change. All that is given must be equal; `{}` matches every rule.
                          properties:
                            alert:
                              description: The alert's name.
                              type: string
                            group:
                              description: The name of the rule's group.
                              type: string
                            labels:
                              additionalProperties:
                                type: string
                              description: Labels of the rule or of its group.
                              type: object
                            namespace:
                              description: The namespace of the PrometheusRule.
                              type: string
                            record:
                              description: The recorded metric's name.
                              type: string
                            resource:
                              description: The name of the PrometheusRule.
                              type: string
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        set:
                          description: What to change in them.
                          properties:
                            annotations:
                              additionalProperties:
                                type: string
                              description: Annotations to add or replace. An empty value removes one.
                              type: object
                            execErrState:
                              description: The rule's state when its query fails. By default OK.
                              enum:
                              - Error
                              - Alerting
                              - OK
                              - KeepLast
                              type: string
                            expr:
                              description: The query.
                              minLength: 1
                              type: string
                            for:
                              description: How long the condition must hold before the alert fires.
                              minLength: 1
                              pattern: >-
                                ^(0|([0-9]{1,6}y)?([0-9]{1,6}w)?([0-9]{1,6}d)?([0-9]{1,6}h)?([0-9]{1,9}m)?([0-9]{1,9}s)?([0-9]{1,9}ms)?)$
                              type: string
                            isPaused:
                              description: Stops Grafana evaluating the rule.
                              type: boolean
                            keepFiringFor:
                              description: How long the alert keeps firing once the condition no longer holds.
                              minLength: 1
                              pattern: >-
                                ^(0|([0-9]{1,6}y)?([0-9]{1,6}w)?([0-9]{1,6}d)?([0-9]{1,6}h)?([0-9]{1,9}m)?([0-9]{1,9}s)?([0-9]{1,9}ms)?)$
                              type: string
                            labels:
                              additionalProperties:
                                type: string
                              description: Labels to add or replace. An empty value removes one.
                              type: object
                            notificationSettings:
                              description: Sends alerts straight to a contact point, past the notification policies.
                              properties:
                                activeTimeIntervals:
                                  description: Time intervals, by name, outside which nothing is sent.
                                  items:
                                    type: string
                                  type: array
                                activeTimingRefs:
                                  description: GrafanaMuteTimings outside which nothing is sent.
                                  items:
                                    description: A GrafanaMuteTiming.
                                    properties:
                                      name:
                                        description: The resource's name.
                                        maxLength: 253
                                        minLength: 1
                                        type: string
                                    required:
                                    - name
                                    type: object
                                  maxItems: 32
                                  type: array
                                contactPointRef:
                                  description: The GrafanaContactPoint to notify.
                                  properties:
                                    name:
                                      description: The resource's name.
                                      maxLength: 253
                                      minLength: 1
                                      type: string
                                  required:
                                  - name
                                  type: object
                                groupBy:
                                  description: >-
                                    The labels that alerts share to be sent together, or `...` for all labels.
                                    Grafana wants `alertname` and `grafana_folder` among them.
                                  items:
                                    type: string
                                  type: array
                                groupInterval:
                                  description: How long to wait before telling of a change to a group.
                                  minLength: 1
                                  pattern: >-
                                    ^(0|([0-9]{1,6}y)?([0-9]{1,6}w)?([0-9]{1,6}d)?([0-9]{1,6}h)?([0-9]{1,9}m)?([0-9]{1,9}s)?([0-9]{1,9}ms)?)$
                                  type: string
                                groupWait:
                                  description: How long to wait before the first notification of a new group.
                                  minLength: 1
                                  pattern: >-
                                    ^(0|([0-9]{1,6}y)?([0-9]{1,6}w)?([0-9]{1,6}d)?([0-9]{1,6}h)?([0-9]{1,9}m)?([0-9]{1,9}s)?([0-9]{1,9}ms)?)$
                                  type: string
                                muteTimeIntervals:
                                  description: Time intervals, by name, in which nothing is sent.
                                  items:
                                    type: string
                                  type: array
                                muteTimingRefs:
                                  description: GrafanaMuteTimings in which nothing is sent.
                                  items:
                                    description: A GrafanaMuteTiming.
                                    properties:
                                      name:
                                        description: The resource's name.
                                        maxLength: 253
                                        minLength: 1
                                        type: string
                                    required:
                                    - name
                                    type: object
                                  maxItems: 32
                                  type: array
                                receiver:
                                  description: >-
                                    The name of a contact point that exists in Grafana, in place of
                                    `contactPointRef`.
                                  minLength: 1
                                  type: string
                                repeatInterval:
                                  description: How long to wait before repeating a notification.
                                  minLength: 1
                                  pattern: >-
                                    ^(0|([0-9]{1,6}y)?([0-9]{1,6}w)?([0-9]{1,6}d)?([0-9]{1,6}h)?([0-9]{1,9}m)?([0-9]{1,9}s)?([0-9]{1,9}ms)?)$
                                  type: string
                              type: object
                              x-kubernetes-validations:
                              - message: set exactly one of receiver and contactPointRef
                                rule: has(self.receiver) != has(self.contactPointRef)
                          type: object
                      required:
                      - match
                      type: object
                      x-kubernetes-validations:
                      - message: "give either set or drop: true"
                        rule: has(self.set) != (has(self.drop) && self.drop)
                    maxItems: 500
                    type: array
                  queryLanguage:
                    description: >-
                      The language of the rules' queries. By default PromQL, or LogQL where a query
                      has its syntax.
                    enum:
                    - PromQL
                    - LogQL
                    - MetricsQL
                    - Other
                    type: string
                  recordingRules:
                    description: False leaves recording rules out, for a Prometheus that still records them.
                    type: boolean
                  scope:
                    additionalProperties:
                      type: string
                    description: "Labels that confine each rule to one cluster's series, such as `cluster: \"${bowline.cluster}\"`. By default the operator's, which is none unless it is set. `{}` reads all series."
                    type: object
                  selector:
                    description: The PrometheusRules to read, by their labels. By default all.
                    properties:
                      matchExpressions:
                        description: Conditions that must all hold.
                        items:
                          properties:
                            key:
                              description: The label.
                              type: string
                            operator:
                              description: How it is tested.
                              enum:
                              - In
                              - NotIn
                              - Exists
                              - DoesNotExist
                              type: string
                            values:
                              description: The values for In and NotIn.
                              items:
                                type: string
                              type: array
                          required:
                          - key
                          - operator
                          type: object
                        type: array
                      matchLabels:
                        additionalProperties:
                          type: string
                        description: Labels that must all be equal.
                        type: object
                    type: object
                  targetDatasourceUid:
                    description: >-
                      The data source that recording rules write to. By default the one that they
                      ask, and for LogQL Grafana's default Prometheus.
                    maxLength: 190
                    minLength: 1
                    type: string
                type: object
              reclaimPolicy:
                description: >-
                  What becomes of a rule or a dashboard in Grafana when its resource goes. By
                  default `Delete`.
                enum:
                - Delete
                - Orphan
                type: string
              suspend:
                description: While true, nothing is changed or deleted in Grafana.
                type: boolean
            type: object
            x-kubernetes-validations:
            - message: set prometheusRules, dashboards or both; {} takes the defaults
              rule: has(self.prometheusRules) || has(self.dashboards)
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
              dashboards:
                description: How many GrafanaDashboards it has derived.
                type: integer
              objects:
                description: How many PrometheusRules and ConfigMaps the source serves.
                type: integer
              observedGeneration:
                description: The generation that this status describes; -1 before the first reconcile.
                format: int64
                type: integer
              problems:
                description: The first 100 problems, with the errors first.
                items:
                  properties:
                    message:
                      description: The cause and the fix.
                      type: string
                    object:
                      description: The kind, the namespace and the name of the object concerned.
                      type: string
                    severity:
                      description: "`Error` for what does not work, and `Warning` for what works otherwise than written."
                      type: string
                  type: object
                type: array
              rules:
                description: How many GrafanaAlertRules it has derived.
                type: integer
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
