# Written by `cargo xtask generate`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false,ServerSideApply=true
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: pipelinediscoveries.fleetmanagement.grafana.com
spec:
  group: fleetmanagement.grafana.com
  names:
    categories:
    - bowline
    kind: PipelineDiscovery
    listKind: PipelineDiscoveryList
    plural: pipelinediscoveries
    shortNames:
    - fmpd
    singular: pipelinediscovery
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.pollInterval
      name: Poll
      type: string
    - jsonPath: .spec.importMode
      name: Mode
      type: string
    - jsonPath: .status.pipelinesObserved
      name: Observed
      type: integer
    - jsonPath: .status.pipelinesManaged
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
        description: Keeps a Pipeline resource for each pipeline of a Grafana Fleet Management stack.
        properties:
          spec:
            description: Which pipelines get a Pipeline, where and how.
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
              importMode:
                default: Adopt
                description: "`Adopt` makes each new Pipeline the source of truth for its pipeline. `ReadOnly` ones follow the stack."
                enum:
                - Adopt
                - ReadOnly
                type: string
              policy:
                description: What becomes of the Pipelines.
                properties:
                  onPipelineRemoved:
                    default: Keep
                    description: >-
                      Whether a Pipeline whose pipeline is gone or no longer selected is marked stale
                      or deleted. The pipeline itself is never deleted.
                    enum:
                    - Keep
                    - Delete
                    type: string
                type: object
              pollInterval:
                default: 5m
                description: How often the stack's pipelines are listed; at least 1m.
                maxLength: 64
                type: string
                x-kubernetes-validations:
                - message: must be a duration of at least 1m
                  rule: duration(self) >= duration('1m')
              selector:
                description: The pipelines that get a Pipeline. Without it, all.
                properties:
                  configType:
                    description: Only pipelines of this type.
                    enum:
                    - Alloy
                    - OpenTelemetryCollector
                    type: string
                  enabled:
                    description: Only enabled, or only disabled, pipelines.
                    type: boolean
                type: object
              targetNamespace:
                description: Where the Pipelines go. Defaults to this namespace.
                maxLength: 63
                type: string
            type: object
          status:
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
              conflicts:
                description: Up to 100 pipelines whose Pipeline's name is taken.
                items:
                  properties:
                    crName:
                      description: The name that is taken.
                      type: string
                    pipelineID:
                      description: The pipeline's name.
                      type: string
                    reason:
                      description: "`NotOwnedByDiscovery`, `OwnedByOtherDiscovery` or `NameSanitizationFailed`."
                      type: string
                  type: object
                maxItems: 100
                type: array
              lastSuccessTime:
                description: The last such poll that succeeded.
                format: date-time
                type: string
              lastSyncTime:
                description: The last poll that changed anything, this status included.
                format: date-time
                type: string
              observedGeneration:
                description: The generation that this status describes; -1 before the first reconcile.
                format: int64
                type: integer
              pipelinesManaged:
                description: Those of them that have a Pipeline of this discovery.
                format: int32
                type: integer
              pipelinesObserved:
                description: Pipelines that the selector picks.
                format: int32
                type: integer
              pipelinesSkipped:
                description: Those of them that another Pipeline resource already manages.
                format: int32
                type: integer
              stalePipelines:
                description: Up to 100 Pipelines whose pipelines are no longer listed.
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
