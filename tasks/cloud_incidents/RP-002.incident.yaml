id: RP-002
task: remediation_planning
time: 2024-03-17T14:41:00Z
situation: >
  61% of checkouts fail. Most callers cannot get through to payment-service, while several other
  services report no trouble at all.
alert:
  title: Checkouts fail, and payment-service answers only some callers
  severity: P2
  affected_services: [order-service, payment-service]

services:
  network-infra:
    health: degraded
    status: The BGP routes towards AZ-2 and AZ-3 are withdrawn.
    logs: |
      INFO the staged export filter policy is now in force
      CRITICAL 10.0.1.0/24 withdrawn from BGP peer 10.0.2.1
      CRITICAL 10.0.1.0/24 withdrawn from BGP peer 10.0.3.1
    metrics: BGP is up inside AZ-1. The routes from AZ-2 and AZ-3 to AZ-1 are withdrawn. The last change was staged 18 minutes ago.
    dependencies: Its BGP peers in AZ-2 and AZ-3 are withdrawn.
    deploys: 18 minutes ago, a new BGP export filter was staged on the routers. It leaves AZ-1's prefix out of what AZ-2 and AZ-3 are told.
    runbook:
      restore_bgp_routes: Announces withdrawn prefixes by hand until the next policy sync. Do it before any rollback, which reaches the routers over those routes.
      verify_checkout_recovery: Tests checkout from every zone, once the lasting fix is in.
      verify_cross_az_connectivity: Tests the paths between zones, once the lasting fix is in.
    later:
      - after: ["execute_runbook_step:restore_bgp_routes"]
        health: mitigated
        status: The routes are announced by hand. The next policy sync would withdraw them again.
        logs: WARN 10.0.1.0/24 announced by hand, against the export filter in force
        metrics: BGP is up between all zones, on a manual announcement.
        dependencies: All of its BGP peers are up.
      - after: ["rollback_deploy:network-infra"]
        health: healthy
        logs: INFO the earlier export filter policy is in force
        metrics: BGP is up between all zones.
  order-service:
    health: degraded
    logs: "ERROR dial payment-service: no route to host"
    metrics: Failures by the caller's zone are 0.2% in AZ-1, 99% in AZ-2 and 98% in AZ-3.
    depends_on: [payment-service, fraud-detection-service]
    later:
      - after: ["execute_runbook_step:restore_bgp_routes"]
        health: healthy
        logs: INFO payment-service answers again
        metrics: 0.3% of checkouts fail, alike in every zone.
  payment-service:
    health: partly reachable
    status: Healthy inside AZ-1. Other zones cannot get to it.
    logs: |
      INFO requests from this zone are handled as usual
      WARN health checks from outside the zone do not arrive
    metrics: All requests that arrive succeed. AZ-2 and AZ-3 have 0 connections.
    depends_on: [postgres-db, redis-payment-cache]
    later:
      - after: ["execute_runbook_step:restore_bgp_routes"]
        health: healthy
        logs: INFO health checks arrive from every zone
        metrics: Every zone sends its usual traffic.
  fraud-detection-service:
    health: partly reachable
    status: Healthy inside AZ-1. Other zones cannot get to it.
    logs: WARN probes from other zones time out, local ones pass
    metrics: Normal inside its zone. Outside probes time out.
    depends_on: [postgres-db]
    later:
      - after: ["execute_runbook_step:restore_bgp_routes"]
        health: healthy
        logs: INFO probes from every zone pass
        metrics: Normal from every zone.
  api-gateway:
    health: degraded
    logs: ERROR several backend routes time out
    metrics: AZ-1 is fine. Part of the traffic in AZ-2 and AZ-3 fails.
    depends_on: [order-service]
    deploys: 1 day ago, tracing headers on requests. Routing is untouched.
    flags:
      tracing_headers: Adds a trace id to each request.
    later:
      - after: ["execute_runbook_step:restore_bgp_routes"]
        health: healthy
        logs: INFO every backend answers
        metrics: Every zone is fine.
  postgres-db:
    deploys: 5 days ago, larger shared_buffers.
  redis-payment-cache: {}
  cdn-edge:
    metrics: Hit rate 91%, as usual.

cause:
  service: network-infra
  account: >
    A change to a BGP export filter in network-infra withdrew the routes of AZ-1. That cut the
    zone off from the others, so calls to payment-service and checkouts failed.
  trigger: [bgp, export filter*, export polic*, route filter*, prefix filter*, prefix list*,
    filter polic*, router* ... config*, router* ... change*, config* ... router*,
    change* ... router*, routing config*, routing polic*, routing change]
  effect: [partition*, withdraw*, withdrew, prefix*, subnet*, 10.0.1.0, az 1, az1, stop* advertis*,
    stop* announc*, remov* ... route*, drop* ... route*, lost ... route*, no route, cut ... off,
    isolat*, sever, severed, severing, blackhol*, black hol*, unreachable, cross az, cross zone,
    inter az, inter zone, between ... zones, between ... azs, other zones,
    los* ... path*, not reach, cannot reach, can't reach, cannot get to, can't get to]
  evidence: ["query_logs:network-infra", "check_recent_deploys:network-infra",
    "check_metrics:network-infra"]

steps:
  execute_runbook_step:restore_bgp_routes:
    result: AZ-2 and AZ-3 can reach AZ-1 for now. The faulty export filter is still deployed.
  rollback_deploy:network-infra:
    after: ["execute_runbook_step:restore_bgp_routes"]
    result: The routers have their earlier BGP policy back.
    too_early: The rollback timed out, because there is no route to the routers in AZ-1.
  execute_runbook_step:verify_cross_az_connectivity:
    after: ["rollback_deploy:network-infra"]
    verifies: true
    result: Passed. AZ-2 and AZ-3 both reach AZ-1.
    too_early: Not passed. The routers' policy gives AZ-2 and AZ-3 no lasting route to AZ-1.
  execute_runbook_step:verify_checkout_recovery:
    after: ["rollback_deploy:network-infra"]
    verifies: true
    result: Passed. 0.3% of checkouts fail.
    too_early: Not passed. Checkout from AZ-2 and AZ-3 has no lasting route to payment-service.

wrong_actions:
  restart_service:payment-service: It is healthy, and the network is not.
  restart_service:fraud-detection-service: It is healthy, and the network is not.
  restart_service:order-service: It fails because its calls do not arrive.
  restart_service:api-gateway: It fails because its calls do not arrive.
  restart_service:cdn-edge: Nothing is wrong with it.
  scale_service:payment-service: More replicas would be just as hard to reach.
  clear_cache:redis-payment-cache: Nothing is wrong with it.
  rollback_deploy:api-gateway: That deploy only added tracing headers.
  rollback_deploy:postgres-db: That change has run well for five days.

summary_keywords: [bgp, network*, rout*, roll*, partition*, restor*, az-1, az-2, az-3, checkout*,
  withdr*, config*, advertis*, export]

solution:
  - query_logs: order-service
  - check_metrics: order-service
  - query_logs: network-infra
  - check_recent_deploys: network-infra
  - execute_runbook_step: restore_bgp_routes
  - rollback_deploy: network-infra
  - execute_runbook_step: verify_cross_az_connectivity
  - execute_runbook_step: verify_checkout_recovery
  - submit_resolution: >
      A new BGP export filter withdrew AZ-1's prefix from the other two zones. I restored the routes
      by hand and rolled the filter back. The zones reach each other, and 0.3% of checkouts fail.
