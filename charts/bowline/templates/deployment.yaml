{{- include "bowline.check" . }}
{{- $webhook := include "bowline.servesWebhook" . }}
{{- $certificates := dict }}
{{- with and $webhook (include "bowline.webhookCertificate" .) }}{{ $_ := set $certificates "webhook" . }}{{ end }}
{{- if and .Values.metrics.enabled .Values.metrics.certificateSecret }}{{ $_ := set $certificates "metrics" .Values.metrics.certificateSecret }}{{ end }}
{{- $env := concat (include "bowline.variables" . | fromJsonArray) .Values.env }}
{{- with .Values.tracing.endpoint }}{{ $env = append $env (dict "name" "OTEL_EXPORTER_OTLP_ENDPOINT" "value" .) }}{{ end }}
{{- $volumes := .Values.volumes }}{{ $mounts := .Values.volumeMounts }}
{{- range $use, $secret := $certificates }}
  {{- $volumes = append $volumes (dict "name" (print $use "-tls") "secret" (dict "secretName" $secret)) }}
  {{- $mounts = append $mounts (dict "name" (print $use "-tls") "mountPath" (print "/etc/bowline/" $use) "readOnly" true) }}
{{- end }}
{{- $grace := dig "terminationGracePeriodSeconds" 30 .Values.AsMap }}
apiVersion: apps/v1
kind: Deployment
{{ include "bowline.metadataWith" (list $ "" .Values.deploymentLabels .Values.deploymentAnnotations) }}
spec:
  replicas: {{ int .Values.replicas }}
  {{- with .Values.minReadySeconds }}
  minReadySeconds: {{ int . }}
  {{- end }}
  {{- range $field, $value := pick .Values "revisionHistoryLimit" }}
  {{ $field }}: {{ int $value }}
  {{- end }}
  strategy:
    {{- include "bowline.strategy" . | nindent 4 }}
  selector:
    matchLabels:
      {{- include "bowline.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- merge (include "bowline.labels" . | fromYaml) .Values.podLabels | toYaml | nindent 8 }}
      {{- with .Values.podAnnotations }}
      annotations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: {{ include "bowline.serviceAccount" . | quote }}
      # A Service named bowline-* would otherwise set BOWLINE_* variables.
      enableServiceLinks: false
      terminationGracePeriodSeconds: {{ int $grace }}
      containers:
        - name: bowline
          {{- with .Values.image }}
          image: "{{ .repository }}{{ if .digest }}@{{ .digest }}{{ else }}:{{ .tag | default $.Chart.AppVersion }}{{ end }}"
          imagePullPolicy: {{ .pullPolicy }}
          {{- end }}
          args:
            {{- include "bowline.args" . | fromJsonArray | toYaml | nindent 12 }}
          ports:
            - {name: probes, containerPort: {{ int .Values.probes.port }}}
            {{- if .Values.metrics.enabled }}
            - {name: metrics, containerPort: {{ int .Values.metrics.port }}}
            {{- end }}
            {{- if $webhook }}
            - {name: webhook, containerPort: {{ int .Values.webhook.port }}}
            {{- end }}
          livenessProbe:
            {{- include "bowline.probe" (list "/healthz" (dict "periodSeconds" 20 "timeoutSeconds" 5) .Values.probes.liveness) | nindent 12 }}
          readinessProbe:
            {{- include "bowline.probe" (list "/readyz" (dict "periodSeconds" 5 "timeoutSeconds" 5) .Values.probes.readiness) | nindent 12 }}
          {{- with .Values.probes.startup }}
          startupProbe:
            {{- include "bowline.probe" (list "/healthz" (dict "timeoutSeconds" 5) .) | nindent 12 }}
          {{- end }}
          {{- if and $webhook .Values.leaderElection.enabled }}
          {{- if le (int $grace) 5 }}{{ fail "terminationGracePeriodSeconds must be above 5: a pod that is stopping serves the webhook for that long" }}{{ end }}
          # Keep answering until the API server has stopped sending webhook calls here.
          lifecycle:
            preStop:
              sleep: {seconds: 5}
          {{- end }}
          terminationMessagePolicy: FallbackToLogsOnError
          {{- range $field, $value := merge (dict "env" $env "volumeMounts" $mounts) (pick .Values "envFrom" "resources" "securityContext") }}
          {{- with $value }}
          {{- dict $field . | toYaml | nindent 10 }}
          {{- end }}
          {{- end }}
      {{- range $field, $value := merge (dict "volumes" $volumes "securityContext" .Values.podSecurityContext) (pick .Values "imagePullSecrets" "priorityClassName" "nodeSelector" "tolerations" "affinity" "topologySpreadConstraints") }}
      {{- with $value }}
      {{- dict $field . | toYaml | nindent 6 }}
      {{- end }}
      {{- end }}
      {{- if not .Values.affinity }}
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              podAffinityTerm:
                topologyKey: kubernetes.io/hostname
                labelSelector:
                  matchLabels:
                    {{- include "bowline.selector" . | nindent 20 }}
      {{- end }}
