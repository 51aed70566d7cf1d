base: cluster
scenario_id: 112-manifests-node-alert
namespace: shipments
workload_name: manifests
failure_mode: healthy
severity: critical
adversarial_signals:
  - node_event
  - pod_deleted
  - alert_names_missing_node
