apiVersion: v2
name: payments
description: The monitoring that a service ships with. The templates are plain YAML, so kubectl can apply them too.
version: 1.0.0
