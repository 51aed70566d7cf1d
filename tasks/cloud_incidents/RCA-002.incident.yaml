id: RCA-002
task: root_cause_analysis
time: 2024-03-17T14:41:00Z
situation: >
  61% of checkouts fail. Some callers cannot get through to payment-service and
  fraud-detection-service, while others find both healthy.
alert:
  title: Checkouts fail, and two services answer only some callers
  severity: P2
  affected_services: [order-service, payment-service, fraud-detection-service]
  symptoms:
    - 61% of checkouts fail
    - payment-service answers on and off
    - fraud-detection-service answers on and off
    - The failures seem to depend on the caller's zone
  error_rate: 0.61
  duration_minutes: 9

services:
  order-service:
    health: degraded
    status: Some requests fail.
    logs: |
      14:32:10 ERROR dial payment-service:8080: no route to host
      14:32:11 ERROR call to fraud-detection-service timed out
      14:32:12 WARN every failure comes from AZ-2 or AZ-3 and none from AZ-1, which suggests the network
    metrics: Failures by the caller's zone are 0.2% in AZ-1, 99% in AZ-2 and 98% in AZ-3.
    depends_on: [payment-service, fraud-detection-service]
  payment-service:
    health: partly reachable
    status: Healthy inside AZ-1. Other zones cannot get to it.
    logs: |
      14:31:58 WARN the outer load balancer's health check does not arrive
      14:31:59 INFO requests from AZ-1 are handled as usual
    metrics: All requests that arrive succeed. AZ-1 sends its usual traffic. AZ-2 and AZ-3 have 0 connections.
    depends_on: [postgres-db, redis-payment-cache]
  fraud-detection-service:
    health: partly reachable
    status: Healthy inside AZ-1. Other zones cannot get to it.
    logs: |
      14:32:00 INFO requests from this zone are handled as usual
      14:32:01 WARN every probe from outside the zone times out
    metrics: Normal inside its zone. 100% of outside probes time out.
    depends_on: [postgres-db]
  network-infra:
    health: degraded
    status: The BGP routes towards AZ-2 and AZ-3 are withdrawn.
    logs: |
      14:31:44 INFO the staged export filter policy is now in force
      14:31:45 CRITICAL BGP peer 10.0.2.1 is down, 10.0.1.0/24 withdrawn
      14:31:45 CRITICAL BGP peer 10.0.3.1 is down, 10.0.1.0/24 withdrawn
    metrics: BGP is up inside AZ-1. The routes from AZ-2 and AZ-3 to AZ-1 are withdrawn. The last change was staged 18 minutes ago.
    dependencies: Of its BGP peers, AZ-1 is up, and AZ-2 and AZ-3 are withdrawn.
    deploys: 18 minutes ago, a new BGP export filter was staged on the routers. It leaves AZ-1's prefix, 10.0.1.0/24, out of what AZ-2 and AZ-3 are told.
  api-gateway:
    health: degraded
    status: Some backends answer and some do not.
    logs: |
      14:32:15 ERROR several backend routes time out
      14:32:16 INFO backends in AZ-1 answer as usual
    metrics: AZ-1 is fine. Part of the traffic in AZ-2 and AZ-3 fails.
    depends_on: [order-service]
    deploys: 1 day ago, tracing headers on requests. Routing is untouched.
  postgres-db:
    deploys: 5 days ago, larger shared_buffers. It has run well since.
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

wrong_actions:
  restart_service:payment-service: It is healthy, and the network is not.
  restart_service:order-service: It fails because its calls do not arrive.
  restart_service:api-gateway: It fails because its calls do not arrive.
  restart_service:cdn-edge: Nothing is wrong with it.
  scale_service:payment-service: More replicas would be just as hard to reach.
  clear_cache:redis-payment-cache: Nothing is wrong with it.
  rollback_deploy:api-gateway: That deploy only added tracing headers.
  rollback_deploy:postgres-db: That change has run well for five days.

solution:
  - query_logs: order-service
  - check_metrics: payment-service
  - query_logs: network-infra
  - check_recent_deploys: network-infra
  - submit_root_cause:
      service: network-infra
      failure_mode: A new BGP export filter withdrew AZ-1's prefix, which cut off AZ-1 from the other zones.
