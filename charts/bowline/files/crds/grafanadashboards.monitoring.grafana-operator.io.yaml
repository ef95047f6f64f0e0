# Written by `cargo xtask generate`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false,ServerSideApply=true
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: grafanadashboards.monitoring.grafana-operator.io
spec:
  group: monitoring.grafana-operator.io
  names:
    categories:
    - bowline
    kind: GrafanaDashboard
    listKind: GrafanaDashboardList
    plural: grafanadashboards
    shortNames:
    - gdash
    singular: grafanadashboard
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .spec.folder
      name: Folder
      type: string
    - jsonPath: .status.uid
      name: UID
      priority: 1
      type: string
    - jsonPath: .status.url
      name: URL
      priority: 1
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Message
      priority: 1
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: >-
          A Grafana dashboard, in the classic schema or schema v2. `${bowline.cluster}`
          and `${bowline.namespace}` are filled in wherever they stand in its text.
        properties:
          spec:
            description: What should be in Grafana.
            properties:
              configMapRef:
                description: >-
                  A key of a ConfigMap in this namespace that holds the JSON. Changes to it apply
                  at once.
                properties:
                  key:
                    description: The key that holds the JSON.
                    maxLength: 253
                    minLength: 1
                    type: string
                  name:
                    description: The ConfigMap's name.
                    maxLength: 253
                    minLength: 1
                    pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                    type: string
                required:
                - name
                - key
                type: object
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
              datasources:
                additionalProperties:
                  type: string
                description: "Replaces the data sources that the JSON names, by uid or by name, such as `prometheus: grafanacloud-prom`."
                type: object
              folder:
                description: >-
                  The folder's title, or a path such as `payments/overview`. Missing folders are
                  made. Write a slash that belongs to a title as `\/`. By default the dashboard is
                  in no folder.
                maxLength: 2048
                type: string
              grafanaCom:
                description: A dashboard to download from grafana.com.
                properties:
                  id:
                    description: The number in its address.
                    format: int64
                    minimum: 1.0
                    type: integer
                  revision:
                    description: Its revision. By default the newest.
                    format: int64
                    minimum: 1.0
                    type: integer
                required:
                - id
                type: object
              gzipJson:
                description: "The dashboard's JSON, gzipped and in base64: `gzip -c dashboard.json | base64`. At most 16 MiB once unpacked."
                minLength: 1
                type: string
              inputs:
                additionalProperties:
                  type: string
                description: "Values for the `__inputs` of a dashboard exported for sharing, by name, such as `DS_PROMETHEUS: grafanacloud-prom`. A data source input without a value gets Grafana's default data source of its type."
                type: object
              interval:
                description: >-
                  How often drift is looked for and undone. Defaults to the operator's setting
                  (10m).
                maxLength: 64
                pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                type: string
              json:
                description: The dashboard's JSON, as Grafana exports it.
                minLength: 1
                type: string
              linkedUids:
                additionalProperties:
                  type: string
                description: Redirects the dashboard's links to other dashboards, from one uid to another.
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
              sha256:
                description: The checksum that the download must have, as `sha256sum` prints it.
                pattern: ^[0-9A-Fa-f]{64}$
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
              uid:
                description: >-
                  The dashboard's uid in Grafana. By default the JSON's own, unless another
                  cluster holds that; else it derives from the cluster id, namespace and name.
                maxLength: 128
                minLength: 1
                pattern: ^([A-Za-z0-9_-]|\$\{bowline\.(cluster|namespace)\})+$
                type: string
              uidFallback:
                description: >-
                  Gives the dashboard a derived uid if its own is held by another namespace, as
                  always happens if another cluster holds it.
                type: boolean
              url:
                description: Where to download the JSON, at each drift check. At most 16 MiB.
                maxLength: 2048
                minLength: 1
                type: string
            type: object
            x-kubernetes-validations:
            - message: set exactly one of json, gzipJson, configMapRef, url and grafanaCom
              rule: "(has(self.json) ? 1 : 0) + (has(self.gzipJson) ? 1 : 0) + (has(self.configMapRef) ? 1 : 0) + (has(self.url) ? 1 : 0) + (has(self.grafanaCom) ? 1 : 0) == 1"
            - message: sha256 goes with url or grafanaCom
              rule: "!has(self.sha256) || has(self.url) || has(self.grafanaCom)"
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
              uid:
                description: The object's uid in Grafana.
                type: string
              url:
                description: The object's page in Grafana.
                type: string
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
