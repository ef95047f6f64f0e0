# Written by `cargo xtask generate`. Do not edit.
- args: []
  backend: grafana
  cluster:
  - apiGroups:
    - ""
    resourceNames:
    - kube-system
    resources:
    - namespaces
    verbs:
    - get
  - apiGroups:
    - apiextensions.k8s.io
    resources:
    - customresourcedefinitions
    verbs:
    - get
    - list
    - watch
  - apiGroups:
    - bowline.dev
    resources:
    - clusterconnections
    - clustermonitoringsources
    - connections
    - monitoringsources
    verbs:
    - get
    - list
    - watch
    - patch
  - apiGroups:
    - bowline.dev
    resources:
    - clusterconnections/status
    - clustermonitoringsources/status
    - connections/status
    - monitoringsources/status
    verbs:
    - patch
  - apiGroups:
    - monitoring.grafana-operator.io
    resources:
    - grafanaalertrules
    - grafanaclusternotificationroutes
    - grafanacontactpoints
    - grafanadashboards
    - grafanamutetimings
    - grafananotificationroutes
    - grafananotificationtemplates
    - grafanasilences
    - grafanaslos
    verbs:
    - get
    - list
    - watch
    - patch
  - apiGroups:
    - monitoring.grafana-operator.io
    resources:
    - grafanaalertrules/status
    - grafanaclusternotificationroutes/status
    - grafanacontactpoints/status
    - grafanadashboards/status
    - grafanamutetimings/status
    - grafananotificationroutes/status
    - grafananotificationtemplates/status
    - grafanasilences/status
    - grafanaslos/status
    verbs:
    - patch
  - apiGroups:
    - ""
    resources:
    - namespaces
    verbs:
    - list
    - watch
  operator:
  - apiGroups:
    - ""
    resources:
    - configmaps
    - secrets
    verbs:
    - create
  - apiGroups:
    - ""
    resourceNames:
    - bowline-ledger
    resources:
    - configmaps
    - secrets
    verbs:
    - get
    - update
  - apiGroups:
    - ""
    resourceNames:
    - bowline-kept
    resources:
    - configmaps
    verbs:
    - get
    - update
  watched:
  - apiGroups:
    - events.k8s.io
    resources:
    - events
    verbs:
    - create
    - patch
  - apiGroups:
    - ""
    resources:
    - configmaps
    - secrets
    verbs:
    - get
    - list
    - watch
  - apiGroups:
    - monitoring.grafana-operator.io
    resources:
    - grafananotificationroutes
    verbs:
    - create
    - update
    - delete
  - apiGroups:
    - monitoring.coreos.com
    resources:
    - prometheusrules
    verbs:
    - get
    - list
    - watch
  - apiGroups:
    - monitoring.grafana-operator.io
    resources:
    - grafanaalertrules
    - grafanadashboards
    verbs:
    - create
    - delete
- args: []
  backend: signoz
  cluster:
  - apiGroups:
    - ""
    resourceNames:
    - kube-system
    resources:
    - namespaces
    verbs:
    - get
  - apiGroups:
    - apiextensions.k8s.io
    resources:
    - customresourcedefinitions
    verbs:
    - get
    - list
    - watch
  - apiGroups:
    - resources.signoz.io
    resources:
    - authdomains
    - clusterproviderconfigs
    - dashboards
    - notificationchannels
    - plannedmaintenances
    - providerconfigs
    - roles
    - routepolicies
    - rules
    - savedviews
    - serviceaccounts
    - users
    verbs:
    - get
    - list
    - watch
    - patch
  - apiGroups:
    - resources.signoz.io
    resources:
    - authdomains/status
    - clusterproviderconfigs/status
    - dashboards/status
    - notificationchannels/status
    - plannedmaintenances/status
    - providerconfigs/status
    - roles/status
    - routepolicies/status
    - rules/status
    - savedviews/status
    - serviceaccounts/status
    - users/status
    verbs:
    - patch
  - apiGroups:
    - coordination.k8s.io
    resourceNames:
    - 1f9508b2.signoz.io
    resources:
    - leases
    verbs:
    - list
  operator:
  - apiGroups:
    - ""
    resources:
    - configmaps
    - secrets
    verbs:
    - create
  - apiGroups:
    - ""
    resourceNames:
    - bowline-ledger
    resources:
    - configmaps
    - secrets
    verbs:
    - get
    - update
  - apiGroups:
    - ""
    resourceNames:
    - bowline-kept
    resources:
    - configmaps
    verbs:
    - get
    - update
  watched:
  - apiGroups:
    - events.k8s.io
    resources:
    - events
    verbs:
    - create
    - patch
  - apiGroups:
    - ""
    resources:
    - configmaps
    - secrets
    verbs:
    - get
    - list
    - watch
- args: []
  backend: fleet-management
  cluster:
  - apiGroups:
    - ""
    resourceNames:
    - kube-system
    resources:
    - namespaces
    verbs:
    - get
  - apiGroups:
    - apiextensions.k8s.io
    resources:
    - customresourcedefinitions
    verbs:
    - get
    - list
    - watch
  - apiGroups:
    - coordination.k8s.io
    resourceNames:
    - 0fcf8538.grafana.com
    resources:
    - leases
    verbs:
    - list
  operator:
  - apiGroups:
    - ""
    resources:
    - configmaps
    - secrets
    verbs:
    - create
  - apiGroups:
    - ""
    resourceNames:
    - bowline-ledger
    resources:
    - configmaps
    - secrets
    verbs:
    - get
    - update
  - apiGroups:
    - ""
    resourceNames:
    - bowline-kept
    resources:
    - configmaps
    verbs:
    - get
    - update
  watched:
  - apiGroups:
    - events.k8s.io
    resources:
    - events
    verbs:
    - create
    - patch
- args:
  - --enable-pipeline-controller=true
  backend: fleet-management
  cluster:
  - apiGroups:
    - bowline.dev
    resources:
    - clusterconnections
    - connections
    verbs:
    - get
    - list
    - watch
    - patch
  - apiGroups:
    - bowline.dev
    resources:
    - clusterconnections/status
    - connections/status
    verbs:
    - patch
  - apiGroups:
    - fleetmanagement.grafana.com
    resources:
    - pipelines
    verbs:
    - get
    - list
    - watch
    - patch
  - apiGroups:
    - fleetmanagement.grafana.com
    resources:
    - pipelines/status
    verbs:
    - patch
  operator: []
  watched:
  - apiGroups:
    - ""
    resources:
    - configmaps
    - secrets
    verbs:
    - get
    - list
    - watch
- args:
  - --enable-pipeline-discovery-controller=true
  backend: fleet-management
  cluster:
  - apiGroups:
    - bowline.dev
    resources:
    - clusterconnections
    - connections
    verbs:
    - get
    - list
    - watch
    - patch
  - apiGroups:
    - bowline.dev
    resources:
    - clusterconnections/status
    - connections/status
    verbs:
    - patch
  - apiGroups:
    - fleetmanagement.grafana.com
    resources:
    - pipelinediscoveries
    verbs:
    - get
    - list
    - watch
    - patch
  - apiGroups:
    - fleetmanagement.grafana.com
    resources:
    - pipelinediscoveries/status
    verbs:
    - patch
  operator: []
  watched:
  - apiGroups:
    - ""
    resources:
    - configmaps
    - secrets
    verbs:
    - get
    - list
    - watch
  - apiGroups:
    - fleetmanagement.grafana.com
    resources:
    - pipelines
    verbs:
    - list
    - create
    - update
    - patch
    - delete
- args:
  - --enable-collector-controller=true
  backend: fleet-management
  cluster:
  - apiGroups:
    - bowline.dev
    resources:
    - clusterconnections
    - connections
    verbs:
    - get
    - list
    - watch
    - patch
  - apiGroups:
    - bowline.dev
    resources:
    - clusterconnections/status
    - connections/status
    verbs:
    - patch
  - apiGroups:
    - fleetmanagement.grafana.com
    resources:
    - collectors
    verbs:
    - get
    - list
    - watch
    - patch
  - apiGroups:
    - fleetmanagement.grafana.com
    resources:
    - collectors/status
    verbs:
    - patch
  operator: []
  watched:
  - apiGroups:
    - ""
    resources:
    - configmaps
    - secrets
    verbs:
    - get
    - list
    - watch
- args:
  - --enable-collector-controller=true
  - --enable-collector-discovery-controller=true
  backend: fleet-management
  cluster:
  - apiGroups:
    - fleetmanagement.grafana.com
    resources:
    - collectordiscoveries
    verbs:
    - get
    - list
    - watch
    - patch
  - apiGroups:
    - fleetmanagement.grafana.com
    resources:
    - collectordiscoveries/status
    verbs:
    - patch
  operator: []
  watched:
  - apiGroups:
    - fleetmanagement.grafana.com
    resources:
    - collectors
    verbs:
    - create
    - delete
- args:
  - --enable-policy-controller=true
  backend: fleet-management
  cluster:
  - apiGroups:
    - bowline.dev
    resources:
    - clusterconnections
    - connections
    verbs:
    - get
    - list
    - watch
    - patch
  - apiGroups:
    - bowline.dev
    resources:
    - clusterconnections/status
    - connections/status
    verbs:
    - patch
  - apiGroups:
    - fleetmanagement.grafana.com
    resources:
    - remoteattributepolicies
    verbs:
    - get
    - list
    - watch
    - patch
  - apiGroups:
    - fleetmanagement.grafana.com
    resources:
    - remoteattributepolicies/status
    verbs:
    - patch
  operator: []
  watched:
  - apiGroups:
    - ""
    resources:
    - configmaps
    - secrets
    verbs:
    - get
    - list
    - watch
- args:
  - --enable-external-sync-controller=true
  backend: fleet-management
  cluster:
  - apiGroups:
    - bowline.dev
    resources:
    - clusterconnections
    - connections
    verbs:
    - get
    - list
    - watch
    - patch
  - apiGroups:
    - bowline.dev
    resources:
    - clusterconnections/status
    - connections/status
    verbs:
    - patch
  - apiGroups:
    - fleetmanagement.grafana.com
    resources:
    - externalattributesyncs
    verbs:
    - get
    - list
    - watch
    - patch
  - apiGroups:
    - fleetmanagement.grafana.com
    resources:
    - externalattributesyncs/status
    verbs:
    - patch
  operator: []
  watched:
  - apiGroups:
    - ""
    resources:
    - configmaps
    - secrets
    verbs:
    - get
    - list
    - watch
- args:
  - --enable-tenant-policy-enforcement=true
  backend: fleet-management
  cluster:
  - apiGroups:
    - bowline.dev
    resources:
    - clusterconnections
    - connections
    verbs:
    - get
    - list
    - watch
    - patch
  - apiGroups:
    - bowline.dev
    resources:
    - clusterconnections/status
    - connections/status
    verbs:
    - patch
  - apiGroups:
    - fleetmanagement.grafana.com
    resources:
    - tenantpolicies
    verbs:
    - get
    - list
    - watch
    - patch
  - apiGroups:
    - fleetmanagement.grafana.com
    resources:
    - tenantpolicies/status
    verbs:
    - patch
  - apiGroups:
    - ""
    resources:
    - namespaces
    verbs:
    - get
  - apiGroups:
    - fleetmanagement.grafana.com
    resources:
    - tenantpolicies
    verbs:
    - list
  operator: []
  watched:
  - apiGroups:
    - ""
    resources:
    - configmaps
    - secrets
    verbs:
    - get
    - list
    - watch
- args:
  - --enforce-cross-namespace-discovery-authz=true
  backend: fleet-management
  cluster:
  - apiGroups:
    - authorization.k8s.io
    resources:
    - subjectaccessreviews
    verbs:
    - create
  operator: []
  watched: []
- args:
  - --capi-fleet=rancher
  backend: cluster-api
  cluster:
  - apiGroups:
    - ""
    resourceNames:
    - kube-system
    resources:
    - namespaces
    verbs:
    - get
  - apiGroups:
    - apiextensions.k8s.io
    resources:
    - customresourcedefinitions
    verbs:
    - get
    - list
    - watch
  - apiGroups:
    - cluster.x-k8s.io
    resources:
    - clusters
    verbs:
    - get
    - list
    - watch
  - apiGroups:
    - management.cattle.io
    resources:
    - clusters
    verbs:
    - get
    - list
    - watch
  - apiGroups:
    - fleet.cattle.io
    resources:
    - clusters
    verbs:
    - get
    - list
    - watch
    - patch
  - apiGroups:
    - fleet.cattle.io
    resources:
    - bundlenamespacemappings
    verbs:
    - get
    - list
    - watch
    - create
    - patch
    - delete
  - apiGroups:
    - events.k8s.io
    resources:
    - events
    verbs:
    - create
    - patch
  operator:
  - apiGroups:
    - ""
    resources:
    - configmaps
    - secrets
    verbs:
    - create
  - apiGroups:
    - ""
    resourceNames:
    - bowline-ledger
    resources:
    - configmaps
    - secrets
    verbs:
    - get
    - update
  - apiGroups:
    - ""
    resourceNames:
    - bowline-kept
    resources:
    - configmaps
    verbs:
    - get
    - update
  watched:
  - apiGroups:
    - events.k8s.io
    resources:
    - events
    verbs:
    - create
    - patch
- args:
  - --capi-fleet=rancher
  - --capi-cluster-groups=true
  backend: cluster-api
  cluster:
  - apiGroups:
    - cluster.x-k8s.io
    resources:
    - clusterclasses
    verbs:
    - get
    - list
    - watch
  - apiGroups:
    - fleet.cattle.io
    resources:
    - clustergroups
    verbs:
    - get
    - list
    - watch
    - create
    - patch
    - delete
  operator: []
  watched: []
- args:
  - --capi-fleet=standalone
  backend: cluster-api
  cluster:
  - apiGroups:
    - ""
    resourceNames:
    - kube-system
    resources:
    - namespaces
    verbs:
    - get
  - apiGroups:
    - apiextensions.k8s.io
    resources:
    - customresourcedefinitions
    verbs:
    - get
    - list
    - watch
  - apiGroups:
    - cluster.x-k8s.io
    resources:
    - clusters
    verbs:
    - get
    - list
    - watch
  - apiGroups:
    - management.cattle.io
    resources:
    - clusters
    verbs:
    - get
    - list
    - watch
  - apiGroups:
    - fleet.cattle.io
    resources:
    - clusters
    verbs:
    - get
    - list
    - watch
    - create
    - patch
  - apiGroups:
    - fleet.cattle.io
    resources:
    - bundlenamespacemappings
    verbs:
    - get
    - list
    - watch
    - create
    - patch
    - delete
  - apiGroups:
    - events.k8s.io
    resources:
    - events
    verbs:
    - create
    - patch
  operator:
  - apiGroups:
    - ""
    resources:
    - configmaps
    - secrets
    verbs:
    - create
  - apiGroups:
    - ""
    resourceNames:
    - bowline-ledger
    resources:
    - configmaps
    - secrets
    verbs:
    - get
    - update
  - apiGroups:
    - ""
    resourceNames:
    - bowline-kept
    resources:
    - configmaps
    verbs:
    - get
    - update
  watched:
  - apiGroups:
    - events.k8s.io
    resources:
    - events
    verbs:
    - create
    - patch
- args:
  - --capi-fleet=standalone
  - --capi-cluster-groups=true
  backend: cluster-api
  cluster:
  - apiGroups:
    - cluster.x-k8s.io
    resources:
    - clusterclasses
    verbs:
    - get
    - list
    - watch
  - apiGroups:
    - fleet.cattle.io
    resources:
    - clustergroups
    verbs:
    - get
    - list
    - watch
    - create
    - patch
    - delete
  operator: []
  watched: []
