id: RP-001
task: remediation_planning
time: 2024-03-16T02:23:00Z
situation: >
  postgres-db keeps crashing. auth-service, order-service and api-gateway have gone down with it,
  and messages pile up in notification-service.
alert:
  title: Database crash loop, with several services down
  severity: P1
  affected_services: [postgres-db, auth-service, order-service, api-gateway]

services:
  postgres-db:
    health: crash loop
    status: Up for 47 s. The last crash was an OOM kill.
    logs: FATAL the kernel's OOM killer ended the server; a query from 10.0.5.47 held 31.8 of 32 GB after 12 minutes
    metrics: 4 restarts, each after an OOM kill. The busiest client is 10.0.5.47.
    deploys: Nothing for 3 weeks.
    runbook:
      verify_db_health: Closes a database incident. Run it once the database and the clients that were down have been restarted.
    later:
      - after: ["restart_service:postgres-db"]
        health: healthy
        logs: LOG recovery finished, taking connections
        metrics: 12 of 500 connections. CPU 12%. Memory 34%.
  analytics-service:
    health: error
    status: Its job failed, and its worker keeps retrying.
    logs: |
      INFO job full_history_export begins
      WARN the plan reads 847 million rows, joins several tables and has no LIMIT
      ERROR the database went away and the job died
      WARN the worker resends the query whenever the database is back, until the worker is restarted
    metrics: The job failed. Memory peaked at 31 of 32 GB. Address 10.0.5.47.
    depends_on: [postgres-db]
    deploys: 6 hours ago, a scheduled export job. Its query joins several tables and has no LIMIT.
    flags:
      full_history_export: Starts the export job, on schedule and at every start of the service. A running worker keeps its query until it is restarted.
    later:
      - after: ["restart_service:analytics-service"]
        health: healthy
        logs: INFO started, no job is enabled
        metrics: Idle. Address 10.0.5.47.
  auth-service:
    health: down
    status: Its connection pool is dead, and is rebuilt only at a start.
    logs: ERROR ECONNREFUSED from postgres-db:5432; the pool is closed until the next start
    metrics: No database call succeeds. 1,200 requests are queued.
    depends_on: [postgres-db, redis-session]
    deploys: 2 hours ago, a new layout for log lines. Behaviour is untouched.
    later:
      - after: ["restart_service:auth-service"]
        health: healthy
        logs: INFO connected to postgres-db
        metrics: Every database call succeeds. The queue is empty.
  order-service:
    health: down
    status: Its connection pool is dead, and is rebuilt only at a start.
    logs: ERROR write refused, the database is still starting; the pool is closed until the next start
    metrics: No write succeeds.
    depends_on: [postgres-db]
    later:
      - after: ["restart_service:order-service"]
        health: healthy
        logs: INFO connected to postgres-db, writing again
        metrics: Every write succeeds.
  api-gateway:
    health: degraded
    status: 95% of requests fail. It recovers as soon as its backends do.
    logs: ERROR auth-service replied 503
    metrics: 95% of responses are 503.
    depends_on: [auth-service]
    runbook:
      check_service_recovery: An optional overview of every service, for after a repair.
    later:
      - after: ["restart_service:auth-service"]
        health: healthy
        logs: INFO auth-service answers again
        metrics: 0.1% of responses are 503.
  product-service:
    health: degraded
    status: Serving from its cache. It reconnects by itself.
    logs: WARN the database does not answer, using cached products
    metrics: Pages come from the cache.
    depends_on: [postgres-db]
    deploys: 3 days ago, lazy loading of product images. Nothing touches the database.
    flags:
      lazy_images: Loads a product's images as they scroll into view.
    later:
      - after: ["restart_service:postgres-db"]
        health: healthy
        logs: INFO reading from the database again
        metrics: Pages come from the database.
  notification-service:
    health: degraded
    status: Messages are waiting. It reconnects by itself.
    logs: ERROR message held back, its recipient could not be looked up
    metrics: The backlog is 8,400 messages.
    depends_on: [postgres-db]
    later:
      - after: ["restart_service:postgres-db"]
        health: healthy
        logs: INFO sending the backlog
        metrics: The backlog is shrinking.
  redis-session:
    metrics: Hit rate 99.2%.

cause:
  service: analytics-service
  account: >
    A newly deployed export job in analytics-service ran a huge query with no LIMIT. That drove
    postgres-db out of memory again and again, and the services that need it failed.
  trigger: [unbounded, unlimited, runaway, no limit, without ... limit, missing ... limit,
    lack* ... limit, export*, join*, scan*, 847*, huge ... quer*, heavy ... quer*,
    massive ... quer*, expensive ... quer*, large ... quer*, long running ... quer*,
    analytics quer*, analytics job, scheduled job, nightly job, cron*, batch job]
  effect: [memory, oom*, ram, 31.8*, 32 gb, 32gb]
  evidence: ["query_logs:analytics-service", "check_recent_deploys:analytics-service"]

steps:
  disable_feature_flag:full_history_export:
    result: The export will not be started again. The running worker still holds its query.
  restart_service:analytics-service:
    after: ["disable_feature_flag:full_history_export"]
    result: It came back idle, and sends no more queries.
    too_early: It came back and at once began its export job again.
  restart_service:postgres-db:
    after: ["restart_service:analytics-service"]
    result: It is up, with 12 of 500 connections. auth-service and order-service have not reconnected.
    too_early: It came up, got the same query from 10.0.5.47, and was killed again.
  restart_service:auth-service:
    after: ["restart_service:postgres-db"]
    result: It is connected to postgres-db, and logins work.
    too_early: It came up, lost postgres-db again and went down.
  restart_service:order-service:
    after: ["restart_service:postgres-db"]
    result: It is connected to postgres-db, and writes work.
    too_early: It came up, lost postgres-db again and went down.
  execute_runbook_step:verify_db_health:
    after: ["restart_service:auth-service", "restart_service:order-service"]
    verifies: true
    result: Passed. 12 of 500 connections, CPU 12%, memory 34%.
    too_early: Not passed. auth-service and order-service must both hold a working connection.
  execute_runbook_step:check_service_recovery:
    after: ["restart_service:auth-service", "restart_service:order-service"]
    optional: true
    verifies: true
    result: Every service is healthy. notification-service is sending its backlog.
    too_early: At least one service is still down.
  restart_service:product-service:
    after: ["restart_service:postgres-db"]
    optional: true
    result: It came back, and reads from the database.
    too_early: It came back, and still cannot use postgres-db.

wrong_actions:
  rollback_deploy:postgres-db: It has had no deploy for weeks.
  rollback_deploy:auth-service: That deploy changed only the look of its logs.
  rollback_deploy:product-service: That deploy concerned images.
  scale_service:postgres-db: The query would exhaust a larger database too.
  restart_service:api-gateway: It recovers with its backends.
  restart_service:notification-service: It recovers with the database.
  restart_service:redis-session: Nothing is wrong with it.
  clear_cache:redis-session: Nothing is wrong with it.

summary_keywords: [analytics, oom*, memory, postgres*, quer*, full_history_export, disabl*, restart*,
  recover*, unbounded, crash*, kill*]

solution:
  - query_logs: postgres-db
  - check_dependencies: postgres-db
  - check_metrics: analytics-service
  - query_logs: analytics-service
  - disable_feature_flag: full_history_export
  - restart_service: analytics-service
  - restart_service: postgres-db
  - restart_service: auth-service
  - restart_service: order-service
  - execute_runbook_step: verify_db_health
  - submit_resolution: >
      An export job in analytics-service ran a query with no LIMIT, which drove postgres-db out of
      memory. I disabled the job, then restarted analytics-service, the database and its two dead
      clients. The database check passes.
