# Written by `cargo xtask generate`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false,ServerSideApply=true
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: grafanaalertrules.monitoring.grafana-operator.io
spec:
  group: monitoring.grafana-operator.io
  names:
    categories:
    - bowline
    kind: GrafanaAlertRule
    listKind: GrafanaAlertRuleList
    plural: grafanaalertrules
    shortNames:
    - gar
    - galert
    singular: grafanaalertrule
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .status.conditions[?(@.type=="Healthy")].status
      name: Healthy
      type: string
    - jsonPath: .spec.folder
      name: Folder
      type: string
    - jsonPath: .spec.title
      name: Title
      type: string
    - jsonPath: .status.uid
      name: UID
      priority: 1
      type: string
    - jsonPath: .status.url
      name: URL
      priority: 1
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Message
      priority: 1
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: >-
          An alerting or recording rule that Grafana evaluates. `${bowline.cluster}` and
          `${bowline.namespace}` are filled in wherever they stand in its text.
        properties:
          spec:
            description: What should be in Grafana.
            properties:
              annotations:
                additionalProperties:
                  type: string
                description: >-
                  Annotations such as `summary` and `runbook_url`. `__dashboardUid__` and
                  `__panelId__` together link the rule to a panel.
                type: object
              condition:
                description: The `refId` of the step in `data` that decides whether the rule fires.
                minLength: 1
                type: string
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
              data:
                description: Queries and expressions, as Grafana's API has them.
                items:
                  description: A query or an expression.
                  properties:
                    datasourceUid:
                      description: >-
                        The data source to ask, or `__expr__` for an expression. By default `__expr__`
                        if the model is an expression, else the one the model names, else
                        `spec.datasourceUid`.
                      type: string
                    model:
                      description: The query or expression itself, in its data source's own format.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    queryType:
                      description: The kind of query, for data sources that have several.
                      type: string
                    refId:
                      description: The name by which `condition` and other steps refer to this one.
                      minLength: 1
                      type: string
                    relativeTimeRange:
                      description: The span of time that a query covers. By default the last ten minutes.
                      properties:
                        from:
                          description: Its start, in seconds before the evaluation.
                          format: int64
                          minimum: 0.0
                          type: integer
                        to:
                          description: Its end, in seconds before the evaluation.
                          format: int64
                          minimum: 0.0
                          type: integer
                      type: object
                  required:
                  - refId
                  - model
                  type: object
                maxItems: 200
                minItems: 1
                type: array
              datasourceUid:
                description: The data source for `expr`, and for the steps in `data` that name none.
                minLength: 1
                type: string
              editable:
                description: >-
                  Lets people edit the rule in Grafana, until the next drift check undoes their
                  edit. Turning this on re-creates the rule under the same uid.
                type: boolean
              evaluationInterval:
                description: >-
                  How often Grafana evaluates the rule's whole group; a multiple of 10s. By
                  default 1m, or with `ruleGroup` whatever that group has.
                minLength: 1
                pattern: >-
                  ^(0|([0-9]{1,6}y)?([0-9]{1,6}w)?([0-9]{1,6}d)?([0-9]{1,6}h)?([0-9]{1,9}m)?([0-9]{1,9}s)?([0-9]{1,9}ms)?)$
                type: string
              execErrState:
                description: The rule's state when its query fails. By default Error.
                enum:
                - Error
                - Alerting
                - OK
                - KeepLast
                type: string
              expr:
                description: >-
                  A PromQL query, in place of `data` and `condition`. Without `threshold`, every
                  series that it returns is an alert, as in Prometheus.
                minLength: 1
                type: string
              folder:
                description: >-
                  The folder's title, or a path such as `payments/alerts`. Missing folders are
                  made. Write a slash that belongs to a title as `\/`.
                maxLength: 2048
                minLength: 1
                type: string
              for:
                description: >-
                  How long the condition must hold before the alert fires. By default it fires at
                  once.
                minLength: 1
                pattern: >-
                  ^(0|([0-9]{1,6}y)?([0-9]{1,6}w)?([0-9]{1,6}d)?([0-9]{1,6}h)?([0-9]{1,9}m)?([0-9]{1,9}s)?([0-9]{1,9}ms)?)$
                type: string
              interval:
                description: >-
                  How often drift is looked for and undone. Defaults to the operator's setting
                  (10m).
                maxLength: 64
                pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                type: string
              isPaused:
                description: Stops Grafana evaluating the rule. To stop Bowline managing it, use `suspend`.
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
                description: Labels for each alert or recorded series.
                type: object
              missingSeriesEvalsToResolve:
                description: After how many evaluations without a series its alert resolves. By default 2.
                format: int64
                minimum: 1.0
                type: integer
              noDataState:
                description: >-
                  The rule's state when its query returns nothing. By default NoData, but OK for
                  an `expr` without `threshold`, where an empty result means that all is well.
                enum:
                - NoData
                - Alerting
                - OK
                - KeepLast
                type: string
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
              queryLanguage:
                description: >-
                  The language in which the queries are checked. By default PromQL, or LogQL
                  where a query has its syntax. Of MetricsQL only the brackets are checked, and of
                  Other nothing. It is not sent to Grafana.
                enum:
                - PromQL
                - LogQL
                - MetricsQL
                - Other
                type: string
              reclaimPolicy:
                default: Delete
                description: "What deleting this resource does to the remote object: `Delete` removes it, `Orphan` leaves it."
                enum:
                - Delete
                - Orphan
                type: string
              record:
                description: >-
                  Makes this a recording rule, which stores its result as a metric and raises no
                  alert.
                properties:
                  from:
                    description: The `refId` of the step to record. By default the last one.
                    minLength: 1
                    type: string
                  metric:
                    description: The metric's name.
                    minLength: 1
                    type: string
                  targetDatasourceUid:
                    description: The data source to write to. By default the one Grafana is configured with.
                    type: string
                required:
                - metric
                type: object
              retryInterval:
                description: >-
                  The wait after a failure that may heal. Defaults to `interval` if that is set,
                  else to the operator's setting (1m).
                maxLength: 64
                pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                type: string
              ruleGroup:
                description: >-
                  The evaluation group. By default there is one for each namespace and evaluation
                  interval, such as `payments-1m`.
                maxLength: 190
                minLength: 1
                type: string
              scope:
                additionalProperties:
                  minLength: 1
                  type: string
                description: "Labels that confine the queries to one cluster's series, such as `cluster: \"${bowline.cluster}\"`. By default the operator's, which is none unless it is set. `{}` reads all series."
                maxProperties: 8
                type: object
              suspend:
                description: >-
                  While true, the remote object is not changed, and deleting this resource leaves
                  it in place.
                type: boolean
              threshold:
                description: "When a value of `expr` is an alert: one of `>`, `>=`, `<`, `<=`, `==` and `!=`, and a number, as in \"> 0.05\"."
                pattern: ^ *(>=|<=|==|!=|>|<) *[-+]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]{1,2})? *$
                type: string
              timeout:
                description: The limit for one reconcile. Defaults to the operator's setting (30s).
                maxLength: 64
                pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                type: string
              title:
                description: The rule's name in Grafana, and the `alertname` of its alerts.
                maxLength: 190
                minLength: 1
                type: string
              uid:
                description: >-
                  The rule's uid in Grafana. By default it derives from the cluster id, namespace
                  and name.
                maxLength: 128
                minLength: 1
                pattern: ^([A-Za-z0-9_-]|\$\{bowline\.(cluster|namespace)\})+$
                type: string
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
            - title
            - folder
            type: object
            x-kubernetes-validations:
            - message: set exactly one of expr and data
              rule: has(self.expr) != has(self.data)
            - message: expr needs datasourceUid, the data source to ask
              rule: "!has(self.expr) || has(self.datasourceUid)"
            - message: threshold goes with expr; with data, add a threshold step
              rule: "!has(self.threshold) || has(self.expr)"
            - message: condition goes with data; with expr, use threshold
              rule: "!has(self.condition) || has(self.data)"
            - message: data needs condition, the refId of the step that decides
              rule: "!has(self.data) || has(self.condition) || has(self.record)"
            - message: a recording rule takes no threshold or notificationSettings
              rule: "!has(self.record) || !(has(self.threshold) || has(self.notificationSettings))"
          status:
            default:
              observedGeneration: -1
            description: What the operator last saw.
            properties:
              clusterLabel:
                description: >-
                  The label that carries the cluster id, if the object was adopted with another
                  than the operator's.
                type: string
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
              namespaceLabel:
                description: >-
                  Whether the alerts carry the label bowline_namespace, for the namespace's
                  routes and silences.
                type: boolean
              observedGeneration:
                description: The generation that this status describes; -1 before the first reconcile.
                format: int64
                type: integer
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
              uid:
                description: The object's uid in Grafana.
                type: string
              url:
                description: The object's page in Grafana.
                type: string
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
