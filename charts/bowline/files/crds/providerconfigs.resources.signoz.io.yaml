# Written by `cargo xtask generate`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false,ServerSideApply=true
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: providerconfigs.resources.signoz.io
spec:
  group: resources.signoz.io
  names:
    categories:
    - bowline
    kind: ProviderConfig
    listKind: ProviderConfigList
    plural: providerconfigs
    singular: providerconfig
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: >-
          How resources in this namespace reach a backend. Its Secrets and ConfigMaps are
          in this namespace too.
        properties:
          spec:
            description: Where the server is and how to authenticate.
            properties:
              auth:
                description: How to authenticate.
                properties:
                  header:
                    description: A credential that is sent in a header.
                    properties:
                      name:
                        description: The header's name. Defaults to `SIGNOZ-API-KEY`.
                        type: string
                      scheme:
                        description: A word that is put before the value.
                        type: string
                      value:
                        description: The value, written out.
                        type: string
                      valueFrom:
                        description: Where the value is kept. A change takes effect without a restart.
                        properties:
                          configMapKeyRef:
                            description: A key of a ConfigMap.
                            properties:
                              key:
                                description: The key within it.
                                type: string
                              name:
                                description: The object's name.
                                type: string
                              optional:
                                description: "Has no effect: the connection is not ready until the key exists."
                                type: boolean
                            required:
                            - name
                            - key
                            type: object
                          secretKeyRef:
                            description: A key of a Secret.
                            properties:
                              key:
                                description: The key within it.
                                type: string
                              name:
                                description: The object's name.
                                type: string
                              optional:
                                description: "Has no effect: the connection is not ready until the key exists."
                                type: boolean
                            required:
                            - name
                            - key
                            type: object
                        type: object
                        x-kubernetes-validations:
                        - message: set exactly one of secretKeyRef and configMapKeyRef
                          rule: has(self.secretKeyRef) != has(self.configMapKeyRef)
                    type: object
                    x-kubernetes-validations:
                    - message: set exactly one of value and valueFrom
                      rule: has(self.value) != has(self.valueFrom)
                required:
                - header
                type: object
              endpoint:
                description: The server's base URL, `http://` or `https://`. A path is kept.
                properties:
                  value:
                    description: The value, written out.
                    type: string
                  valueFrom:
                    description: Where the value is kept. A change takes effect without a restart.
                    properties:
                      configMapKeyRef:
                        description: A key of a ConfigMap.
                        properties:
                          key:
                            description: The key within it.
                            type: string
                          name:
                            description: The object's name.
                            type: string
                          optional:
                            description: "Has no effect: the connection is not ready until the key exists."
                            type: boolean
                        required:
                        - name
                        - key
                        type: object
                      secretKeyRef:
                        description: A key of a Secret.
                        properties:
                          key:
                            description: The key within it.
                            type: string
                          name:
                            description: The object's name.
                            type: string
                          optional:
                            description: "Has no effect: the connection is not ready until the key exists."
                            type: boolean
                        required:
                        - name
                        - key
                        type: object
                    type: object
                    x-kubernetes-validations:
                    - message: set exactly one of secretKeyRef and configMapKeyRef
                      rule: has(self.secretKeyRef) != has(self.configMapKeyRef)
                type: object
                x-kubernetes-validations:
                - message: set exactly one of value and valueFrom
                  rule: has(self.value) != has(self.valueFrom)
              tls:
                description: How the server's certificate is checked.
                properties:
                  caSecretRef:
                    description: A key of a Secret with PEM certificates, which replace the system's roots.
                    properties:
                      key:
                        description: The key within it.
                        type: string
                      name:
                        description: The object's name.
                        type: string
                      optional:
                        description: "Has no effect: the connection is not ready until the key exists."
                        type: boolean
                    required:
                    - name
                    - key
                    type: object
                  insecureSkipVerify:
                    description: Accept any certificate.
                    type: boolean
                type: object
            required:
            - endpoint
            - auth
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
              observedGeneration:
                description: The generation that this status describes; -1 before the first reconcile.
                format: int64
                type: integer
              observedRefVersions:
                additionalProperties:
                  additionalProperties:
                    type: string
                  type: object
                description: >-
                  The version of each Secret and ConfigMap that was read, by kind and then by
                  `namespace/name`.
                type: object
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
