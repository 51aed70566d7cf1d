base: cluster
scenario_id: 102-thumbnailer-errors
namespace: media
workload_name: thumbnailer
failure_mode: oom_killed
severity: critical
adversarial_signals:
  - readiness_warnings
  - healthy_replicas
