id: RCA-003
task: root_cause_analysis
time: 2024-03-18T08:19:00Z
situation: >
  user-service and notification-service are down because they cannot log in to the database.
  postgres-db is nearly out of connections, and api-gateway returns errors. What set this off?
alert:
  title: Several services cannot log in to the database
  severity: P2
  affected_services: [api-gateway, user-service, notification-service, postgres-db]
  symptoms:
    - user-service fails password authentication
    - notification-service fails password authentication
    - api-gateway answers 62% of requests with 503
    - postgres-db has 490 of 500 connections in use
  error_rate: 0.62
  duration_minutes: 7

services:
  user-service:
    health: down
    status: It cannot log in to the database.
    logs: |
      08:14:00 FATAL postgres-db refused the password of app_user
      08:14:01 ERROR the refused credentials came from config-service at 08:12:00
      08:14:02 WARN their hash differs from the one that the database expects
    metrics: Every database login fails. Every response is 503.
    depends_on: [postgres-db, config-service]
    deploys: 4 hours ago, a new profile endpoint. The database and credentials are untouched.
  notification-service:
    health: down
    status: It cannot log in to the database.
    logs: |
      08:14:05 FATAL postgres-db refused the password of app_user
      08:14:06 WARN what config-service sent at 08:12:00 does not seem to be valid
    metrics: Every database login fails. Every response is 503.
    depends_on: [postgres-db, config-service]
  api-gateway:
    health: degraded
    status: 62% of requests fail.
    logs: |
      08:14:10 ERROR user-service replied 503
      08:14:11 ERROR notification-service replied 503
    metrics: 62% of responses are 503.
    depends_on: [user-service, notification-service]
  postgres-db:
    health: stressed
    status: The server is sound. Failed logins hold 490 of 500 connections.
    logs: |
      08:14:00 LOG login refused for 10.0.3.x
      08:14:00 LOG login refused for 10.0.4.x
      08:14:01 LOG retried logins fill 490 of 500 slots
    metrics: 490 of 500 connections. 80 failed logins a second. 10 sessions are logged in.
  config-service:
    status: Its last rotation finished 7 minutes ago.
    logs: |
      08:12:00 INFO secrets rotation begins
      08:12:01 WARN template v3.2.1 resolved to the previous credential set, and made no new one
      08:12:02 INFO sent to user-service, notification-service and order-service
    metrics: The last push, a secrets rotation 7 minutes ago, completed.
    deploys: 2 hours ago, v3.2.1, with a new template for the secrets rotation. It points at the previous credential set where it should make a new one.
  order-service:
    status: The credentials that it started with still work.
    logs: 08:14:20 WARN credentials from config-service are waiting for a restart; the ones in use still work
    metrics: Normal, on the credentials that it started with.
    depends_on: [postgres-db, config-service]
    deploys: 1 day ago, new wording in the confirmation mail. The database is untouched.
  product-service:
    logs: No warnings or errors. Its credentials have not changed.
    depends_on: [postgres-db]
  redis-session: {}

cause:
  service: config-service
  account: >
    A faulty secret rotation, from a new release of config-service, sent out the previous database
    credentials. The database refuses them, so the services that got them cannot log in.
  trigger: [rotat*, template, v3.2.1, 3.2.1]
  effect: [stale, outdated, out of date, expired, revoked, retired, obsolete, superseded, previous,
    prior, earlier, old, older, reus*, invalid, mismatch*, not match, no longer valid,
    wrong ... cred*, wrong ... password*, wrong ... secret*, bad ... cred*, bad ... password*,
    incorrect ... cred*, incorrect ... password*, reject*, refus*,
    password* ... wrong, cred* ... wrong]
  evidence: ["query_logs:config-service", "check_recent_deploys:config-service"]

wrong_actions:
  restart_service:user-service: It would come back with the same password.
  restart_service:notification-service: It would come back with the same password.
  restart_service:postgres-db: The database is sound, and its clients' passwords are not.
  restart_service:api-gateway: It only passes on the errors of others.
  scale_service:postgres-db: Failed logins would fill any number of connections.
  rollback_deploy:user-service: That deploy only added an endpoint.
  rollback_deploy:order-service: That deploy only changed a mail.

solution:
  - query_logs: user-service
  - query_logs: config-service
  - check_recent_deploys: config-service
  - submit_root_cause:
      service: config-service
      failure_mode: The rotation template in v3.2.1 sent out the previous credentials, which the database refuses.
