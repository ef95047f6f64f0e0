# Written by `cargo xtask generate`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false,ServerSideApply=true
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: collectors.fleetmanagement.grafana.com
spec:
  group: fleetmanagement.grafana.com
  names:
    categories:
    - bowline
    kind: Collector
    listKind: CollectorList
    plural: collectors
    shortNames:
    - fmcol
    singular: collector
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.id
      name: ID
      type: string
    - jsonPath: .status.collectorType
      name: Type
      type: string
    - jsonPath: .status.registered
      name: Registered
      type: boolean
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: The remote attributes of one collector in Grafana Fleet Management.
        properties:
          spec:
            description: The remote attributes of one collector in Grafana Fleet Management.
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
              enabled:
                description: If false, the collector gets no pipelines. Left alone if unset.
                type: boolean
              id:
                description: The ID that the collector registers under.
                pattern: \S
                type: string
                x-kubernetes-validations:
                - message: spec.id is immutable; create another Collector
                  rule: self == oldSelf
              interval:
                description: >-
                  How often drift is undone. The shortest on a connection serves all its
                  collectors.
                maxLength: 64
                pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                type: string
              name:
                description: The display name. Left alone if unset.
                type: string
              reclaimPolicy:
                description: "`Delete` removes the attributes that were set when this resource is deleted; `Orphan` leaves them. The collector itself always stays."
                enum:
                - Delete
                - Orphan
                type: string
              remoteAttributes:
                additionalProperties:
                  maxLength: 1024
                  type: string
                description: Attributes to set. They beat any policy's.
                maxProperties: 100
                minProperties: 0
                type: object
                x-kubernetes-validations:
                - message: keys must not start with "collector.", which Fleet Management reserves
                  rule: self.all(k, !k.startsWith('collector.'))
                - message: keys must not be empty
                  rule: "!('' in self)"
              retryInterval:
                description: The wait after a failure that may heal.
                maxLength: 64
                pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                type: string
              suspend:
                description: While true, the collector is not changed, even if this resource is deleted.
                type: boolean
            required:
            - id
            type: object
          status:
            description: What the operator last saw.
            properties:
              attributeOwners:
                description: Who sets each of them. Only these are ever removed.
                items:
                  description: One attribute.
                  properties:
                    key:
                      description: The attribute.
                      type: string
                    ownerKind:
                      description: The kind of the resource that sets it.
                      enum:
                      - ExternalAttributeSync
                      - Collector
                      - RemoteAttributePolicy
                      type: string
                    ownerName:
                      description: That resource, as `namespace/name`.
                      type: string
                    previousValue:
                      description: The value that this one replaced, if that was also set from here.
                      type: string
                    value:
                      description: The value it sets.
                      type: string
                  required:
                  - key
                  - ownerKind
                  type: object
                type: array
              collectorType:
                description: What it runs.
                enum:
                - Alloy
                - OpenTelemetryCollector
                - Unspecified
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
              createdAt:
                description: When it first registered.
                format: date-time
                type: string
              effectiveRemoteAttributes:
                additionalProperties:
                  type: string
                description: The merged attributes that are set from this cluster.
                type: object
              enabled:
                description: Whether it gets pipelines.
                type: boolean
              lastForceSync:
                description: The last value of the `force-sync` annotation that was acted on.
                type: string
              lastPing:
                description: The same as `updatedAt`.
                format: date-time
                type: string
              localAttributes:
                additionalProperties:
                  type: string
                description: The attributes that it reports itself.
                type: object
              markedInactiveAt:
                description: When it was marked inactive.
                format: date-time
                type: string
              name:
                description: Its display name.
                type: string
              observedGeneration:
                description: The generation that this status describes; -1 before the first reconcile.
                format: int64
                type: integer
              registered:
                description: Whether Fleet Management knows the collector.
                type: boolean
              updatedAt:
                description: When it had last changed, as of this status.
                format: date-time
                type: string
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
