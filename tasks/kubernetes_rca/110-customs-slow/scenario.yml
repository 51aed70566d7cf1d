base: cluster
scenario_id: 110-customs-slow
namespace: borders
workload_name: customs
failure_mode: resource_quota_exceeded
severity: warning
adversarial_signals:
  - no_failing_pods
  - nodes_have_room
