{{/*
`helm upgrade --reuse-values` brings no default for a value that the installed chart lacked, so the
templates must do without any value that 0.1.0 did not have.
*/}}

{{/* The name of the chart's objects, short enough to take a suffix. */}}
{{- define "bowline.name" -}}
{{- $base := .Values.nameOverride | default "bowline" -}}
{{- $derived := ternary .Release.Name (printf "%s-%s" .Release.Name $base) (contains $base .Release.Name) -}}
{{- .Values.fullnameOverride | default $derived | trunc 50 | trimSuffix "-" -}}
{{- end -}}

{{- define "bowline.serviceAccount" -}}
{{- .Values.serviceAccount.name | default (include "bowline.name" .) -}}
{{- end -}}

{{- define "bowline.selector" -}}
app.kubernetes.io/name: bowline
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end -}}

{{- define "bowline.labels" -}}
{{ include "bowline.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | replace "+" "_" | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end -}}

{{/* The metadata of a cluster-scoped object. Takes (list $ "-suffix"). */}}
{{- define "bowline.clusterMetadata" -}}
{{- $ := first . -}}
metadata:
  name: {{ print (include "bowline.name" $) (last .) | quote }}
  labels:
    {{- include "bowline.labels" $ | nindent 4 }}
{{- end -}}

{{/* The metadata of an object in the release's namespace. Takes (list $ "-suffix"). */}}
{{- define "bowline.metadata" -}}
{{ include "bowline.clusterMetadata" . }}
  namespace: {{ (first .).Release.Namespace | quote }}
{{- end -}}

{{/* The same with the user's own, which cannot replace our labels. Takes (list $ "-suffix" labels annotations). */}}
{{- define "bowline.metadataWith" -}}
{{- $metadata := (include "bowline.metadata" (slice . 0 2) | fromYaml).metadata -}}
{{- $_ := merge $metadata.labels (index . 2 | default dict) -}}
{{- with index . 3 }}{{ $_ := set $metadata "annotations" . }}{{ end -}}
{{- dict "metadata" $metadata | toYaml -}}
{{- end -}}

{{/* The Secret that holds the webhook's certificate, unless the operator makes its own. */}}
{{- define "bowline.webhookCertificate" -}}
{{- if .Values.webhook.certManager.enabled }}{{ include "bowline.name" . }}-webhook-cert{{ else }}{{ .Values.webhook.certificateSecret | default "" }}{{ end -}}
{{- end -}}

{{/* webhook.caBundle as base64 on one line. */}}
{{- define "bowline.caBundle" -}}
{{- $given := .Values.webhook.caBundle | default "" -}}
{{- ternary (b64enc $given) (nospace $given) (contains "-----BEGIN" $given) -}}
{{- end -}}

{{/* The Deployment's strategy. */}}
{{- define "bowline.strategy" -}}
{{- $given := .Values.updateStrategy | default dict -}}
{{- if eq ($given.type | default "") "Recreate" -}}
type: Recreate
{{- else -}}
{{- /* Without a Lease, the old pod is told to stop before the new one starts. */ -}}
{{- $pace := ternary (dict "maxSurge" 1 "maxUnavailable" 0) (dict "maxSurge" 0 "maxUnavailable" 1) (not (not .Values.leaderElection.enabled)) -}}
{{- range $field, $value := $given.rollingUpdate }}{{ $_ := set $pace $field $value }}{{ end -}}
{{- $none := list "0" "0%" -}}
{{- if not (or .Values.leaderElection.enabled (has (toString $pace.maxSurge) $none)) -}}
{{- fail "updateStrategy.rollingUpdate.maxSurge would run two operators at once: set it to 0, or set leaderElection.enabled" -}}
{{- end -}}
{{- if and (has (toString $pace.maxSurge) $none) (has (toString $pace.maxUnavailable) $none) -}}
{{- fail "updateStrategy.rollingUpdate needs maxSurge or maxUnavailable above 0" -}}
{{- end -}}
{{- dict "type" "RollingUpdate" "rollingUpdate" $pace | toYaml -}}
{{- end -}}
{{- end -}}

{{/* A probe. Takes (list path our-timings their-timings). */}}
{{- define "bowline.probe" -}}
{{- $probe := set (index . 1) "httpGet" (dict "path" (first .) "port" "probes") -}}
{{- range $field, $value := index . 2 }}{{ $_ := set $probe $field $value }}{{ end -}}
{{- toYaml $probe -}}
{{- end -}}

{{/* The backends that are on, joined by commas. YAML reads a bare `off` as false. */}}
{{- define "bowline.backends" -}}
{{- $on := list -}}
{{- if .Values.grafana.enabled }}{{ $on = append $on "grafana" }}{{ end -}}
{{- if .Values.signoz.enabled }}{{ $on = append $on "signoz" }}{{ end -}}
{{- if .Values.fleetManagement.enabled }}{{ $on = append $on "fleet-management" }}{{ end -}}
{{- if ne (.Values.clusterApi.mode | default "off") "off" }}{{ $on = append $on "cluster-api" }}{{ end -}}
{{- join "," $on -}}
{{- end -}}

{{/* The kinds of the backends that are on, each once, as a JSON array. */}}
{{- define "bowline.kinds" -}}
{{- $registered := .Files.Get "files/kinds.yaml" | fromYaml -}}
{{- $kinds := list -}}
{{- range include "bowline.backends" . | splitList "," -}}
{{- $kinds = concat $kinds (get $registered . | default list) -}}
{{- end -}}
{{- $kinds | uniq | toJson -}}
{{- end -}}

{{/* The namespaces served, as a JSON array; empty means all. */}}
{{- define "bowline.namespaces" -}}
{{- if .Values.watchNamespaces -}}
{{- append .Values.watchNamespaces .Release.Namespace | uniq | toJson -}}
{{- else -}}
[]
{{- end -}}
{{- end -}}

{{/* Refuses values that would install something that cannot work. */}}
{{- define "bowline.check" -}}
{{- $fm := .Values.fleetManagement -}}
{{- if not (trim .Values.clusterId) -}}
{{- fail "clusterId is required: give this cluster a name that no other cluster on the same backends has, such as --set clusterId=prod-eu" -}}
{{- end -}}
{{- if not (.Values.image.repository | default "" | trim) -}}
{{- fail "image.repository is empty: name the image without its tag, such as --set image.repository=registry.example.com/bowline. If you passed a shell variable, it is not set." -}}
{{- end -}}
{{- if regexMatch "^[^@]*:[^/@]*$" .Values.image.repository -}}
{{- fail "image.repository has a tag: leave it out there, and set image.tag" -}}
{{- end -}}
{{- if not (include "bowline.backends" .) -}}
{{- fail "no backend is on: enable grafana, signoz or fleetManagement, or set clusterApi.mode" -}}
{{- end -}}
{{- if and (gt (int .Values.replicas) 1) (not .Values.leaderElection.enabled) -}}
{{- fail "more than one replica needs leaderElection.enabled; otherwise set replicas=1" -}}
{{- end -}}
{{- if and $fm.enabled $fm.enforceTenantPolicies (not .Values.webhook.enabled) -}}
{{- fail "fleetManagement.enforceTenantPolicies needs webhook.enabled: only the webhook knows who is writing" -}}
{{- end -}}
{{- if and $fm.enabled $fm.controllers.collectorDiscovery (not $fm.controllers.collector) -}}
{{- fail "fleetManagement.controllers.collectorDiscovery needs fleetManagement.controllers.collector" -}}
{{- end -}}
{{- with .Values.webhook -}}
{{- if and .certificateSecret .certManager.enabled -}}
{{- fail "set webhook.certificateSecret or webhook.certManager.enabled, not both" -}}
{{- end -}}
{{- if and .certificateSecret (not (or .caBundle .annotations)) -}}
{{- fail "webhook.certificateSecret needs webhook.caBundle, or webhook.annotations for a CA injector: otherwise the API server cannot trust the webhook" -}}
{{- end -}}
{{- if and .caBundle (not .certificateSecret) -}}
{{- fail "webhook.caBundle needs webhook.certificateSecret" -}}
{{- end -}}
{{- $pem := include "bowline.caBundle" $ | b64dec -}}
{{- if and .caBundle (or (not (contains "-----BEGIN CERTIFICATE-----" $pem)) (contains "PRIVATE KEY" $pem)) -}}
{{- fail "webhook.caBundle must hold certificates and no key, as PEM or as base64 of PEM" -}}
{{- end -}}
{{- end -}}
{{- range $name := list "grafana" "fleetManagement" -}}
{{- $backend := get $.Values $name -}}
{{- if and $backend.existingSecretKeys (not $backend.existingSecret) -}}
{{- fail (printf "%s.existingSecretKeys needs %s.existingSecret" $name $name) -}}
{{- end -}}
{{- if and $backend.existingSecret $backend.url -}}
{{- fail (printf "set %s.existingSecret or %s.url, not both" $name $name) -}}
{{- end -}}
{{- if and (or $backend.token $backend.password) (not $backend.url) -}}
{{- fail (printf "%s has a credential but no url" $name) -}}
{{- end -}}
{{- end -}}
{{- end -}}
