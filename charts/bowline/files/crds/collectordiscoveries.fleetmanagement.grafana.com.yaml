# Written by `cargo xtask generate`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false,ServerSideApply=true
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: collectordiscoveries.fleetmanagement.grafana.com
spec:
  group: fleetmanagement.grafana.com
  names:
    categories:
    - bowline
    kind: CollectorDiscovery
    listKind: CollectorDiscoveryList
    plural: collectordiscoveries
    shortNames:
    - fmcd
    singular: collectordiscovery
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.pollInterval
      name: Poll
      type: string
    - jsonPath: .status.collectorsObserved
      name: Observed
      type: integer
    - jsonPath: .status.collectorsManaged
      name: Managed
      type: integer
    - jsonPath: .status.lastSyncTime
      name: Last Sync
      type: date
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: >-
          Makes a Collector resource for each selected collector in Grafana Fleet
          Management.
        properties:
          spec:
            description: >-
              Makes a Collector resource for each selected collector in Grafana Fleet
              Management.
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
              includeInactive:
                default: false
                description: Also select inactive collectors.
                type: boolean
              policy:
                description: What happens to the Collectors.
                properties:
                  onCollectorRemoved:
                    default: Keep
                    description: Whether a Collector that is no longer selected is marked stale, or deleted.
                    enum:
                    - Keep
                    - Delete
                    type: string
                  onConflict:
                    default: Skip
                    description: What to do when a Collector's name is taken.
                    enum:
                    - Skip
                    type: string
                type: object
              pollInterval:
                default: 5m
                description: The time between polls; at least 1m.
                maxLength: 64
                type: string
                x-kubernetes-validations:
                - message: must be a duration of at least 1m
                  rule: self == '' || duration(self) >= duration('1m')
              selector:
                description: Selects the collectors that satisfy both parts. Empty selects all.
                properties:
                  collectorIDs:
                    description: Collector IDs.
                    items:
                      pattern: \S
                      type: string
                    maxItems: 1000
                    type: array
                  matchers:
                    description: Matchers such as `collector.os=linux`. All must hold.
                    items:
                      maxLength: 200
                      minLength: 1
                      type: string
                      x-kubernetes-validations:
                      - message: contains '=='; use '=' to test for equality
                        rule: "!self.contains('==') || self.contains('\"')"
                      - message: must be a key, one of =, !=, =~ and !~, and a value, such as team=a
                        rule: self.trim().matches('(?s)^([^=!~]+|[^"]*".*"[^=!~]*)(=|!=|!~).')
                    maxItems: 100
                    type: array
                type: object
              targetNamespace:
                description: Where the Collectors are made. Defaults to this namespace.
                maxLength: 63
                pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?)?$
                type: string
            type: object
          status:
            description: What the operator last saw.
            properties:
              collectorsManaged:
                description: How many Collectors there are, stale ones included.
                format: int32
                type: integer
              collectorsObserved:
                description: How many collectors are selected.
                format: int32
                type: integer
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
              conflicts:
                description: Up to 100 collectors that cannot get a Collector.
                items:
                  description: One of them.
                  properties:
                    collectorID:
                      description: The collector.
                      type: string
                    crName:
                      description: The name that its Collector would have.
                      type: string
                    reason:
                      description: What has that name.
                      type: string
                  type: object
                type: array
              lastForceSync:
                description: The last value of the `force-sync` annotation that was acted on.
                type: string
              lastSuccessTime:
                description: The last successful attempt that changed this status.
                format: date-time
                type: string
              lastSyncTime:
                description: The last attempt that changed this status.
                format: date-time
                type: string
              observedGeneration:
                description: The generation that this status describes; -1 before the first reconcile.
                format: int64
                type: integer
              staleCollectors:
                description: The IDs of up to 100 Collectors that are no longer selected.
                items:
                  type: string
                type: array
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
