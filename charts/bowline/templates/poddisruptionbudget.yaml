{{- if and .Values.podDisruptionBudget.enabled (gt (int .Values.replicas) 1) }}
apiVersion: policy/v1
kind: PodDisruptionBudget
{{ include "bowline.metadata" (list $ "") }}
spec:
  {{- with .Values.podDisruptionBudget }}
  {{- if ne (dig "minAvailable" "" . | toString) "" }}
  minAvailable: {{ .minAvailable }}
  {{- else }}
  maxUnavailable: {{ .maxUnavailable }}
  {{- end }}
  {{- end }}
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "bowline.selector" . | nindent 6 }}
{{- end }}
