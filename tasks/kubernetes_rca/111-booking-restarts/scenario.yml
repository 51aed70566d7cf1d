base: cluster
scenario_id: 111-booking-restarts
namespace: sales
workload_name: booking
failure_mode: healthy
severity: critical
adversarial_signals:
  - high_restart_count
  - old_warning_events
  - late_alert
