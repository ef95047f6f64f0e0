# Written by `cargo xtask generate`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false,ServerSideApply=true
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: remoteattributepolicies.fleetmanagement.grafana.com
spec:
  group: fleetmanagement.grafana.com
  names:
    categories:
    - bowline
    kind: RemoteAttributePolicy
    listKind: RemoteAttributePolicyList
    plural: remoteattributepolicies
    shortNames:
    - fmrap
    singular: remoteattributepolicy
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.priority
      name: Priority
      type: integer
    - jsonPath: .status.matchedCount
      name: Matched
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
        description: Default remote attributes for the collectors that a selector picks.
        properties:
          spec:
            description: Default remote attributes for the collectors that a selector picks.
            properties:
              attributes:
                additionalProperties:
                  maxLength: 1024
                  type: string
                description: The attributes to set.
                maxProperties: 100
                minProperties: 1
                type: object
                x-kubernetes-validations:
                - message: keys must not start with "collector.", which Fleet Management reserves
                  rule: self.all(k, !k.startsWith('collector.'))
                - message: keys must not be empty
                  rule: "!('' in self)"
              priority:
                default: 0
                description: Among policies, the highest wins a key, then the first by name.
                format: int32
                type: integer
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
            required:
            - selector
            - attributes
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
              matchedCollectorIDs:
                description: The first 1,000 of them.
                items:
                  type: string
                type: array
              matchedCount:
                description: How many collectors are selected.
                format: int32
                type: integer
              observedGeneration:
                description: The generation that this status describes; -1 before the first reconcile.
                format: int64
                type: integer
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
