{{- /* No status subresource is granted: status records what the operator may delete. */}}
{{- if and .Values.rbac.create .Values.rbac.aggregate.enabled }}
{{- $read := list "get" "list" "watch" }}
{{- /* A value of its own, so that a list kept from an earlier release does not expose them. */}}
{{- $contactPoints := ternary (list) (list "grafanacontactpoints") (eq (toString .Values.rbac.aggregate.viewContactPoints) "true") }}
{{- $view := dict "verbs" $read "except" (concat .Values.rbac.aggregate.notViewable $contactPoints) }}
{{- $edit := dict "verbs" (concat $read (list "create" "update" "patch" "delete" "deletecollection")) "except" .Values.rbac.aggregate.notEditable }}
{{- $kinds := include "bowline.kinds" . | fromJsonArray }}
{{- range $role, $grant := dict "view" $view "edit" $edit }}
{{- $plurals := dict }}
{{- range $kinds }}
  {{- if and .namespaced (not (has .plural $grant.except)) }}
    {{- $_ := set $plurals .group (append (get $plurals .group | default list) .plural) }}
  {{- end }}
{{- end }}
{{- if $plurals }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "bowline.clusterMetadata" (list $ (print "-" $role)) }}
    rbac.authorization.k8s.io/aggregate-to-{{ $role }}: "true"
rules:
  {{- range $group, $resources := $plurals }}
  - apiGroups: [{{ $group }}]
    resources: {{ toJson $resources }}
    verbs: {{ toJson $grant.verbs }}
  {{- end }}
{{- end }}
{{- end }}
{{- end }}
