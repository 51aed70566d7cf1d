base: cluster
scenario_id: 107-labels-dropped-jobs
namespace: warehouse
workload_name: labels
failure_mode: evicted_pods
severity: critical
adversarial_signals:
  - exit_code_137
  - replacements_running
