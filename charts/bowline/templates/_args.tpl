{{/* The operator's arguments, as a JSON array. */}}
{{- define "bowline.args" -}}
{{- $name := include "bowline.name" . -}}
{{- $args := list (print "--backends=" (include "bowline.backends" .)) (print "--operator-namespace=" .Release.Namespace) -}}

{{- range $entry := (.Files.Get "files/flags.yaml" | fromYaml).flags -}}
  {{- $value := $.Values -}}
  {{- range splitList "." $entry.value }}{{ $value = get ($value | default dict) . }}{{ end -}}
  {{- if eq $entry.flag "capi-fleet" }}{{ $value = $value | default "off" }}{{ end -}}
  {{- if kindIs "map" $value -}}
    {{- range $key, $item := $value }}{{ $args = append $args (printf "--%s=%s=%s" $entry.flag $key $item) }}{{ end -}}
  {{- else if or (kindIs "slice" $value) (kindIs "string" $value) -}}
    {{- if $value }}{{ $args = append $args (printf "--%s=%s" $entry.flag (join "," $value)) }}{{ end -}}
  {{- else -}}
    {{- /* As JSON, or a large number would be written 1e+06. */ -}}
    {{- $args = append $args (printf "--%s=%s" $entry.flag (toJson $value)) -}}
  {{- end -}}
{{- end -}}

{{- with .Values.grafana.defaultScope -}}
  {{- $pairs := list -}}
  {{- range $label, $value := . }}{{ $pairs = append $pairs (printf "%s=%s" $label $value) }}{{ end -}}
  {{- $args = append $args (print "--grafana-default-scope=" (join "," $pairs)) -}}
{{- end -}}
{{- $args = append $args (printf "--health-probe-bind-address=:%d" (int .Values.probes.port)) -}}
{{- with .Values.metrics -}}
  {{- if .enabled -}}
    {{- $args = append $args (printf "--metrics-bind-address=:%d" (int .port)) -}}
    {{- if .certificateSecret }}{{ $args = append $args "--metrics-cert-path=/etc/bowline/metrics" }}{{ end -}}
  {{- end -}}
{{- end -}}
{{- if include "bowline.servesWebhook" . -}}
  {{- $args = append $args (printf "--webhook-port=%d" (int .Values.webhook.port)) -}}
  {{- if include "bowline.webhookCertificate" . -}}
    {{- $args = append $args "--webhook-cert-path=/etc/bowline/webhook" -}}
  {{- else -}}
    {{- $args = concat $args (list (print "--webhook-configuration=" $name) (printf "--webhook-secret=%s-webhook-tls" $name)) -}}
  {{- end -}}
{{- end -}}
{{- $usualKeys := dict "url" "GRAFANA_CLOUD_URL" "token" "GRAFANA_CLOUD_API_KEY" "baseUrl" "base-url" "username" "username" "password" "password" -}}
{{- range $flag, $backend := dict "grafana" .Values.grafana "fleet-management" .Values.fleetManagement -}}
  {{- if and $backend.enabled (or $backend.existingSecret $backend.url) -}}
    {{- $secret := $backend.existingSecret | default (printf "%s-%s" $name $flag) -}}
    {{- $keys := list -}}
    {{- range $setting, $key := $backend.existingSecretKeys }}{{ $keys = append $keys (printf "%s=%s" (get $usualKeys $setting) $key) }}{{ end -}}
    {{- with $keys }}{{ $secret = printf "%s:%s" $secret (join "," .) }}{{ end -}}
    {{- $args = append $args (printf "--%s-secret=%s" $flag $secret) -}}
  {{- end -}}
{{- end -}}

{{- /* An extra argument replaces ours of the same name. */ -}}
{{- $given := list -}}
{{- range .Values.extraArgs }}{{ $given = append $given (splitList "=" . | first) }}{{ end -}}
{{- $kept := list "run" -}}
{{- range $args }}{{ if not (has (splitList "=" . | first) $given) }}{{ $kept = append $kept . }}{{ end }}{{ end -}}
{{- concat $kept .Values.extraArgs | toJson -}}
{{- end -}}

{{/*
The arguments that say which install this is, again as variables, so that a command such as
`kubectl exec deploy/bowline -- bowline sweep` sees what the operator sees.
*/}}
{{- define "bowline.variables" -}}
{{- $shared := (.Files.Get "files/flags.yaml" | fromYaml).variables -}}
{{- $variables := list -}}
{{- range include "bowline.args" . | fromJsonArray -}}
  {{- $parts := splitn "=" 2 (trimPrefix "--" .) -}}
  {{- if and (has $parts._0 $shared) $parts._1 -}}
    {{- $variables = append $variables (dict "name" (print "BOWLINE_" (upper $parts._0 | replace "-" "_")) "value" $parts._1) -}}
  {{- end -}}
{{- end -}}
{{- toJson $variables -}}
{{- end -}}

{{/* Not empty if the webhook is on and there is a kind for it to check. */}}
{{- define "bowline.servesWebhook" -}}
{{- if and .Values.webhook.enabled (include "bowline.kinds" . | fromJsonArray) }}true{{ end -}}
{{- end -}}
