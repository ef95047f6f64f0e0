# Written by `cargo xtask generate`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false,ServerSideApply=true
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: grafanaslos.monitoring.grafana-operator.io
spec:
  group: monitoring.grafana-operator.io
  names:
    categories:
    - bowline
    kind: GrafanaSLO
    listKind: GrafanaSLOList
    plural: grafanaslos
    shortNames:
    - gslo
    singular: grafanaslo
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .spec.target
      name: Target
      type: number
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
          A service level objective in Grafana Cloud's SLO app. `${bowline.cluster}` and
          `${bowline.namespace}` are filled in wherever they stand in its text.
        properties:
          spec:
            description: What should be in Grafana.
            properties:
              alerting:
                description: Alerts on the rate at which the error budget burns. By default there are none.
                properties:
                  annotations:
                    additionalProperties:
                      type: string
                    description: Annotations for both alerts.
                    type: object
                  fastBurn:
                    description: >-
                      A critical alert for a budget that is burning in hours or days. `{}` turns it
                      on.
                    properties:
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
                      annotations:
                        additionalProperties:
                          type: string
                        description: Annotations for this alert.
                        type: object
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
                      labels:
                        additionalProperties:
                          type: string
                        description: Labels for this alert.
                        type: object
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
                    type: object
                  labels:
                    additionalProperties:
                      type: string
                    description: Labels for both alerts.
                    type: object
                  minFailures:
                    description: >-
                      How many events must fail before an alert fires, for services with little
                      traffic.
                    format: int64
                    minimum: 0.0
                    type: integer
                  slowBurn:
                    description: A warning for a budget that is burning over weeks. `{}` turns it on.
                    properties:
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
                      annotations:
                        additionalProperties:
                          type: string
                        description: Annotations for this alert.
                        type: object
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
                      labels:
                        additionalProperties:
                          type: string
                        description: Labels for this alert.
                        type: object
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
                    type: object
                type: object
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
              description:
                description: What the SLO promises, for its readers.
                maxLength: 960
                type: string
              destination:
                description: >-
                  The data source that receives the SLO's recording rules. By default
                  `indicator.source`.
                minLength: 1
                type: string
              folder:
                description: "The folder for what the SLO app generates: a title, or a path such as `payments/slos`. Missing folders are made. By default the app's own folder."
                maxLength: 2048
                type: string
              indicator:
                description: What is measured.
                properties:
                  groupBy:
                    description: Labels by which a ratio is broken down, such as `route`.
                    items:
                      type: string
                    type: array
                  params:
                    description: The indicator's queries.
                    properties:
                      good:
                        description: For a ratio, the counter of good events, as a bare selector without `rate`.
                        minLength: 1
                        type: string
                      query:
                        description: For a freeform indicator, the query. Its ranges must be `$__rate_interval`.
                        minLength: 1
                        type: string
                      total:
                        description: For a ratio, the counter of all events, as a bare selector without `rate`.
                        minLength: 1
                        type: string
                    type: object
                  source:
                    description: The uid of the Prometheus data source to ask.
                    minLength: 1
                    type: string
                  type:
                    description: "`ratio` divides two counters; `freeform` is any query that gives a share from 0 to 1."
                    enum:
                    - ratio
                    - freeform
                    type: string
                required:
                - type
                - source
                - params
                type: object
                x-kubernetes-validations:
                - message: a ratio takes params.good and params.total, and no params.query
                  rule: >-
                    self.type != 'ratio' || (has(self.params.good) && has(self.params.total) &&
                    !has(self.params.query))
                - message: a freeform indicator takes only params.query; group inside the query
                  rule: >-
                    self.type != 'freeform' || (has(self.params.query) && !has(self.params.good) &&
                    !has(self.params.total) && !has(self.groupBy))
              interval:
                description: >-
                  How often drift is looked for and undone. Defaults to the operator's setting
                  (10m).
                maxLength: 64
                pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                type: string
              labels:
                additionalProperties:
                  type: string
                description: Labels for the SLO and for the series and alerts that it generates.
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
              target:
                description: The share of events that must be good, in percent, such as 99.9.
                exclusiveMaximum: true
                exclusiveMinimum: true
                format: double
                maximum: 100.0
                minimum: 0.0
                type: number
              timeWindow:
                description: "The time over which the target must be met: at least 7d, in hours, days or weeks. By default 28d."
                pattern: ^[0-9]{1,6}[hdw]$
                type: string
              timeout:
                description: The limit for one reconcile. Defaults to the operator's setting (30s).
                maxLength: 64
                pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                type: string
              title:
                description: The SLO's name in Grafana.
                maxLength: 128
                minLength: 1
                type: string
              uid:
                description: >-
                  The SLO's uuid in Grafana; keep it within 21 lower-case letters and digits. By
                  default it derives from the cluster id, namespace and name.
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
            - target
            - indicator
            type: object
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
