base: cluster
scenario_id: 103-storefront-capacity
namespace: web
workload_name: storefront
failure_mode: image_pull_backoff
severity: warning
adversarial_signals:
  - tag_exists
  - old_replicas_serve
