apiVersion: v2
name: shortlink
description: An operator that manages short links as custom resources
type: application
version: 0.1.0
kubeVersion: ">=1.32.0-0"
