base: cluster
scenario_id: 106-invoices-version
namespace: billing
workload_name: invoices
failure_mode: deployment_rollout_stuck
severity: warning
adversarial_signals:
  - old_replicas_serve
  - image_pulled
