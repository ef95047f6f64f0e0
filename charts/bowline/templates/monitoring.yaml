{{- $monitoring := .Values.monitoring | default dict }}
{{- with $monitoring.prometheusRule }}
{{- if .enabled }}
{{- $settings := . }}
{{- /* The cluster id lands in a regular expression, inside a PromQL string. */}}
{{- $cluster := trim $.Values.clusterId | regexQuoteMeta | quote | trimPrefix "\"" | trimSuffix "\"" }}
{{- $rules := list }}{{ $unknown := .disabled | default list }}
{{- range $.Files.Get "files/alerts.yaml" | fromYamlArray }}
  {{- if not (has .alert $unknown) }}
    {{- $_ := set . "expr" (replace "${bowline.cluster}" $cluster .expr) }}
    {{- $_ := mergeOverwrite .labels ($settings.alertLabels | default dict) }}
    {{- $rules = append $rules . }}
  {{- end }}
  {{- $unknown = without $unknown .alert }}
{{- end }}
{{- with $unknown }}{{ fail (printf "monitoring.prometheusRule.disabled names no alert of Bowline's: %s" (join ", " .)) }}{{ end }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
{{ include "bowline.metadataWith" (list $ "" .labels dict) }}
spec:
  groups:
    - name: bowline
      rules:
        {{- toYaml $rules | nindent 8 }}
{{- end }}
{{- end }}
{{- with $monitoring.dashboard }}
{{- if .enabled }}
---
apiVersion: v1
kind: ConfigMap
{{ include "bowline.metadataWith" (list $ "-dashboard" (.labels | default (dict "grafana_dashboard" "1")) .annotations) }}
data:
  bowline.json: {{ $.Files.Get "files/dashboard.json" | quote }}
{{- end }}
{{- end }}
