{{- /* Here and not in crds/, which Helm never upgrades. Each bears helm.sh/resource-policy: keep. */}}
{{- if .Values.crds.install }}
{{- $args := include "bowline.args" . | fromJsonArray }}
{{- $switches := dict
  "pipelines" "--enable-pipeline-controller"
  "pipelinediscoveries" "--enable-pipeline-discovery-controller"
  "collectors" "--enable-collector-controller"
  "collectordiscoveries" "--enable-collector-discovery-controller"
  "remoteattributepolicies" "--enable-policy-controller"
  "externalattributesyncs" "--enable-external-sync-controller"
  "tenantpolicies" "--enable-tenant-policy-enforcement" }}
{{- range include "bowline.kinds" . | fromJsonArray }}
{{- $text := $.Files.Get (printf "files/crds/%s.%s.yaml" .plural .group) }}
{{- with get $switches .plural }}
  {{- /* This default makes `helm --wait` wait for the controller, so it is there only if that runs. */}}
  {{- $crd := fromYaml $text }}
  {{- $status := (first $crd.spec.versions).schema.openAPIV3Schema.properties.status }}
  {{- $_ := unset $status "default" }}
  {{- if or (has . $args) (has (print . "=true") $args) }}{{ $_ = set $status "default" (dict "observedGeneration" -1) }}{{ end }}
  {{- $text = toYaml $crd }}
{{- end }}
{{- if or $.Values.crds.labels $.Values.crds.annotations }}
  {{- $crd := fromYaml $text }}
  {{- $_ := merge $crd.metadata (pick $.Values.crds "labels" "annotations" | deepCopy) }}
  {{- $text = toYaml $crd }}
{{- end }}
---
{{ $text }}
{{- end }}
{{- end }}
