# Written by `cargo xtask generate`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false,ServerSideApply=true
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: grafananotificationroutes.monitoring.grafana-operator.io
spec:
  group: monitoring.grafana-operator.io
  names:
    categories:
    - bowline
    kind: GrafanaNotificationRoute
    listKind: GrafanaNotificationRouteList
    plural: grafananotificationroutes
    shortNames:
    - gnr
    singular: grafananotificationroute
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .spec.contactPointRef.name
      name: Contact point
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
          Sends some of this namespace's alerts to a contact point. `${bowline.cluster}`
          and `${bowline.namespace}` are filled in wherever they stand in its text.
        properties:
          spec:
            description: What should be in Grafana.
            properties:
              activeTimeIntervals:
                description: Timings outside which nothing is sent, by their names in Grafana.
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
              continue:
                description: Lets an alert that matches go on to later routes too.
                type: boolean
              groupBy:
                description: The labels that alerts share to be sent together, or `...` for all labels.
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
              includeNamespaceAlerts:
                description: >-
                  Also catches this cluster's other alerts whose `namespace` label names this
                  namespace, such as a platform's KubePodCrashLooping.
                type: boolean
              interval:
                description: >-
                  How often drift is looked for and undone. Defaults to the operator's setting
                  (10m).
                maxLength: 64
                pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                type: string
              matchers:
                description: >-
                  What an alert's labels must meet, such as `severity="critical"`. By default any
                  alert does.
                items:
                  type: string
                maxItems: 64
                type: array
              muteTimeIntervals:
                description: Timings in which nothing is sent, by their names in Grafana.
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
              priority:
                description: >-
                  A route with a higher number is tried earlier. By default 0. Cluster routes
                  above 0 come before all namespaced routes, and the others after them.
                format: int32
                maximum: 1000.0
                minimum: -1000.0
                type: integer
              receiver:
                description: >-
                  The name of a contact point in Grafana, in place of `contactPointRef`. With
                  neither, it is that of the route above.
                minLength: 1
                type: string
              reclaimPolicy:
                default: Delete
                description: "What deleting this resource does to the remote object: `Delete` removes it, `Orphan` leaves it."
                enum:
                - Delete
                - Orphan
                type: string
              repeatInterval:
                description: How long to wait before repeating a notification.
                minLength: 1
                pattern: >-
                  ^(0|([0-9]{1,6}y)?([0-9]{1,6}w)?([0-9]{1,6}d)?([0-9]{1,6}h)?([0-9]{1,9}m)?([0-9]{1,9}s)?([0-9]{1,9}ms)?)$
                type: string
              retryInterval:
                description: >-
                  The wait after a failure that may heal. Defaults to `interval` if that is set,
                  else to the operator's setting (1m).
                maxLength: 64
                pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                type: string
              routes:
                description: >-
                  Routes for some of this one's alerts, tried in order. They inherit its contact
                  point, grouping and timers, but not its timings.
                items:
                  description: A route.
                  properties:
                    activeTimeIntervals:
                      description: Timings outside which nothing is sent, by their names in Grafana.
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
                    continue:
                      description: Lets an alert that matches go on to later routes too.
                      type: boolean
                    groupBy:
                      description: The labels that alerts share to be sent together, or `...` for all labels.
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
                    matchers:
                      description: >-
                        What an alert's labels must meet, such as `severity="critical"`. By default any
                        alert does.
                      items:
                        type: string
                      maxItems: 64
                      type: array
                    muteTimeIntervals:
                      description: Timings in which nothing is sent, by their names in Grafana.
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
                        The name of a contact point in Grafana, in place of `contactPointRef`. With
                        neither, it is that of the route above.
                      minLength: 1
                      type: string
                    repeatInterval:
                      description: How long to wait before repeating a notification.
                      minLength: 1
                      pattern: >-
                        ^(0|([0-9]{1,6}y)?([0-9]{1,6}w)?([0-9]{1,6}d)?([0-9]{1,6}h)?([0-9]{1,9}m)?([0-9]{1,9}s)?([0-9]{1,9}ms)?)$
                      type: string
                    routes:
                      description: >-
                        Routes for some of this one's alerts, tried in order. They inherit its contact
                        point, grouping and timers, but not its timings.
                      items:
                        description: A route.
                        properties:
                          activeTimeIntervals:
                            description: Timings outside which nothing is sent, by their names in Grafana.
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
                          continue:
                            description: Lets an alert that matches go on to later routes too.
                            type: boolean
                          groupBy:
                            description: The labels that alerts share to be sent together, or `...` for all labels.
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
                          matchers:
                            description: >-
                              What an alert's labels must meet, such as `severity="critical"`. By default any
                              alert does.
                            items:
                              type: string
                            maxItems: 64
                            type: array
                          muteTimeIntervals:
                            description: Timings in which nothing is sent, by their names in Grafana.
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
                              The name of a contact point in Grafana, in place of `contactPointRef`. With
                              neither, it is that of the route above.
                            minLength: 1
                            type: string
                          repeatInterval:
                            description: How long to wait before repeating a notification.
                            minLength: 1
                            pattern: >-
                              ^(0|([0-9]{1,6}y)?([0-9]{1,6}w)?([0-9]{1,6}d)?([0-9]{1,6}h)?([0-9]{1,9}m)?([0-9]{1,9}s)?([0-9]{1,9}ms)?)$
                            type: string
                          routes:
                            description: >-
                              Routes for some of this one's alerts, tried in order. They inherit its contact
                              point, grouping and timers, but not its timings.
                            items:
                              description: A route.
                              properties:
                                activeTimeIntervals:
                                  description: Timings outside which nothing is sent, by their names in Grafana.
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
                                continue:
                                  description: Lets an alert that matches go on to later routes too.
                                  type: boolean
                                groupBy:
                                  description: The labels that alerts share to be sent together, or `...` for all labels.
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
                                matchers:
                                  description: >-
                                    What an alert's labels must meet, such as `severity="critical"`. By default any
                                    alert does.
                                  items:
                                    type: string
                                  maxItems: 64
                                  type: array
                                muteTimeIntervals:
                                  description: Timings in which nothing is sent, by their names in Grafana.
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
                                    The name of a contact point in Grafana, in place of `contactPointRef`. With
                                    neither, it is that of the route above.
                                  minLength: 1
                                  type: string
                                repeatInterval:
                                  description: How long to wait before repeating a notification.
                                  minLength: 1
                                  pattern: >-
                                    ^(0|([0-9]{1,6}y)?([0-9]{1,6}w)?([0-9]{1,6}d)?([0-9]{1,6}h)?([0-9]{1,9}m)?([0-9]{1,9}s)?([0-9]{1,9}ms)?)$
                                  type: string
                              type: object
                            maxItems: 64
                            type: array
                        type: object
                      maxItems: 64
                      type: array
                  type: object
                maxItems: 64
                type: array
              suspend:
                description: >-
                  While true, the remote object is not changed, and deleting this resource leaves
                  it in place.
                type: boolean
              targetRef:
                description: >-
                  Catches only the alerts of this rule or SLO, in place of those of the whole
                  namespace.
                properties:
                  kind:
                    description: Its kind.
                    enum:
                    - GrafanaAlertRule
                    - GrafanaSLO
                    type: string
                  name:
                    description: Its name.
                    maxLength: 253
                    minLength: 1
                    type: string
                required:
                - kind
                - name
                type: object
              timeout:
                description: The limit for one reconcile. Defaults to the operator's setting (30s).
                maxLength: 64
                pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                type: string
              uid:
                description: >-
                  The route's id, to take over one that exists; `bowline import` gives it. By
                  default it derives from the cluster id, namespace and name.
                maxLength: 128
                minLength: 1
                pattern: ^([A-Za-z0-9_-]|\$\{bowline\.(cluster|namespace)\})+$
                type: string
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
