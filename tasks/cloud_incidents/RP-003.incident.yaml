id: RP-003
task: remediation_planning
time: 2024-03-18T08:19:00Z
situation: >
  user-service and notification-service are down because they cannot log in to the database. Their
  attempts take up nearly all of postgres-db's connections, and api-gateway returns errors.
alert:
  title: Several services cannot log in to the database
  severity: P2
  affected_services: [user-service, notification-service, api-gateway]

services:
  user-service:
    health: down
    status: It cannot log in to the database.
    logs: |
      FATAL postgres-db refused the password of app_user
      WARN the credentials in use arrived at 08:12:00
    metrics: Every database login fails. Every response is 503.
    depends_on: [postgres-db, config-service]
    deploys: 4 hours ago, a new profile endpoint. The database is untouched.
    flags:
      profile_endpoint: Serves the new profile API.
    later:
      - after: ["restart_service:user-service"]
        health: healthy
        logs: INFO logged in to postgres-db
        metrics: Every database login succeeds.
  notification-service:
    health: down
    status: It cannot log in to the database.
    logs: |
      FATAL postgres-db refused the password of app_user
      WARN the credentials in use arrived at 08:12:00
    metrics: Every database login fails. Every response is 503.
    depends_on: [postgres-db, config-service]
    later:
      - after: ["restart_service:notification-service"]
        health: healthy
        logs: INFO logged in to postgres-db
        metrics: Every database login succeeds.
  api-gateway:
    health: degraded
    status: 62% of requests fail. It recovers as soon as its backends do.
    logs: |
      ERROR user-service replied 503
      ERROR notification-service replied 503
    metrics: 62% of responses are 503.
    depends_on: [user-service, notification-service]
    later:
      - after: ["restart_service:user-service", "restart_service:notification-service"]
        health: healthy
        logs: INFO every backend answers
        metrics: 0.1% of responses are 503.
  postgres-db:
    health: stressed
    status: The server is sound. Failed logins hold 490 of 500 connections.
    logs: |
      LOG login refused for 10.0.3.x (user-service)
      LOG login refused for 10.0.4.x (notification-service)
      LOG retried logins fill 490 of 500 slots
    metrics: 490 of 500 connections. 80 failed logins a second.
    later:
      - after: ["restart_service:user-service", "restart_service:notification-service"]
        health: healthy
        logs: LOG no login has been refused since the clients restarted
        metrics: 45 of 500 connections. No failed logins.
  config-service:
    status: Its last rotation completed.
    logs: |
      INFO secrets rotation ran at 08:12:00
      WARN template v3.2.1 resolved to the previous credential set, and made no new one
      INFO sent to user-service, notification-service and order-service
    metrics: The last push, a secrets rotation 7 minutes ago, completed.
    deploys: 2 hours ago, v3.2.1, with a new template for the secrets rotation. It points at the previous credential set where it should make a new one.
    runbook:
      trigger_credential_rotation: Runs the rotation with the template that is deployed. Every recipient must then be restarted.
      verify_api_recovery: Tests the gateway, once its backends have been restarted.
      verify_db_connectivity: Tests that every recipient logs in with the newest credentials.
    later:
      - after: ["rollback_deploy:config-service"]
        logs: INFO running v3.2.0
        deploys: Just now, back to v3.2.0.
      - after: ["execute_runbook_step:trigger_credential_rotation"]
        logs: INFO new credentials made and sent to user-service, notification-service and order-service
        metrics: The last push, a secrets rotation just now, completed.
  order-service:
    status: The credentials that it started with still work.
    logs: WARN credentials from 08:12:00 are waiting for a restart; the ones in use still work
    metrics: Normal, on the credentials that it started with.
    depends_on: [postgres-db, config-service]
    deploys: 1 day ago, new wording in the confirmation mail. The database is untouched.
    later:
      - after: ["restart_service:order-service"]
        health: healthy
        logs: INFO logged in to postgres-db with the newest credentials
        metrics: Normal, on the newest credentials.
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

steps:
  rollback_deploy:config-service:
    result: It runs v3.2.0, whose template is sound. What v3.2.1 sent out is still in use.
  execute_runbook_step:trigger_credential_rotation:
    after: ["rollback_deploy:config-service"]
    result: New credentials went to user-service, notification-service and order-service. Each needs a restart to use them.
    too_early: The rotation sent out the same credentials as at 08:12:00.
  restart_service:user-service:
    after: ["execute_runbook_step:trigger_credential_rotation"]
    result: It logs in with the new credentials.
    too_early: It came up with the same credentials, was refused and went down.
  restart_service:notification-service:
    after: ["execute_runbook_step:trigger_credential_rotation"]
    result: It logs in with the new credentials.
    too_early: It came up with the same credentials, was refused and went down.
  restart_service:order-service:
    after: ["execute_runbook_step:trigger_credential_rotation"]
    result: It logs in with the new credentials.
    too_early: The new process was refused with the credentials from 08:12:00, so the old one was kept.
  execute_runbook_step:verify_db_connectivity:
    after: ["restart_service:user-service", "restart_service:notification-service",
      "restart_service:order-service"]
    verifies: true
    result: Passed for all three recipients. postgres-db has 45 of 500 connections in use.
    too_early: Not passed. At least one recipient is not logged in with new credentials.
  execute_runbook_step:verify_api_recovery:
    after: ["restart_service:user-service", "restart_service:notification-service"]
    verifies: true
    result: Passed. 0.1% of api-gateway's responses are 503.
    too_early: Not passed. At least one of api-gateway's backends is down.

wrong_actions:
  restart_service:postgres-db: The database is sound, and its clients' passwords are not.
  restart_service:api-gateway: It recovers with its backends.
  restart_service:product-service: Nothing is wrong with it.
  restart_service:redis-session: Nothing is wrong with it.
  scale_service:postgres-db: Failed logins would fill any number of connections.
  rollback_deploy:user-service: That deploy only added an endpoint.
  rollback_deploy:order-service: That deploy only changed a mail.
  clear_cache:redis-session: Nothing is wrong with it.

summary_keywords: [config*, credential*, rotat*, stale, password*, authenticat*, roll*,
  config-service, v3.2.1, restart*, recover*, push*, secret*, template]

solution:
  - query_logs: user-service
  - check_dependencies: user-service
  - query_logs: config-service
  - check_recent_deploys: config-service
  - rollback_deploy: config-service
  - execute_runbook_step: trigger_credential_rotation
  - restart_service: user-service
  - restart_service: notification-service
  - restart_service: order-service
  - execute_runbook_step: verify_db_connectivity
  - execute_runbook_step: verify_api_recovery
  - submit_resolution: >
      The rotation template in config-service v3.2.1 sent out the previous credentials. I rolled it
      back, rotated again and restarted the three recipients. Both checks pass.
