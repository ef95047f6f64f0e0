{{- /* Here and not in crds/, which Helm never upgrades. Each bears helm.sh/resource-policy: keep. */}}
{{- if .Values.crds.install }}
{{- range include "bowline.kinds" . | fromJsonArray }}
---
{{- $text := $.Files.Get (printf "files/crds/%s.%s.yaml" .plural .group) }}
{{- if or $.Values.crds.labels $.Values.crds.annotations }}
  {{- $crd := fromYaml $text }}
  {{- $_ := merge $crd.metadata (pick $.Values.crds "labels" "annotations" | deepCopy) }}
  {{- $text = toYaml $crd }}
{{- end }}
{{ $text }}
{{- end }}
{{- end }}
