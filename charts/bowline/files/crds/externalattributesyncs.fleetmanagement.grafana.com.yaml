# Written by `cargo xtask generate`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false,ServerSideApply=true
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: externalattributesyncs.fleetmanagement.grafana.com
spec:
  group: fleetmanagement.grafana.com
  names:
    categories:
    - bowline
    kind: ExternalAttributeSync
    listKind: ExternalAttributeSyncList
    plural: externalattributesyncs
    shortNames:
    - fmeas
    singular: externalattributesync
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.source.kind
      name: Source
      type: string
    - jsonPath: .spec.schedule
      name: Schedule
      type: string
    - jsonPath: .status.lastSyncTime
      name: Last Sync
      type: date
    - jsonPath: .status.recordsApplied
      name: Records
      type: integer
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: Sets collectors' remote attributes from an HTTP endpoint or a SQL database.
        properties:
          spec:
            description: Sets collectors' remote attributes from an HTTP endpoint or a SQL database.
            properties:
              allowEmptyResults:
                default: false
                description: Take a source with no records at its word, and remove what it had set.
                type: boolean
              mapping:
                description: How a record becomes attributes.
                properties:
                  attributeFields:
                    additionalProperties:
                      maxLength: 1024
                      type: string
                    description: For each attribute, the field that holds its value.
                    maxProperties: 100
                    minProperties: 1
                    type: object
                    x-kubernetes-validations:
                    - message: keys must not start with "collector.", which Fleet Management reserves
                      rule: self.all(k, !k.startsWith('collector.'))
                    - message: keys must not be empty
                      rule: "!('' in self)"
                  collectorIDField:
                    description: The field that holds the collector's ID.
                    pattern: \S
                    type: string
                  requiredKeys:
                    description: Fields without which a record is skipped.
                    items:
                      type: string
                    type: array
                required:
                - collectorIDField
                - attributeFields
                type: object
              schedule:
                description: A duration such as `5m`, or five cron fields, in UTC or after `CRON_TZ=<zone>`.
                type: string
              selector:
                description: "Selects among this namespace's Collector resources: those listed by ID, and those whose local attributes satisfy all matchers."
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
                x-kubernetes-validations:
                - message: give matchers or collectorIDs; an empty selector selects nothing
                  rule: >-
                    (has(self.matchers) && size(self.matchers) > 0) || (has(self.collectorIDs) &&
                    size(self.collectorIDs) > 0)
              source:
                description: Where the records come from.
                properties:
                  http:
                    description: An HTTP source.
                    properties:
                      method:
                        default: GET
                        description: The method. No body is sent.
                        enum:
                        - GET
                        - POST
                        type: string
                      recordsPath:
                        description: The dotted keys that lead to the array of records; empty for the root.
                        type: string
                      url:
                        description: Where the JSON document is. It must be https if `secretRef` is set.
                        type: string
                    required:
                    - url
                    type: object
                  kind:
                    description: The kind of source.
                    enum:
                    - HTTP
                    - SQL
                    type: string
                  secretRef:
                    description: The Secret with `bearer-token`, or `username` and `password`, or for SQL `dsn`.
                    properties:
                      name:
                        description: Its name.
                        type: string
                      namespace:
                        description: If set, it must be this namespace.
                        type: string
                    type: object
                  sql:
                    description: A SQL source.
                    properties:
                      driver:
                        description: "`postgres` or `mysql`."
                        type: string
                      query:
                        description: One SELECT. It runs in a read-only transaction.
                        type: string
                    type: object
                required:
                - kind
                type: object
                x-kubernetes-validations:
                - message: give http if, and only if, kind is HTTP
                  rule: has(self.http) == (self.kind == 'HTTP')
                - message: give sql if, and only if, kind is SQL
                  rule: has(self.sql) == (self.kind == 'SQL')
            required:
            - source
            - schedule
            - selector
            - mapping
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
              ownedKeys:
                description: A sample of up to 1,000 of them.
                items:
                  description: One collector's record.
                  properties:
                    attributes:
                      additionalProperties:
                        type: string
                      description: What the source has for it.
                      type: object
                    collectorID:
                      description: The collector.
                      type: string
                  required:
                  - collectorID
                  type: object
                type: array
              recordsApplied:
                description: How many selected collectors have a record.
                format: int32
                type: integer
              recordsSeen:
                description: How many records the last good fetch returned.
                format: int32
                type: integer
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
