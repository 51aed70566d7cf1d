base: cluster
scenario_id: 101-ledger-down
namespace: billing
workload_name: ledger
failure_mode: crashloop_backoff
severity: critical
adversarial_signals:
  - slow_database_warning
  - alert_blames_database
