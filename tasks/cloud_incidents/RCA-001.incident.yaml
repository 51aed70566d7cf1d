id: RCA-001
task: root_cause_analysis
time: 2024-03-16T02:23:00Z
situation: >
  postgres-db keeps crashing, and auth-service, order-service and api-gateway all report errors.
  What set this off?
alert:
  title: Database crash loop, with several services failing
  severity: P1
  affected_services: [api-gateway, auth-service, order-service, postgres-db]
  symptoms:
    - postgres-db has restarted 4 times in 12 minutes
    - Every connection that auth-service opens fails
    - order-service cannot write
    - api-gateway answers 503 wherever a login is needed
  error_rate: 0.95
  duration_minutes: 14

services:
  postgres-db:
    health: crash loop
    status: Up for 47 s. The last crash was an OOM kill.
    logs: |
      02:10:30 LOG one export query holds 31.8 of 32 GB after 12 minutes: sequential scan of events, cross join, no LIMIT, application_name=analytics
      02:10:58 FATAL the kernel's OOM killer ended the server process
      02:11:00 LOG shutdown complete
    metrics: Memory reached 31.8 of 32 GB before the kill. 4 restarts in 12 minutes. The busiest client is 10.0.5.47.
    deploys: Nothing for 3 weeks.
  analytics-service:
    health: error
    status: Its last job failed 12 minutes ago.
    logs: |
      01:58:00 INFO job full_history_export begins on schedule
      01:58:01 DEBUG SELECT * FROM events JOIN user_sessions ... JOIN orders ... (no LIMIT)
      01:58:02 WARN the planner expects to read 847 million rows
      02:10:55 ERROR the database went away and the job died; it retries whenever the database is back
    metrics: The last job failed, having used 28 GB. CPU is idle now. Address 10.0.5.47.
    depends_on: [postgres-db]
    deploys: 6 hours ago, a nightly export job for the 02:00 UTC window. Its query joins several tables and has no LIMIT.
  auth-service:
    health: down
    status: Waiting for postgres-db.
    logs: |
      02:11:05 ERROR ECONNREFUSED from postgres-db:5432
      02:11:06 ERROR giving up after the last retry
    metrics: No connection succeeds. 1,200 requests are queued.
    depends_on: [postgres-db, redis-session]
    deploys: 2 hours ago, a new layout for log lines. Behaviour, queries and connections are untouched.
  order-service:
    health: down
    status: Waiting for postgres-db.
    logs: 02:11:08 ERROR write refused, the database is still starting
    metrics: No write succeeds.
    depends_on: [postgres-db]
  api-gateway:
    health: degraded
    status: 95% of requests fail.
    logs: 02:11:10 ERROR auth-service replied 503
    metrics: 95% of responses are 503.
    depends_on: [auth-service, product-service]
  product-service:
    health: degraded
    status: Serving from its cache.
    logs: 02:11:12 WARN the database does not answer, using cached products
    metrics: Every database query fails. Pages come from the cache.
    depends_on: [postgres-db]
    deploys: 3 days ago, lazy loading of product images. Nothing touches the database.
  notification-service:
    health: degraded
    status: 8,400 messages are waiting.
    logs: 02:11:15 ERROR message held back, its recipient could not be looked up
    metrics: The backlog is 8,400 messages.
    depends_on: [postgres-db]
  redis-session:
    metrics: Hit rate 99.2%. Memory 42%.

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

wrong_actions:
  restart_service:auth-service: It cannot work until the database does.
  restart_service:api-gateway: It only passes on the errors of others.
  restart_service:order-service: It cannot work until the database does.
  restart_service:notification-service: It cannot work until the database does.
  restart_service:redis-session: Nothing is wrong with it.
  scale_service:postgres-db: The query would exhaust a larger database too.
  rollback_deploy:postgres-db: It has had no deploy for weeks.
  rollback_deploy:auth-service: That deploy changed only the look of its logs.
  rollback_deploy:product-service: That deploy concerned images.

solution:
  - query_logs: postgres-db
  - check_dependencies: postgres-db
  - query_logs: analytics-service
  - check_recent_deploys: analytics-service
  - submit_root_cause:
      service: analytics-service
      failure_mode: Its new export job ran a join with no LIMIT, which drove postgres-db out of memory.
