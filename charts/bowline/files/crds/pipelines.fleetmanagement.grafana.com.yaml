# Written by `cargo xtask generate`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false,ServerSideApply=true
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: pipelines.fleetmanagement.grafana.com
spec:
  group: fleetmanagement.grafana.com
  names:
    categories:
    - bowline
    kind: Pipeline
    listKind: PipelineList
    plural: pipelines
    shortNames:
    - fmp
    singular: pipeline
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.enabled
      name: Enabled
      type: boolean
    - jsonPath: .spec.paused
      name: Paused
      type: boolean
    - jsonPath: .spec.configType
      name: Config Type
      type: string
    - jsonPath: .spec.source.type
      name: Source
      type: string
    - jsonPath: .status.id
      name: Fleet ID
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.matchedCollectors
      name: Collectors
      priority: 1
      type: integer
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: "A Grafana Fleet Management pipeline: configuration for the collectors that its matchers select."
        properties:
          spec:
            description: The pipeline that should exist.
            properties:
              configType:
                default: Alloy
                description: The language of `contents`.
                enum:
                - Alloy
                - OpenTelemetryCollector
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
              contents:
                description: Alloy configuration or OpenTelemetry Collector YAML.
                minLength: 1
                type: string
              enabled:
                default: true
                description: Whether collectors get the pipeline.
                type: boolean
              interval:
                description: >-
                  How often drift is looked for and undone. Defaults to the operator's setting
                  (10m).
                maxLength: 64
                pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                type: string
              matchers:
                description: Collectors get the pipeline if all of these hold, such as `collector.os=linux`.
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
              name:
                description: >-
                  The name in Fleet Management, unique in the stack. Defaults to the resource's
                  name.
                maxLength: 253
                type: string
              paused:
                default: false
                description: >-
                  While true, the pipeline is not changed. Unlike `suspend`, it is still deleted
                  with the resource.
                type: boolean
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
              source:
                description: Where Fleet Management says that the pipeline comes from.
                properties:
                  namespace:
                    description: The repository or workspace. Required for `Git`, `Terraform` and `Grafana`.
                    type: string
                  type:
                    description: >-
                      The kind of source. `Grafana` makes the resource read-only; `Kubernetes` is not
                      sent.
                    enum:
                    - Git
                    - Terraform
                    - Grafana
                    - Kubernetes
                    - Unspecified
                    type: string
                type: object
                x-kubernetes-validations:
                - message: >-
                    namespace is required for Git, Terraform and Grafana; name the repository or
                    workspace
                  rule: "!has(self.type) || !(self.type in ['Git', 'Terraform', 'Grafana']) || (has(self.__namespace__) && self.__namespace__ != '')"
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
            required:
            - contents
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
              createdAt:
                description: When the pipeline was created.
                format: date-time
                type: string
              id:
                description: The pipeline's id in Fleet Management.
                type: string
              lastForceSync:
                description: The last value of the `force-sync` annotation that was acted on.
                type: string
              matchedCollectors:
                description: >-
                  How many collectors the matchers select. Set only while collectors are listed
                  for other kinds.
                format: int64
                type: integer
              observedGeneration:
                description: The generation that this status describes; -1 before the first reconcile.
                format: int64
                type: integer
              readOnly:
                description: True if the resource only shows the pipeline.
                type: boolean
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
              revisionId:
                description: Never set.
                type: string
              source:
                description: The source that Fleet Management reports.
                properties:
                  namespace:
                    description: The repository or workspace. Required for `Git`, `Terraform` and `Grafana`.
                    type: string
                  type:
                    description: >-
                      The kind of source. `Grafana` makes the resource read-only; `Kubernetes` is not
                      sent.
                    enum:
                    - Git
                    - Terraform
                    - Grafana
                    - Kubernetes
                    - Unspecified
                    type: string
                type: object
              syncedName:
                description: The pipeline's name in Fleet Management.
                type: string
              updatedAt:
                description: When the pipeline last changed.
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
