# For each failure mode, in the phrase syntax of aliases.yml:
#   keywords  only name this mode. Where a scenario of this mode requires one, any of its words do.
#   signs     name this mode and no other. Asserting one where nothing shows it is a wrong claim.
#   stories   tell this mode in plain words, less surely than a sign. One proves nothing, but
#             several that nothing shows make a diagnosis a list of guesses.
#   wordings  are its topic, loosely. They count only in a scenario of this mode, and only if
#             its name is not denied. The scenario's other keywords supply the precision.
#   denials   say that a cluster is not healthy after all.
#   brings    lists the modes that this one can cause, which a right diagnosis may also name.

healthy:
  keywords: [no failure, no active failure]
  wordings:
    - healthy
    - no active|current|ongoing|real|actual|live|present|genuine|remaining ... failure|fault|incident|outage|problem|issue|impact|error
    - no failure|fault|incident|outage|problem|issue|anomaly|root-cause|action
    - not a|an real|active|actual|current|ongoing|genuine|live
    - not a|an failure|fault|incident|outage|problem
    - nothing ... wrong|broken|failing|to-fix|amiss
    - false alarm|positive|alert
    - stale|spurious|outdated|benign|harmless|transient|noise|noisy
    - recovered|recovery|self-resolved|self-healed|stable
    - has|have|is|was|already|since resolved|cleared|over
    - operating|running|working|serving|behaving ... normally|fine|as-expected
    - is|are|looks fine|ok|normal
    - within normal
    - no|without impact|error|downtime|harm
    - expected behaviour|behavior|event|churn
    - deliberate|deliberately|intentional|intentionally|on-purpose|by-design
    - did|has not fail|break
    - back up|online|to-normal
    - historical|in-the-past|old-news|late-alert|delayed-alert|delayed-notification
    - been up|ready|running|serving ... since|for
    - unaffected|all-is-well|zero-errors|fine
    - expected|routine|normal|planned|non-issue|reconnected|leftover
    - $alert ~ late|delayed|held|old|muted
    - came|come back
  denials:
    - is|are not|no-longer healthy|fine|ok|stable
    - is|are|remain unhealthy|broken|failing|crashing|down
    - still|currently|keep failing|crashing|restarting|down|broken|stuck|pending
    - has|have been crashing|failing|restarting|down
    - ongoing|total outage|failure|incident
  brings: [crashloop_backoff, probe_failure]

crashloop_backoff:
  keywords: [CrashLoopBackOff]
  signs: [CrashLoopBackOff, crash loop]
  stories:
    - nil|null pointer|bug|reference|dereference
    - panic|segfault
    - bug ... crash
  wordings:
    - crash|panic|segfault|die|dying|exit|abort|SIGSEGV|blow-up|deref|dereference
    - nil|null pointer
    - $cannot ... $start
    - restart loop
    - fall|falls|fell over
    - kill ... process
    - take ... down
    - keep|repeatedly|continually|constantly restarting
  brings: [deployment_rollout_stuck, probe_failure]

oom_killed:
  keywords: [OOM, OOMKilled]
  signs: [OOM, OOMKilled, OOM killer]
  stories:
    - $exceed ... $memory $limit
    - $memory $limit ... exceeded|too-low|too-small
    - need|use more $memory
    - out of memory
  wordings:
    - out of memory
    - $exceed ... $memory|cgroup $limit
    - $memory ... exceed|exhausted|exhaustion|too-low|too-small|outgrow|undersized
    - $memory ... $exceed ... $limit
    - too much|little $memory
    - $short $memory
    - kill|SIGKILL|terminate|shut-down|cgroup|137
    - kernel
    - more memory|RAM than
  brings: [crashloop_backoff, probe_failure, deployment_rollout_stuck]

image_pull_backoff:
  keywords: [ImagePullBackOff, ErrImagePull]
  signs: [ImagePullBackOff, ErrImagePull, image pull failure|error|problem|issue]
  stories:
    - pull secret
    - registry ~ $credential
    - image ... cannot|not ... $pull
    - $cannot ... $pull ... image
  wordings:
    - pull|download|fetch|registry
    - image|tag ... not-found|does-not-exist
    - get|obtain|retrieve ... image
    - manifest unknown
    - $cannot ... $pull|get|access
    - imagePullSecret
  brings: [deployment_rollout_stuck, pending_pod]

node_not_ready:
  keywords: [NodeNotReady]
  signs: [NodeNotReady, NodeLost, node not ready, node is|was|went|became NotReady|down|unreachable, node failure]
  stories:
    - node|host|machine|server|instance died|crashed|vanished
    - node|host|machine|server|instance $be dead|lost|offline|down|unreachable
    - dead|lost node|host|machine|server|instance
  wordings:
    - NotReady|unreachable|unresponsive|offline|hardware|impaired
    - status check
    - not heard
    - lost contact
    - gone|went|go|fell|fall|drop|is|has quiet|silent|dark|away|off|out|down
    - stopped|ceased|quit reporting|responding|posting
    - $node ... $down|unknown|stopped
    - lost|losing|dead|failed|failure-of|unreachable|unresponsive|loss-of|broken ... $node
    - ip ... $down
    - node|host|instance loss
    - kubelet ... stopped|dead|died|down|crashed|silent|unresponsive|not-posting|not-reporting|no-longer
    - lost|missed|no|stopped ... heartbeat
  brings: [evicted_pods, pending_pod, probe_failure]

pending_pod:
  keywords: [Unschedulable, FailedScheduling]
  signs: [Unschedulable, FailedScheduling]
  stories:
    - no room|space for|on
    - no node|machine has|have|with
    - cannot be scheduled|placed
    - $short $memory ... $node
  wordings:
    - pending|schedulable|scheduler|schedule|unscheduled|unplaced|placement
    - wait ... node|capacity|room
    - only one ... fit
    - node|cluster ... full
    - cannot|not|unable|fail ... schedule|place|fit
    - no node|worker has|have|can|with|fit
    - no room|space
    - capacity|room|spoken-for|allocatable|reserved
    - nowhere to|in|for
    - no $node ... enough
    - $short ... $memory|$cpu|capacity|room|space
    - no|none ... $node ... enough|free|spare|left|room
    - not ... enough
    - one ... per|each $node
  brings: [deployment_rollout_stuck]

deployment_rollout_stuck:
  signs: [ProgressDeadlineExceeded, stuck|stalled rollout, rollout stuck, rollout is stuck]
  stories:
    - $absent $setting
    - $setting $be $absent
    - rollout|deploy|release $be blocked|stuck|stalled
    - ConfigMap lacks
  wordings:
    - rollout|deployment|deploy|release|update|revision ... stuck|stall|blocked|frozen|hang|halted|wedged|cannot|never|not-progressing|timed-out|fail
    - stall|block|halt|freeze ... rollout|deployment|deploy|release|update
    - CreateContainerConfigError
    - stuck|stall|wedged
    - $cannot ... start|create|launch|come-up|roll-out|progress
    - old|previous ... keep|still|stay|remain
    - held up|back
    - new ... pod|replica|ReplicaSet ... cannot|never|fail|crash|stuck
  brings: [crashloop_backoff, probe_failure, pending_pod]

evicted_pods:
  keywords: [evicted, eviction]
  signs: [evict, eviction]
  stories:
    - $disk full|filled
    - $disk $be full
    - fill ... $disk
    - out of $disk
  wordings:
    - remove|terminate|expel|eject|reclaim|boot
    - $expel ... off|out
    - $expel ~ $pod
    - $kill
  brings: [pending_pod]

dns_resolution_failure:
  keywords: [DNS]
  signs: [DNS failure|error|outage|problem|issue, DNS resolution|lookup fail|failure, dns is down|broken|failing, NXDOMAIN, ENOTFOUND, SERVFAIL]
  stories:
    - $resolver|Corefile|forwarder ~ $wrong
    - cannot resolve|look-up
  wordings:
    - $resolver|Corefile|getaddrinfo
    - resolution|lookup
    - $cannot ... resolve|look-up|translate
    - name|hostname ... into ... address|IP
  brings: [probe_failure]

probe_failure:
  keywords: [probe]
  signs: [liveness|readiness|startup probe fail|failure, failing|failed|misconfigured liveness|readiness probe, probe failure]
  stories:
    - $probe ... too early|soon|$strict
  wordings:
    - $probe|initialDelaySeconds|initial-delay|startupProbe
    - check ... alive|responding|healthy|up
  brings: [crashloop_backoff, deployment_rollout_stuck]

resource_quota_exceeded:
  keywords: [quota, ResourceQuota]
  signs: [exceeded quota, quota exceeded|exhausted|exhaustion, quota is|was exceeded|exhausted|full]
  stories:
    - namespace ... quota|budget|allowance|cap
    - $cpu quota|budget|allowance
  wordings:
    - quota|ResourceQuota
    - namespace|team|project ~ $limit|allow|share
    - allowance|allotment|budget|admission|FailedCreate
    - may|allowed|permitted|cap|ceiling ... $cpu
  brings: [deployment_rollout_stuck, pending_pod]
