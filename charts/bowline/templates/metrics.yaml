{{- with .Values.metrics }}
{{- if .enabled }}
{{- $service := .service | default dict }}
apiVersion: v1
kind: Service
{{ include "bowline.metadataWith" (list $ "-metrics" $service.labels $service.annotations) }}
spec:
  type: {{ $service.type | default "ClusterIP" }}
  # A replica that cannot become ready is the one most worth scraping.
  publishNotReadyAddresses: true
  selector:
    {{- include "bowline.selector" $ | nindent 4 }}
  ports:
    - {name: metrics, port: {{ $service.port | default .port | int }}, targetPort: metrics}
{{- if and .secure $.Values.rbac.create }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "bowline.clusterMetadata" (list $ "-metrics-reader") }}
rules:
  - nonResourceURLs: [/metrics]
    verbs: [get]
{{- with .readers }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
{{ include "bowline.clusterMetadata" (list $ "-metrics-reader") }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: {{ include "bowline.name" $ }}-metrics-reader
subjects:
  {{- toYaml . | nindent 2 }}
{{- end }}
{{- end }}
{{- if .serviceMonitor.enabled }}
{{- $endpoint := dict "port" "metrics" "path" "/metrics" }}
{{- if .secure }}
  {{- $_ := set $endpoint "scheme" "https" }}
  {{- if not .serviceMonitor.endpoint.authorization }}
    {{- $_ := set $endpoint "bearerTokenFile" "/var/run/secrets/kubernetes.io/serviceaccount/token" }}
  {{- end }}
  {{- $verified := dict "ca" (dict "secret" (dict "name" .certificateSecret "key" "ca.crt")) "serverName" (printf "%s-metrics.%s.svc" (include "bowline.name" $) $.Release.Namespace) }}
  {{- $_ := set $endpoint "tlsConfig" (ternary (dict "insecureSkipVerify" true) $verified (empty .certificateSecret)) }}
{{- end }}
{{- range $field, $value := .serviceMonitor.endpoint }}{{ $_ := set $endpoint $field $value }}{{ end }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
{{ include "bowline.clusterMetadata" (list $ "") }}
    {{- with .serviceMonitor.labels }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
  namespace: {{ $.Release.Namespace | quote }}
spec:
  selector:
    matchLabels:
      {{- include "bowline.selector" $ | nindent 6 }}
  endpoints:
    {{- list $endpoint | toYaml | nindent 4 }}
{{- end }}
{{- end }}
{{- end }}
