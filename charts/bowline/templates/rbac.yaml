{{- /* A role for the operator and its binding. Takes (list $ "-suffix" namespace rules); no namespace means cluster-wide. */}}
{{- define "bowline.grant" }}
{{- $ := index . 0 }}{{ $suffix := index . 1 }}{{ $namespace := index . 2 }}
{{- $kind := ternary "ClusterRole" "Role" (empty $namespace) }}
{{- with index . 3 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
{{ include "bowline.clusterMetadata" (list $ $suffix) }}
  {{- with $namespace }}
  namespace: {{ quote . }}
  {{- end }}
rules:
  {{- uniq . | toYaml | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
{{ include "bowline.clusterMetadata" (list $ $suffix) }}
  {{- with $namespace }}
  namespace: {{ quote . }}
  {{- end }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: {{ $kind }}
  name: {{ print (include "bowline.name" $) $suffix | quote }}
subjects:
  - kind: ServiceAccount
    name: {{ include "bowline.serviceAccount" $ | quote }}
    namespace: {{ $.Release.Namespace | quote }}
{{- end }}
{{- end }}

{{- if .Values.rbac.create }}
{{- $name := include "bowline.name" . }}
{{- $backends := include "bowline.backends" . | splitList "," }}
{{- $args := include "bowline.args" . | fromJsonArray }}
{{- range .Values.extraArgs }}{{ $args = append $args (print . "=true") }}{{ end }}
{{- $cluster := list }}{{ $watched := list }}{{ $operator := list }}

{{- /* What the controllers need: each set whose backend is on and whose arguments are all passed. */}}
{{- range .Files.Get "files/rbac.yaml" | fromYamlArray }}
  {{- $applies := has .backend $backends }}
  {{- range .args }}{{ $applies = and $applies (has . $args) }}{{ end }}
  {{- if $applies }}
    {{- $cluster = concat $cluster .cluster }}
    {{- $watched = concat $watched .watched }}
    {{- $operator = concat $operator .operator }}
  {{- end }}
{{- end }}

{{- /* Cluster-wide even when namespaces are listed: a deleted namespace takes its RoleBindings with it. */}}
{{- $workloads := dict "apps" (list "daemonsets" "deployments" "statefulsets") "batch" (list "cronjobs" "jobs") }}
{{- if .Values.rbac.readWorkloads }}
  {{- range $group, $resources := merge (dict "" (list "services")) $workloads }}
    {{- $cluster = append $cluster (dict "apiGroups" (list $group) "resources" $resources "verbs" (list "get" "list" "watch")) }}
  {{- end }}
{{- end }}
{{- if regexMatch "--stale-check-interval[= ][0.a-z]*[1-9]" (include "bowline.args" . | fromJsonArray | join " ") }}
  {{- range $group, $resources := merge (dict "" (list "namespaces" "pods" "services")) $workloads }}
    {{- $cluster = append $cluster (dict "apiGroups" (list $group) "resources" $resources "verbs" (list "list")) }}
  {{- end }}
{{- end }}

{{- /* What the process needs. */}}
{{- if has "--leader-elect=true" $args }}
  {{- $lease := dict "apiGroups" (list "coordination.k8s.io") "resources" (list "leases") }}
  {{- $operator = append $operator (merge (dict "verbs" (list "create")) $lease) }}
  {{- $operator = append $operator (merge (dict "verbs" (list "get" "update") "resourceNames" (list "bowline")) $lease) }}
{{- end }}
{{- if and .Values.metrics.enabled (has "--metrics-secure=true" $args) }}
  {{- $cluster = append $cluster (dict "apiGroups" (list "authentication.k8s.io") "resources" (list "tokenreviews") "verbs" (list "create")) }}
  {{- $cluster = append $cluster (dict "apiGroups" (list "authorization.k8s.io") "resources" (list "subjectaccessreviews") "verbs" (list "create")) }}
{{- end }}
{{- if has (print "--webhook-configuration=" $name) $args }}
  {{- $cluster = append $cluster (dict "apiGroups" (list "admissionregistration.k8s.io") "resources" (list "validatingwebhookconfigurations") "resourceNames" (list $name) "verbs" (list "get" "update")) }}
  {{- $operator = append $operator (dict "apiGroups" (list "") "resources" (list "secrets") "resourceNames" (list (print $name "-webhook-tls")) "verbs" (list "get" "update")) }}
{{- end }}

{{- include "bowline.grant" (list $ "-cluster" "" $cluster) }}
{{- include "bowline.grant" (list $ "-operator" .Release.Namespace $operator) }}
{{- range include "bowline.namespaces" . | fromJsonArray | default (list "") }}
{{- include "bowline.grant" (list $ "-watched" . $watched) }}
{{- end }}
{{- end }}
