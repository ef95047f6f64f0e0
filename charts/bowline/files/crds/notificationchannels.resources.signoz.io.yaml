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
                    description: The typed form, which is checked when it is applied.
                    properties:
                      config:
                        description: Where notifications go. Supply addresses and keys through `spec.valuesFrom`.
                        properties:
                          kind:
                            enum:
                            - webhook
                            - slack
                            - email
                            - pagerduty
                            - opsgenie
                            - msteams
                            - googlechat
                            - jira
                            - jsmops
                            - incidentio
                            - telegram
                            type: string
                          spec:
                            nullable: true
                            properties:
                              actions:
                                items:
                                  properties:
                                    confirm:
                                      nullable: true
                                      properties:
                                        dismissText:
                                          type: string
                                        okText:
                                          type: string
                                        text:
                                          type: string
                                        title:
                                          type: string
                                      required:
                                      - text
                                      type: object
                                    name:
                                      type: string
                                    style:
                                      type: string
                                    text:
                                      type: string
                                    type:
                                      type: string
                                    url:
                                      type: string
                                    value:
                                      type: string
                                  required:
                                  - type
                                  - text
                                  type: object
                                nullable: true
                                type: array
                              apiKey:
                                type: string
                              apiToken:
                                type: string
                              apiUrl:
                                type: string
                              bearerToken:
                                type: string
                              botToken:
                                type: string
                              channel:
                                type: string
                              chatId:
                                format: int64
                                type: integer
                              class:
                                type: string
                              client:
                                type: string
                              clientUrl:
                                type: string
                              color:
                                type: string
                              component:
                                type: string
                              customFields:
                                x-kubernetes-preserve-unknown-fields: true
                              description:
                                type: string
                              details:
                                additionalProperties:
                                  type: string
                                nullable: true
                                type: object
                              disableNotifications:
                                type: boolean
                              email:
                                type: string
                              fallback:
                                type: string
                              fields:
                                items:
                                  properties:
                                    short:
                                      type: boolean
                                    title:
                                      type: string
                                    value:
                                      type: string
                                  required:
                                  - title
                                  - value
                                  type: object
                                nullable: true
                                type: array
                              footer:
                                type: string
                              group:
                                type: string
                              headers:
                                additionalProperties:
                                  type: string
                                nullable: true
                                type: object
                              html:
                                type: string
                              issueType:
                                type: string
                              labels:
                                items:
                                  type: string
                                nullable: true
                                type: array
                              message:
                                type: string
                              messageThreadId:
                                format: int64
                                type: integer
                              metadata:
                                additionalProperties:
                                  type: string
                                nullable: true
                                type: object
                              password:
                                type: string
                              pretext:
                                type: string
                              priority:
                                type: string
                              project:
                                type: string
                              reopenDuration:
                                type: string
                              reopenTransition:
                                type: string
                              resolveTransition:
                                type: string
                              routingKey:
                                type: string
                              sendResolved:
                                description: Also notifies when an alert resolves.
                                type: boolean
                              severity:
                                type: string
                              site:
                                type: string
                              source:
                                type: string
                              summary:
                                type: string
                              tags:
                                type: string
                              text:
                                type: string
                              title:
                                type: string
                              titleLink:
                                type: string
                              to:
                                type: string
                              token:
                                type: string
                              url:
                                type: string
                              username:
                                type: string
                              webhookUrl:
                                type: string
                              wontFixResolution:
                                type: string
                            type: object
                        required:
                        - kind
                        type: object
                        x-kubernetes-validations:
                        - message: >-
                            the spec of kind webhook takes only sendResolved, url, username, password,
                            bearerToken
                          rule: >-
                            self.kind != 'webhook' || !has(self.spec) || !(has(self.spec.apiUrl) ||
                            has(self.spec.fields) || has(self.spec.actions) || has(self.spec.channel) ||
                            has(self.spec.title) || has(self.spec.titleLink) || has(self.spec.pretext) ||
                            has(self.spec.text) || has(self.spec.fallback) || has(self.spec.footer) || has(self.spec.color)
                            || has(self.spec.to) || has(self.spec.html) || has(self.spec.headers) ||
                            has(self.spec.routingKey) || has(self.spec.details) || has(self.spec.source) ||
                            has(self.spec.client) || has(self.spec.clientUrl) || has(self.spec.description) ||
                            has(self.spec.severity) || has(self.spec.component) || has(self.spec.group) ||
                            has(self.spec.class) || has(self.spec.apiKey) || has(self.spec.message) ||
                            has(self.spec.priority) || has(self.spec.webhookUrl) || has(self.spec.site) ||
                            has(self.spec.project) || has(self.spec.issueType) || has(self.spec.email) ||
                            has(self.spec.apiToken) || has(self.spec.labels) || has(self.spec.summary) ||
                            has(self.spec.resolveTransition) || has(self.spec.reopenTransition) || has(self.spec.reopenDuration) ||
                            has(self.spec.wontFixResolution) || has(self.spec.tags) || has(self.spec.token)
                            || has(self.spec.metadata) || has(self.spec.botToken) || has(self.spec.chatId) ||
                            has(self.spec.messageThreadId) || has(self.spec.disableNotifications))
                        - message: >-
                            the spec of kind slack takes only sendResolved, apiUrl, fields, actions,
                            channel, title, titleLink, pretext, text, fallback, footer, color
                          rule: >-
                            self.kind != 'slack' || !has(self.spec) || !(has(self.spec.url) ||
                            has(self.spec.username) || has(self.spec.password) || has(self.spec.bearerToken) ||
                            has(self.spec.to) || has(self.spec.html) || has(self.spec.headers) ||
                            has(self.spec.routingKey) || has(self.spec.details) || has(self.spec.source) || has(self.spec.client)
                            || has(self.spec.clientUrl) || has(self.spec.description) ||
                            has(self.spec.severity) || has(self.spec.component) || has(self.spec.group) || has(self.spec.class)
                            || has(self.spec.apiKey) || has(self.spec.message) || has(self.spec.priority) ||
                            has(self.spec.webhookUrl) || has(self.spec.site) || has(self.spec.project) ||
                            has(self.spec.issueType) || has(self.spec.email) || has(self.spec.apiToken) ||
                            has(self.spec.labels) || has(self.spec.summary) || has(self.spec.resolveTransition) ||
                            has(self.spec.reopenTransition) || has(self.spec.reopenDuration) ||
                            has(self.spec.wontFixResolution) || has(self.spec.tags) || has(self.spec.token) ||
                            has(self.spec.metadata) || has(self.spec.botToken) || has(self.spec.chatId) ||
                            has(self.spec.messageThreadId) || has(self.spec.disableNotifications))
                        - message: the spec of kind email takes only sendResolved, to, html, headers
                          rule: >-
                            self.kind != 'email' || !has(self.spec) || !(has(self.spec.url) ||
                            has(self.spec.username) || has(self.spec.password) || has(self.spec.bearerToken) ||
                            has(self.spec.apiUrl) || has(self.spec.fields) || has(self.spec.actions) ||
                            has(self.spec.channel) || has(self.spec.title) || has(self.spec.titleLink) ||
                            has(self.spec.pretext) || has(self.spec.text) || has(self.spec.fallback) || has(self.spec.footer)
                            || has(self.spec.color) || has(self.spec.routingKey) || has(self.spec.details) ||
                            has(self.spec.source) || has(self.spec.client) || has(self.spec.clientUrl) ||
                            has(self.spec.description) || has(self.spec.severity) || has(self.spec.component)
                            || has(self.spec.group) || has(self.spec.class) || has(self.spec.apiKey) ||
                            has(self.spec.message) || has(self.spec.priority) || has(self.spec.webhookUrl) ||
                            has(self.spec.site) || has(self.spec.project) || has(self.spec.issueType) ||
                            has(self.spec.email) || has(self.spec.apiToken) || has(self.spec.labels) ||
                            has(self.spec.summary) || has(self.spec.resolveTransition) || has(self.spec.reopenTransition)
                            || has(self.spec.reopenDuration) || has(self.spec.wontFixResolution) ||
                            has(self.spec.tags) || has(self.spec.token) || has(self.spec.metadata) ||
                            has(self.spec.botToken) || has(self.spec.chatId) || has(self.spec.messageThreadId) ||
                            has(self.spec.disableNotifications))
                        - message: >-
                            the spec of kind pagerduty takes only sendResolved, routingKey, details, url,
                            source, client, clientUrl, description, severity, component, group, class
                          rule: >-
                            self.kind != 'pagerduty' || !has(self.spec) || !(has(self.spec.username) ||
                            has(self.spec.password) || has(self.spec.bearerToken) || has(self.spec.apiUrl) ||
                            has(self.spec.fields) || has(self.spec.actions) || has(self.spec.channel) ||
                            has(self.spec.title) || has(self.spec.titleLink) || has(self.spec.pretext) ||
                            has(self.spec.text) || has(self.spec.fallback) || has(self.spec.footer) ||
                            has(self.spec.color) || has(self.spec.to) || has(self.spec.html) || has(self.spec.headers) ||
                            has(self.spec.apiKey) || has(self.spec.message) || has(self.spec.priority) ||
                            has(self.spec.webhookUrl) || has(self.spec.site) || has(self.spec.project) ||
                            has(self.spec.issueType) || has(self.spec.email) || has(self.spec.apiToken) ||
                            has(self.spec.labels) || has(self.spec.summary) || has(self.spec.resolveTransition) ||
                            has(self.spec.reopenTransition) || has(self.spec.reopenDuration) ||
                            has(self.spec.wontFixResolution) || has(self.spec.tags) || has(self.spec.token) ||
                            has(self.spec.metadata) || has(self.spec.botToken) || has(self.spec.chatId) ||
                            has(self.spec.messageThreadId) || has(self.spec.disableNotifications))
                        - message: >-
                            the spec of kind opsgenie takes only sendResolved, apiKey, details, apiUrl,
                            message, description, source, priority
                          rule: >-
                            self.kind != 'opsgenie' || !has(self.spec) || !(has(self.spec.url) ||
                            has(self.spec.username) || has(self.spec.password) || has(self.spec.bearerToken) ||
                            has(self.spec.fields) || has(self.spec.actions) || has(self.spec.channel) ||
                            has(self.spec.title) || has(self.spec.titleLink) || has(self.spec.pretext) ||
                            has(self.spec.text) || has(self.spec.fallback) || has(self.spec.footer) ||
                            has(self.spec.color) || has(self.spec.to) || has(self.spec.html) || has(self.spec.headers) ||
                            has(self.spec.routingKey) || has(self.spec.client) || has(self.spec.clientUrl) ||
                            has(self.spec.severity) || has(self.spec.component) || has(self.spec.group) ||
                            has(self.spec.class) || has(self.spec.webhookUrl) || has(self.spec.site) ||
                            has(self.spec.project) || has(self.spec.issueType) || has(self.spec.email) ||
                            has(self.spec.apiToken) || has(self.spec.labels) || has(self.spec.summary) ||
                            has(self.spec.resolveTransition) || has(self.spec.reopenTransition) ||
                            has(self.spec.reopenDuration) || has(self.spec.wontFixResolution) || has(self.spec.tags) ||
                            has(self.spec.token) || has(self.spec.metadata) || has(self.spec.botToken) ||
                            has(self.spec.chatId) || has(self.spec.messageThreadId) || has(self.spec.disableNotifications))
                        - message: the spec of kind msteams takes only sendResolved, webhookUrl, title, text
                          rule: >-
                            self.kind != 'msteams' || !has(self.spec) || !(has(self.spec.url) ||
                            has(self.spec.username) || has(self.spec.password) || has(self.spec.bearerToken) ||
                            has(self.spec.apiUrl) || has(self.spec.fields) || has(self.spec.actions) ||
                            has(self.spec.channel) || has(self.spec.titleLink) || has(self.spec.pretext) ||
                            has(self.spec.fallback) || has(self.spec.footer) || has(self.spec.color) || has(self.spec.to)
                            || has(self.spec.html) || has(self.spec.headers) || has(self.spec.routingKey) ||
                            has(self.spec.details) || has(self.spec.source) || has(self.spec.client) ||
                            has(self.spec.clientUrl) || has(self.spec.description) || has(self.spec.severity) ||
                            has(self.spec.component) || has(self.spec.group) || has(self.spec.class) ||
                            has(self.spec.apiKey) || has(self.spec.message) || has(self.spec.priority) ||
                            has(self.spec.site) || has(self.spec.project) || has(self.spec.issueType) ||
                            has(self.spec.email) || has(self.spec.apiToken) || has(self.spec.labels) ||
                            has(self.spec.summary) || has(self.spec.resolveTransition) || has(self.spec.reopenTransition) ||
                            has(self.spec.reopenDuration) || has(self.spec.wontFixResolution) ||
                            has(self.spec.tags) || has(self.spec.token) || has(self.spec.metadata) ||
                            has(self.spec.botToken) || has(self.spec.chatId) || has(self.spec.messageThreadId) ||
                            has(self.spec.disableNotifications))
                        - message: the spec of kind googlechat takes only sendResolved, webhookUrl, title, text
                          rule: >-
                            self.kind != 'googlechat' || !has(self.spec) || !(has(self.spec.url) ||
                            has(self.spec.username) || has(self.spec.password) || has(self.spec.bearerToken) ||
                            has(self.spec.apiUrl) || has(self.spec.fields) || has(self.spec.actions) ||
                            has(self.spec.channel) || has(self.spec.titleLink) || has(self.spec.pretext) ||
                            has(self.spec.fallback) || has(self.spec.footer) || has(self.spec.color) ||
                            has(self.spec.to) || has(self.spec.html) || has(self.spec.headers) || has(self.spec.routingKey)
                            || has(self.spec.details) || has(self.spec.source) || has(self.spec.client) ||
                            has(self.spec.clientUrl) || has(self.spec.description) || has(self.spec.severity)
                            || has(self.spec.component) || has(self.spec.group) || has(self.spec.class) ||
                            has(self.spec.apiKey) || has(self.spec.message) || has(self.spec.priority) ||
                            has(self.spec.site) || has(self.spec.project) || has(self.spec.issueType) ||
                            has(self.spec.email) || has(self.spec.apiToken) || has(self.spec.labels) ||
                            has(self.spec.summary) || has(self.spec.resolveTransition) || has(self.spec.reopenTransition) ||
                            has(self.spec.reopenDuration) || has(self.spec.wontFixResolution) ||
                            has(self.spec.tags) || has(self.spec.token) || has(self.spec.metadata) ||
                            has(self.spec.botToken) || has(self.spec.chatId) || has(self.spec.messageThreadId) ||
                            has(self.spec.disableNotifications))
                        - message: >-
                            the spec of kind jira takes only sendResolved, site, project, issueType, email,
                            apiToken, labels, customFields, summary, description, priority,
                            resolveTransition, reopenTransition, reopenDuration, wontFixResolution
                          rule: >-
                            self.kind != 'jira' || !has(self.spec) || !(has(self.spec.url) ||
                            has(self.spec.username) || has(self.spec.password) || has(self.spec.bearerToken) ||
                            has(self.spec.apiUrl) || has(self.spec.fields) || has(self.spec.actions) ||
                            has(self.spec.channel) || has(self.spec.title) || has(self.spec.titleLink) ||
                            has(self.spec.pretext) || has(self.spec.text) || has(self.spec.fallback) || has(self.spec.footer)
                            || has(self.spec.color) || has(self.spec.to) || has(self.spec.html) ||
                            has(self.spec.headers) || has(self.spec.routingKey) || has(self.spec.details) ||
                            has(self.spec.source) || has(self.spec.client) || has(self.spec.clientUrl) ||
                            has(self.spec.severity) || has(self.spec.component) || has(self.spec.group) ||
                            has(self.spec.class) || has(self.spec.apiKey) || has(self.spec.message) ||
                            has(self.spec.webhookUrl) || has(self.spec.tags) || has(self.spec.token) || has(self.spec.metadata) ||
                            has(self.spec.botToken) || has(self.spec.chatId) ||
                            has(self.spec.messageThreadId) || has(self.spec.disableNotifications))
                        - message: >-
                            the spec of kind jsmops takes only sendResolved, apiKey, message, description,
                            priority, tags
                          rule: >-
                            self.kind != 'jsmops' || !has(self.spec) || !(has(self.spec.url) ||
                            has(self.spec.username) || has(self.spec.password) || has(self.spec.bearerToken) ||
                            has(self.spec.apiUrl) || has(self.spec.fields) || has(self.spec.actions) ||
                            has(self.spec.channel) || has(self.spec.title) || has(self.spec.titleLink) ||
                            has(self.spec.pretext) || has(self.spec.text) || has(self.spec.fallback) || has(self.spec.footer)
                            || has(self.spec.color) || has(self.spec.to) || has(self.spec.html) ||
                            has(self.spec.headers) || has(self.spec.routingKey) || has(self.spec.details) ||
                            has(self.spec.source) || has(self.spec.client) || has(self.spec.clientUrl) ||
                            has(self.spec.severity) || has(self.spec.component) || has(self.spec.group) ||
                            has(self.spec.class) || has(self.spec.webhookUrl) || has(self.spec.site) ||
                            has(self.spec.project) || has(self.spec.issueType) || has(self.spec.email) ||
                            has(self.spec.apiToken) || has(self.spec.labels) || has(self.spec.summary) ||
                            has(self.spec.resolveTransition) || has(self.spec.reopenTransition) || has(self.spec.reopenDuration) ||
                            has(self.spec.wontFixResolution) || has(self.spec.token) || has(self.spec.metadata)
                            || has(self.spec.botToken) || has(self.spec.chatId) ||
                            has(self.spec.messageThreadId) || has(self.spec.disableNotifications))
                        - message: >-
                            the spec of kind incidentio takes only sendResolved, url, token, metadata,
                            title, description
                          rule: >-
                            self.kind != 'incidentio' || !has(self.spec) || !(has(self.spec.username) ||
                            has(self.spec.password) || has(self.spec.bearerToken) || has(self.spec.apiUrl) ||
                            has(self.spec.fields) || has(self.spec.actions) || has(self.spec.channel) ||
                            has(self.spec.titleLink) || has(self.spec.pretext) || has(self.spec.text) ||
                            has(self.spec.fallback) || has(self.spec.footer) || has(self.spec.color) ||
                            has(self.spec.to) || has(self.spec.html) || has(self.spec.headers) || has(self.spec.routingKey)
                            || has(self.spec.details) || has(self.spec.source) || has(self.spec.client) ||
                            has(self.spec.clientUrl) || has(self.spec.severity) || has(self.spec.component) ||
                            has(self.spec.group) || has(self.spec.class) || has(self.spec.apiKey) ||
                            has(self.spec.message) || has(self.spec.priority) || has(self.spec.webhookUrl) ||
                            has(self.spec.site) || has(self.spec.project) || has(self.spec.issueType) ||
                            has(self.spec.email) || has(self.spec.apiToken) || has(self.spec.labels) ||
                            has(self.spec.summary) || has(self.spec.resolveTransition) || has(self.spec.reopenTransition) ||
                            has(self.spec.reopenDuration) || has(self.spec.wontFixResolution) ||
                            has(self.spec.tags) || has(self.spec.botToken) || has(self.spec.chatId) ||
                            has(self.spec.messageThreadId) || has(self.spec.disableNotifications))
                        - message: >-
                            the spec of kind telegram takes only sendResolved, botToken, chatId,
                            messageThreadId, message, apiUrl, disableNotifications
                          rule: >-
                            self.kind != 'telegram' || !has(self.spec) || !(has(self.spec.url) ||
                            has(self.spec.username) || has(self.spec.password) || has(self.spec.bearerToken) ||
                            has(self.spec.fields) || has(self.spec.actions) || has(self.spec.channel) ||
                            has(self.spec.title) || has(self.spec.titleLink) || has(self.spec.pretext) ||
                            has(self.spec.text) || has(self.spec.fallback) || has(self.spec.footer) ||
                            has(self.spec.color) || has(self.spec.to) || has(self.spec.html) || has(self.spec.headers) ||
                            has(self.spec.routingKey) || has(self.spec.details) || has(self.spec.source) ||
                            has(self.spec.client) || has(self.spec.clientUrl) || has(self.spec.description) ||
                            has(self.spec.severity) || has(self.spec.component) || has(self.spec.group) ||
                            has(self.spec.class) || has(self.spec.apiKey) || has(self.spec.priority) ||
                            has(self.spec.webhookUrl) || has(self.spec.site) || has(self.spec.project) ||
                            has(self.spec.issueType) || has(self.spec.email) || has(self.spec.apiToken) ||
                            has(self.spec.labels) || has(self.spec.summary) || has(self.spec.resolveTransition) ||
                            has(self.spec.reopenTransition) || has(self.spec.reopenDuration) ||
                            has(self.spec.wontFixResolution) || has(self.spec.tags) || has(self.spec.token) ||
                            has(self.spec.metadata))
                      displayName:
                        description: >-
                          What rules and route policies call the channel. Identifies it in SigNoz and
                          cannot change; `name` if left out.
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
                              maxLength: 253
                              minLength: 1
                              type: string
                            name:
                              maxLength: 253
                              minLength: 1
                              type: string
                          required:
                          - name
                          - key
                          type: object
                        secretKeyRef:
                          description: A key of a Secret in this namespace.
                          properties:
                            key:
                              maxLength: 253
                              minLength: 1
                              type: string
                            name:
                              maxLength: 253
                              minLength: 1
                              type: string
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
                config of kind jira needs spec.site, spec.project, spec.issueType, spec.email,
                spec.apiToken, in the template or from valuesFrom
              rule: >-
                has(self.valuesFrom) || !has(self.objectTemplate.spec) ||
                self.objectTemplate.spec.config.kind != 'jira' || (has(self.objectTemplate.spec.config.spec) &&
                has(self.objectTemplate.spec.config.spec.site) &&
                has(self.objectTemplate.spec.config.spec.project) && has(self.objectTemplate.spec.config.spec.issueType) &&
                has(self.objectTemplate.spec.config.spec.email) &&
                has(self.objectTemplate.spec.config.spec.apiToken))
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
