# Written by `cargo xtask generate`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false,ServerSideApply=true
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: notificationchannels.resources.signoz.io
spec:
  group: resources.signoz.io
  names:
    categories:
    - bowline
    kind: NotificationChannel
    listKind: NotificationChannelList
    plural: notificationchannels
    singular: notificationchannel
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .status.signozResource.id
      name: ID
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: "Where SigNoz sends notifications: a webhook, Slack, PagerDuty and others."
        properties:
          spec:
            description: The channel to keep in SigNoz.
            properties:
              interval:
                description: >-
                  How often drift is looked for and undone. Defaults to the operator's setting
                  (10m).
                maxLength: 64
                pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                type: string
              objectTemplate:
                description: "What is sent to SigNoz: exactly one of `spec` and `jsonSpec`."
                maxProperties: 1
                minProperties: 1
                properties:
                  jsonSpec:
                    description: The request body as JSON text, which SigNoz alone judges.
                    minLength: 1
                    type: string
                  spec:
                    description: "The typed form. Nothing in it is pruned: a mistake is refused by the webhook and never sent."
                    properties:
                      config:
                        description: Where notifications go. Supply addresses and keys through `spec.valuesFrom`.
                        properties:
                          kind:
                            description: "Known values: `webhook`, `slack`, `email`, `pagerduty`, `opsgenie`, `msteams`, `googlechat`, `jira`, `jsmops`, `incidentio`, `telegram`."
                            type: string
                          spec:
                            nullable: true
                            properties:
                              actions:
                                items:
                                  nullable: true
                                  properties:
                                    confirm:
                                      nullable: true
                                      properties:
                                        dismissText:
                                          nullable: true
                                          x-kubernetes-preserve-unknown-fields: true
                                        okText:
                                          nullable: true
                                          x-kubernetes-preserve-unknown-fields: true
                                        text:
                                          nullable: true
                                          x-kubernetes-preserve-unknown-fields: true
                                        title:
                                          nullable: true
                                          x-kubernetes-preserve-unknown-fields: true
                                      x-kubernetes-preserve-unknown-fields: true
                                    name:
                                      nullable: true
                                      x-kubernetes-preserve-unknown-fields: true
                                    style:
                                      nullable: true
                                      x-kubernetes-preserve-unknown-fields: true
                                    text:
                                      nullable: true
                                      x-kubernetes-preserve-unknown-fields: true
                                    type:
                                      nullable: true
                                      x-kubernetes-preserve-unknown-fields: true
                                    url:
                                      nullable: true
                                      x-kubernetes-preserve-unknown-fields: true
                                    value:
                                      nullable: true
                                      x-kubernetes-preserve-unknown-fields: true
                                  x-kubernetes-preserve-unknown-fields: true
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              apiKey:
                                type: string
                              apiToken:
                                description: For a SigNoz whose Jira channels have no `auth`.
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              apiUrl:
                                type: string
                              auth:
                                description: "`email` and `apiToken` for Jira Cloud, else `pat`."
                                nullable: true
                                properties:
                                  apiToken:
                                    nullable: true
                                    x-kubernetes-preserve-unknown-fields: true
                                  email:
                                    nullable: true
                                    x-kubernetes-preserve-unknown-fields: true
                                  pat:
                                    nullable: true
                                    x-kubernetes-preserve-unknown-fields: true
                                x-kubernetes-preserve-unknown-fields: true
                              bearerToken:
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              botToken:
                                type: string
                              channel:
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              chatId:
                                format: int64
                                type: integer
                              class:
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              client:
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              clientUrl:
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              color:
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              component:
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              customFields:
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              deployment:
                                description: "Known values: `cloud`, `selfhosted`."
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              description:
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              details:
                                additionalProperties:
                                  nullable: true
                                  x-kubernetes-preserve-unknown-fields: true
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              disableNotifications:
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              email:
                                description: For a SigNoz whose Jira channels have no `auth`.
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              fallback:
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              fields:
                                items:
                                  nullable: true
                                  properties:
                                    short:
                                      nullable: true
                                      x-kubernetes-preserve-unknown-fields: true
                                    title:
                                      nullable: true
                                      x-kubernetes-preserve-unknown-fields: true
                                    value:
                                      nullable: true
                                      x-kubernetes-preserve-unknown-fields: true
                                  x-kubernetes-preserve-unknown-fields: true
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              footer:
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              group:
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              headers:
                                additionalProperties:
                                  nullable: true
                                  x-kubernetes-preserve-unknown-fields: true
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              html:
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              issueType:
                                type: string
                              labels:
                                items:
                                  nullable: true
                                  x-kubernetes-preserve-unknown-fields: true
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              message:
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              messageThreadId:
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              metadata:
                                additionalProperties:
                                  nullable: true
                                  x-kubernetes-preserve-unknown-fields: true
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              password:
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              pretext:
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              priority:
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              project:
                                type: string
                              reopenDuration:
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              reopenTransition:
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              resolveTransition:
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              routingKey:
                                type: string
                              sendResolved:
                                description: Also notifies when an alert resolves.
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              severity:
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              site:
                                type: string
                              source:
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              summary:
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              tags:
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              text:
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              title:
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              titleLink:
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              to:
                                type: string
                              token:
                                type: string
                              url:
                                type: string
                              username:
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              webhookUrl:
                                type: string
                              wontFixResolution:
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                        required:
                        - kind
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      displayName:
                        description: "What rules and route policies call the channel. Identifies it in SigNoz and cannot change. If left out: that of the channel with this `name`, else `name`."
                        type: string
                      generateName:
                        description: Accepted so that exports apply as they are. Has no effect.
                        type: boolean
                      name:
                        description: A DNS label; the resource's name if left out.
                        type: string
                    required:
                    - config
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                type: object
              providerConfigRef:
                description: >-
                  The ProviderConfig in this namespace, or the ClusterProviderConfig, that
                  reaches the backend.
                properties:
                  kind:
                    default: ProviderConfig
                    description: Its kind.
                    enum:
                    - ProviderConfig
                    - ClusterProviderConfig
                    type: string
                  name:
                    description: Its name.
                    maxLength: 253
                    minLength: 1
                    type: string
                required:
                - name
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
              valuesFrom:
                description: >-
                  Values written into the template, in either form, before it is sent. Those from
                  Secrets never show in status, events, logs or diffs.
                items:
                  properties:
                    path:
                      description: Where the value goes, such as `config.spec.url`; or a JSON pointer.
                      maxLength: 1024
                      minLength: 1
                      type: string
                    valueFrom:
                      description: Exactly one source.
                      maxProperties: 1
                      minProperties: 1
                      properties:
                        configMapKeyRef:
                          description: A key of a ConfigMap in this namespace.
                          properties:
                            key:
                              description: The key.
                              maxLength: 253
                              minLength: 1
                              type: string
                            name:
                              description: The object's name.
                              maxLength: 253
                              minLength: 1
                              type: string
                            optional:
                              description: "Has no effect: nothing is sent until the key exists."
                              type: boolean
                          required:
                          - name
                          - key
                          type: object
                        secretKeyRef:
                          description: A key of a Secret in this namespace.
                          properties:
                            key:
                              description: The key.
                              maxLength: 253
                              minLength: 1
                              type: string
                            name:
                              description: The object's name.
                              maxLength: 253
                              minLength: 1
                              type: string
                            optional:
                              description: "Has no effect: nothing is sent until the key exists."
                              type: boolean
                          required:
                          - name
                          - key
                          type: object
                      type: object
                  required:
                  - path
                  - valueFrom
                  type: object
                maxItems: 64
                minItems: 1
                type: array
            required:
            - objectTemplate
            - providerConfigRef
            type: object
            x-kubernetes-validations:
            - message: config of kind webhook needs spec.url, in the template or from valuesFrom
              rule: >-
                has(self.valuesFrom) || !has(self.objectTemplate.spec) ||
                self.objectTemplate.spec.config.kind != 'webhook' || (has(self.objectTemplate.spec.config.spec) &&
                has(self.objectTemplate.spec.config.spec.url))
            - message: config of kind slack needs spec.apiUrl, in the template or from valuesFrom
              rule: >-
                has(self.valuesFrom) || !has(self.objectTemplate.spec) ||
                self.objectTemplate.spec.config.kind != 'slack' || (has(self.objectTemplate.spec.config.spec) &&
                has(self.objectTemplate.spec.config.spec.apiUrl))
            - message: config of kind email needs spec.to, in the template or from valuesFrom
              rule: >-
                has(self.valuesFrom) || !has(self.objectTemplate.spec) ||
                self.objectTemplate.spec.config.kind != 'email' || (has(self.objectTemplate.spec.config.spec) &&
                has(self.objectTemplate.spec.config.spec.to))
            - message: >-
                config of kind pagerduty needs spec.routingKey, in the template or from
                valuesFrom
              rule: >-
                has(self.valuesFrom) || !has(self.objectTemplate.spec) ||
                self.objectTemplate.spec.config.kind != 'pagerduty' || (has(self.objectTemplate.spec.config.spec) &&
                has(self.objectTemplate.spec.config.spec.routingKey))
            - message: config of kind opsgenie needs spec.apiKey, in the template or from valuesFrom
              rule: >-
                has(self.valuesFrom) || !has(self.objectTemplate.spec) ||
                self.objectTemplate.spec.config.kind != 'opsgenie' || (has(self.objectTemplate.spec.config.spec) &&
                has(self.objectTemplate.spec.config.spec.apiKey))
            - message: config of kind msteams needs spec.webhookUrl, in the template or from valuesFrom
              rule: >-
                has(self.valuesFrom) || !has(self.objectTemplate.spec) ||
                self.objectTemplate.spec.config.kind != 'msteams' || (has(self.objectTemplate.spec.config.spec) &&
                has(self.objectTemplate.spec.config.spec.webhookUrl))
            - message: >-
                config of kind googlechat needs spec.webhookUrl, in the template or from
                valuesFrom
              rule: >-
                has(self.valuesFrom) || !has(self.objectTemplate.spec) ||
                self.objectTemplate.spec.config.kind != 'googlechat' || (has(self.objectTemplate.spec.config.spec) &&
                has(self.objectTemplate.spec.config.spec.webhookUrl))
            - message: >-
                config of kind jira needs spec.site, spec.project, spec.issueType, in the
                template or from valuesFrom
              rule: >-
                has(self.valuesFrom) || !has(self.objectTemplate.spec) ||
                self.objectTemplate.spec.config.kind != 'jira' || (has(self.objectTemplate.spec.config.spec) &&
                has(self.objectTemplate.spec.config.spec.site) &&
                has(self.objectTemplate.spec.config.spec.project) && has(self.objectTemplate.spec.config.spec.issueType))
            - message: config of kind jsmops needs spec.apiKey, in the template or from valuesFrom
              rule: >-
                has(self.valuesFrom) || !has(self.objectTemplate.spec) ||
                self.objectTemplate.spec.config.kind != 'jsmops' || (has(self.objectTemplate.spec.config.spec) &&
                has(self.objectTemplate.spec.config.spec.apiKey))
            - message: >-
                config of kind incidentio needs spec.url, spec.token, in the template or from
                valuesFrom
              rule: >-
                has(self.valuesFrom) || !has(self.objectTemplate.spec) ||
                self.objectTemplate.spec.config.kind != 'incidentio' || (has(self.objectTemplate.spec.config.spec) &&
                has(self.objectTemplate.spec.config.spec.url) &&
                has(self.objectTemplate.spec.config.spec.token))
            - message: >-
                config of kind telegram needs spec.botToken, spec.chatId, in the template or
                from valuesFrom
              rule: >-
                has(self.valuesFrom) || !has(self.objectTemplate.spec) ||
                self.objectTemplate.spec.config.kind != 'telegram' || (has(self.objectTemplate.spec.config.spec) &&
                has(self.objectTemplate.spec.config.spec.botToken) &&
                has(self.objectTemplate.spec.config.spec.chatId))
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
              observedHash:
                description: A hash of what the template means, whatever its form or layout.
                type: string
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
              signozResource:
                description: The object in SigNoz, once it is created or adopted.
                properties:
                  id:
                    description: The id that SigNoz gave it.
                    type: string
                type: object
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
