base: cluster
scenario_id: 104-tracking-latency
namespace: shipments
workload_name: tracking
failure_mode: node_not_ready
severity: critical
adversarial_signals:
  - unrelated_release
  - slow_survivors
