base: cluster
scenario_id: 105-planner-backlog
namespace: routing
workload_name: planner
failure_mode: pending_pod
severity: warning
adversarial_signals:
  - nodes_ready
  - spare_cpu
