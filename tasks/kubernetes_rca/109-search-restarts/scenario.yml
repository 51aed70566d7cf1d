base: cluster
scenario_id: 109-search-restarts
namespace: catalog
workload_name: search
failure_mode: probe_failure
severity: critical
adversarial_signals:
  - exit_code_137
  - alert_blames_memory
