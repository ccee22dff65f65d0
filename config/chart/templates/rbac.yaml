{{- include "shortlink.copies" (list . "files/rbac.yaml") }}
