# Written by `cargo xtask generate`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false,ServerSideApply=true
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: tenantpolicies.fleetmanagement.grafana.com
spec:
  group: fleetmanagement.grafana.com
  names:
    categories:
    - bowline
    kind: TenantPolicy
    listKind: TenantPolicyList
    plural: tenantpolicies
    shortNames:
    - fmtp
    singular: tenantpolicy
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.boundSubjectCount
      name: Subjects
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
        description: >-
          Confines what some users, groups and service accounts write to their own
          collectors.
        properties:
          spec:
            description: Who is confined, where, and to which collectors.
            properties:
              namespaceSelector:
                description: The namespaces in which the policy holds, by their labels. Without it, all.
                properties:
                  matchExpressions:
                    description: Further requirements, all of which must hold.
                    items:
                      properties:
                        key:
                          description: The label.
                          type: string
                        operator:
                          description: "`In`, `NotIn`, `Exists` or `DoesNotExist`."
                          type: string
                        values:
                          description: The values for `In` and `NotIn`.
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
                    description: Labels that must have these values.
                    type: object
                type: object
                x-kubernetes-map-type: atomic
              requiredMatchers:
                description: Whatever a subject writes must carry at least one of these matchers.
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
                minItems: 1
                type: array
              subjects:
                description: The writers that the policy binds, as in a RoleBinding.
                items:
                  properties:
                    apiGroup:
                      description: Ignored.
                      type: string
                    kind:
                      description: "`User`, `Group` or `ServiceAccount`."
                      type: string
                    name:
                      description: Its name.
                      type: string
                    namespace:
                      description: A ServiceAccount's namespace.
                      type: string
                  required:
                  - kind
                  - name
                  type: object
                minItems: 1
                type: array
            required:
            - subjects
            - requiredMatchers
            type: object
          status:
            description: What the operator last saw.
            properties:
              boundSubjectCount:
                description: How many subjects the policy names.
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
