{{- if include "bowline.servesWebhook" . }}
{{- $name := include "bowline.name" . }}
{{- $certManager := .Values.webhook.certManager }}
apiVersion: v1
kind: Service
{{ include "bowline.metadata" (list $ "-webhook") }}
spec:
  selector:
    {{- include "bowline.selector" . | nindent 4 }}
  ports:
    - {name: webhook, port: 443, targetPort: webhook}
---
{{- $registered := .Files.Get "files/webhooks.yaml" | fromYaml }}
{{- $namespaces := include "bowline.namespaces" . | fromJsonArray }}
{{- $webhooks := dict }}
{{- range include "bowline.backends" . | splitList "," }}
  {{- range get $registered . | default list }}
    {{- $_ := merge .clientConfig.service (dict "name" (print $name "-webhook") "namespace" $.Release.Namespace) }}
    {{- if $.Values.webhook.caBundle }}{{ $_ := set .clientConfig "caBundle" (include "bowline.caBundle" $) }}{{ end }}
    {{- if $namespaces }}
      {{- $_ := set . "namespaceSelector" (dict "matchExpressions" (list (dict "key" "kubernetes.io/metadata.name" "operator" "In" "values" $namespaces))) }}
    {{- end }}
    {{- if not (hasKey $webhooks .name) }}{{ $_ := set $webhooks .name . }}{{ end }}
  {{- end }}
{{- end }}
{{- $annotations := .Values.webhook.annotations | default dict | deepCopy }}
{{- if $certManager.enabled }}
  {{- $_ := set $annotations "cert-manager.io/inject-ca-from" (printf "%s/%s-webhook" .Release.Namespace $name) }}
{{- end }}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
{{ include "bowline.clusterMetadata" (list $ "") }}
  {{- with $annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
webhooks:
  {{- range $webhooks }}
  {{- list . | toYaml | nindent 2 }}
  {{- end }}
{{- if not (include "bowline.webhookCertificate" .) }}
---
# The operator fills this in, and the caBundle above.
apiVersion: v1
kind: Secret
{{ include "bowline.metadata" (list $ "-webhook-tls") }}
type: Opaque
{{- else if $certManager.enabled }}
---
apiVersion: cert-manager.io/v1
kind: Certificate
{{ include "bowline.metadata" (list $ "-webhook") }}
spec:
  secretName: {{ $name }}-webhook-cert
  dnsNames:
    - {{ $name }}-webhook.{{ .Release.Namespace }}.svc
  issuerRef:
    {{- $certManager.issuerRef | default (dict "kind" "Issuer" "name" (print $name "-webhook")) | toYaml | nindent 4 }}
{{- if not $certManager.issuerRef }}
---
apiVersion: cert-manager.io/v1
kind: Issuer
{{ include "bowline.metadata" (list $ "-webhook") }}
spec:
  selfSigned: {}
{{- end }}
{{- end }}
{{- end }}
