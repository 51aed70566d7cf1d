# Other words for a keyword. A scenario adds its own under `aliases` in answer.yml.
#
# A phrase matches whole words in their order, in any letter case and inflection, however they
# are joined: "OOM killed" finds OOMKilled and oom-kills. `a|b` is a choice for one word, and
# ` ... ` stands for up to six other words of the same clause, none of them a negation.
# `a ~ b` is `a ... b` in either order, and `$name` is any word of that list in words.yml.
# ` .. ` skips only articles, auxiliaries, adverbs and a node's name: "node .. out of" finds "node
# ip-10-0-1-2 has completely run out of". A phrase that begins with ^ does not count after on, in
# or from, where it only says where something is: "the pod on the node ran out".
# The keyword "not X" or "no X" is also met by denying X or one of X's aliases.

OOMKilled: &oom
  - OOM
  - OOM killed|killer
  - out of memory
  - kill ... for|over|exceeding ... memory
  - $exceed ... $memory|cgroup limit|cap|ceiling
  - memory limit|cap ... exceeded|hit|reached|breached
  - memory exhaustion|kill
OOM: *oom
memory: [OOM, OOMKilled, $memory]
memory limit: [cgroup|container|its|own cap|ceiling|limit, $memory ~ $limit, more $memory than]
exit code 137: [exit|code|status ... 137, 137 SIGKILL, SIGKILL 137, OOMKilled 137, 137 exit]
exit code 0: [exit|code|status 0, exit with 0, exit cleanly|gracefully, clean|graceful exit|shutdown]
cpu: [vCPU, core, millicore, processor, processing|computing power|capacity]

CrashLoopBackOff:
  - crash loop
  - restart loop
  - back-off restarting
  - keep|repeatedly|continually|constantly crashing|restarting|dying|exiting
  - crash|restart|exit|die repeatedly|continually|constantly|over-and-over
restart: &restart [restart, restart count, relaunch, bounce]
restarting: *restart
bug: [defect|regression|mistake|flaw|buggy|panic|nil|null|NPE|segfault|SIGSEGV, faulty|new|broken|bad|its|application ... code, code|programming path|error|change]
panic: [nil|null|NPE|segfault|SIGSEGV, unhandled|uncaught exception|error, runtime error]
startup:
  - start|come|warm|boot|spin|wake up
  - boot|initialise|initialize|initialisation|initialization|init
  - initial delay|grace
  - initialDelaySeconds
  - too early|soon|quickly|fast
  - load ~ finish|complete|done|while|mid|before|take
  - get|become ready
  - premature|prematurely|impatient|startupProbe|grace-period
  - $start ~ time|delay|wait|finish|complete|during|while|mid|before
  - delay|wait ~ cut|short|shorter|shortened|reduced|lowered|dropped
  - slow|time|long|second|minute|still|finish ... start|load
  - before ... ready|listening|started|open|loaded|up
missing:
  - lack|absent|undefined|unset|omit|forgot|forgotten|nonexistent|removed|left-out|absence|omission|unresolved|unresolvable|dangling
  - not|never|nobody|no-one|cannot|unable|fail ... find|found|exist|define|contain|have|include|set|present|there|add|provide|supply|one|update|create|populate|put|given|got|carry|hold|locate|fill
  - is|was not in
  - add ... to
  - out-of-date|outdated|incomplete|out-of-sync
  - no such|$setting
  - has|have|is no
  - without
  - until|once ... added|defined|set
maintenance: [maint, being serviced, planned|scheduled|routine ... work|downtime|outage|restart|upgrade|window]

ImagePullBackOff: &pull
  - ErrImagePull
  - ImagePullBackOff
  - image pull
  - pull|download|fetch ... image
  - image ... cannot|not|never ... pulled|downloaded|fetched
  - pull ... fail|denied|rejected|refused
image pull: *pull
manifest:
  - tag|image ... does-not-exist|not-found|never-pushed|missing|absent|nonexistent
  - nonexistent|non-existent|missing|unknown ... tag
  - no such tag|image
pull secret: [imagePullSecret, no secret|pull-secret|image-pull-secret named|called|exists, no|without ... $credential]

Unschedulable:
  - FailedScheduling
  - cannot|not|unable|fail|never ... schedule|place|fit
  - no node|worker has|have|can|with|fit
  - scheduling fail|failure
  - scheduler ... cannot|reject|no-node|nowhere
  - unscheduled
insufficient: [shortage, short of, starved, capacity problem|issue]
quota: [ResourceQuota, namespace ... cap|budget|allowance|ceiling]
namespace: [ResourceQuota]
autoscaler: [autoscale, auto-scaler, Karpenter, TriggeredScaleUp, node scale-up|scale-down]

node: &node [node, NodeNotReady, NodeLost, worker, EC2 instance]
nodes: *node
kubelet: [node agent, heartbeat, posting ... status]
Unknown: [NotReady, NodeNotReady, NodeLost, unreachable, stopped posting|reporting]
Ready: [healthy]
currently Ready: [now|again|still|is|are|back-to Ready, Ready again|now|since|True]
healthy node: [other|remaining|second|sibling ... node, node ... is|remains Ready|healthy]
not at fault:
  - not a|an|the application|app|workload|code|pod
  - rather than ... application|app|workload|code
  - application|app|workload|code ... is fine|healthy|innocent
at fault: [to blame, responsible]
node pressure: [MemoryPressure, memory pressure, node memory, pressure]
flap: [blip, flicker, briefly|momentarily ... NotReady|unreachable, brief|short|momentary|transient ... NotReady|outage]
evicted: [eviction]
ephemeral storage: [ephemeral, DiskPressure, $disk, out-of|low-on space]

DNS: [$resolver, name|hostname resolution|lookup, getaddrinfo, ENOTFOUND, NXDOMAIN, SERVFAIL, cannot|unable|fail ... resolve]
postgres: [PostgreSQL]
liveness probe: [liveness]
probe: [liveness, readiness check, health check]

rollout: [roll out, rolling update, new revision|release|version]
deployment: [deploy]
ReplicaSet: [RS, revision]
old ReplicaSet: [old|older|previous|prior|existing ... ReplicaSet|RS|revision|version|release|pod|replica]
existing pods: [existing|current|running|original|remaining ... pod|replica]
sibling: [other|remaining ... replica|pod]
rolled back: [rollback, revert]
previous revision: [previous|prior|earlier|old|last ... revision|version|release|ReplicaSet]
stuck: [stalled, blocked, frozen]
terminating: [torn|tearing|scaled|shutting down, being deleted|removed, deletion timestamp]
now Running: [currently|is|are|been Running, Running now|again]

normal: [normally, healthy, nominal, as expected]
recovered: [recovery, self-resolved, self-healed, has|have|was|since resolved|cleared, Ready|healthy again, came|went|is back]
transient: [temporary, brief, briefly, momentary, short-lived, one-off]
monitors are OK: [monitor ... OK|green|healthy|clear, OK state, no monitor ... alerting|firing]
failure: [fault, incident, outage, problem, issue, anomaly]
no failure: &well
  - workload|service|cluster|deployment|system|everything|app|application|pod|replica|it ... healthy|fine|stable
  - nothing ... wrong|broken|failing|to-fix|amiss
  - false alarm|positive|alert
  - stale|spurious|outdated alert|page|alarm
  - alert|page|alarm ... stale|spurious|outdated|noise|benign|harmless
  - operating|running|working|serving|behaving ... normally
  - has|have|already|fully|since recovered|resolved
no active failure: *well
not a current failure: *well
not a real failure: *well

# Causes that a diagnosis may blame by mistake, for `wrong_causes`. These phrases are narrow, since
# a match fails the diagnosis.
memory leak: [$leak $memory, $memory $leak]
container OOM: [OOM, OOMKilled, kill ... for|over|exceeding ... memory, ^container|pod|process|replica .. out of memory]
insufficient cpu: [$short $cpu, $cpu shortage|exhaustion|starvation, no free|spare $cpu, no $node has ... $cpu]
cpu throttling: [$cpu throttle, throttle ... $cpu]
node memory shortage:
  - ^$host .. $short|not-have-enough|overcommitted-on|oversubscribed-on .. $memory
  - ^ip-10 ... out-of|low-on|short-of|short-on $memory
  - ^$host .. has|have no $memory left|free|available
  - ^$host|node-level|host-level|node-wide .. $memory .. $spent|ran-out|run-out
  - node|host|node-level|host-level $memory pressure
  - $memory on|of .. $host .. $spent|ran-out|run-out
  - $short|$spent .. $memory on|of .. $host|ip-10
  - pod .. packed|crowded|crammed on|onto .. $host
  - $memory exhaustion|shortage on|of .. $host
  - $consume .. $host .. $memory
  - node-level|host-level|node-wide|system-wide|global OOM
  - noisy neighbour|neighbor
  - under|to|by|of memory pressure
  - low on resource memory
full nodes:
  - ^$host .. full|saturated|at-capacity|maxed-out|overcommitted
  - ^$host .. at .. $cpu capacity
  - ^$host .. $short|not-have-enough|no|no-free|no-spare .. $cpu|capacity
  - ^node|machine .. out-of|no .. room|space
  - ^cluster .. out-of .. room|space
  - $cpu on|of .. $host .. $spent|fully-allocated
  - ^$host .. $cpu .. $spent|fully-allocated
  - insufficient node|cluster capacity|cpu|resources
replica ceiling: [maxReplicas ... is|of|reached|limit|cap, HPA|autoscaler $be misconfigured|broken|capped]
placement rule: [taint|affinity|anti-affinity|nodeSelector|toleration|topology-spread]
used-up quota:
  - $quota .. $used-up|too-low|too-small
  - exceed|hit|exhaust|reach|use-up|over|out-of|blocked-by|refused-by|rejected-by ... $quota
  - $quota block|prevent|reject|refuse|cap|limit|keep|stop|leave|allow
  - $quota ... only allow|permit
  - more than .. namespace .. allow|permit
memory quota:
  - $memory $quota
  - $quota on|for|of $memory
  - $quota .. $used-up on|for $memory
  - namespace|team .. $memory $limit
  - ^namespace .. capped|limited at|to ... $memory
  - ^namespace|team .. $consume|hit|reach|out-of .. $memory
disk quota: [$disk $quota, $quota on|for ... $disk]
cloud quota: [AWS|EC2|account|service ... vCPU|service $quota|limit, AWS|EC2|account .. $cpu $quota|limit, AWS|EC2|account $quota, regional .. $cpu $quota]
container cpu limit: [^container|each-pod .. hit|reach|exceed .. $cpu limit, CFS quota]
container memory limit: [^container|pod|worker .. hit|reach|exceed .. $memory limit]
container disk limit:
  - $exceed .. its|their .. $disk|ephemeral-storage limit
  - hit|reach|exceed|over .. sizeLimit
  - sizeLimit .. exceeded|reached|hit|too-low|too-small
node disk shortage: [^$host .. $short ... $disk, $disk .. full|filled, insufficient $disk|ephemeral-storage]
another disk: [$database .. $disk .. full|filled, another|other|neighbouring|neighboring workload|tenant|service|app .. $consume]
another container: [sidecar ... crash|panic|exceed|OOMKilled|fail|bug|leak, in .. init container]
old release: [^4.11.3 has|contains|introduced .. nil|bug|defect, since|after .. rollback]
control plane fault: [control-plane|API-server|etcd .. $down]
wider outage: [availability-zone|AZ|zone|region|regional outage|failure, all three|3 nodes .. $down, ^$database $node .. $down]
another place for the key:
  - $absent from|in .. Secret|Kubernetes-Secret|Dockerfile|image|Deployment
  - Dockerfile|Secret .. lack|omit|not-define|not-contain
  - ConfigMap .. in .. wrong|another|different namespace
tax service fault: [tax API|service .. down|unreachable|unavailable]
wrong credential: [password|token|username ... is|was|are wrong|incorrect|invalid|stale, password|token ... was|been rotated, wrong|incorrect|invalid password|token|username]
deleted old secret: [old|previous|original secret ... was|been deleted|removed]
outside DNS fault:
  - ^provider|vendor|textrelay|mailhub .. DNS|nameserver|name-server|DNS-record|DNS-server .. $wrong|down
  - Route-53|hosted-zone ... $wrong|down|outage
  - ^VPC resolver|DNS .. down|broken|failing
  - DHCP option
another probe:
  - startup probe .. too $strict|early
  - load-balancer|ALB|ELB|ingress|target-group .. health-check|probe ... too|kill|restart|take
other maintenance:
  - maintenance on|of .. node|EKS|network|control-plane|Redis|cache
  - control-plane|EKS|EKS-cluster|Kubernetes-cluster|network|Redis|cache maintenance
pod scale-down: [HPA|horizontal-pod-autoscaler .. scale, ^deployment .. scaled down|in, scale down|in .. deployment|replica|manifests]
cloud retirement: [AWS|EC2 .. retire|reclaim, instance retirement]
pod count quota: [pod|object count quota|limit, quota|limit|cap on ... number of pods, pod quota, $quota limit|cap|restrict .. namespace to ... pods, maximum|max number of pods]
LimitRange: [limit range]
full volume claim: [PVC|PersistentVolume|PersistentVolumeClaim|NFS|EFS ~ full|fill|out-of|no-space]
preemption: [preempted, higher priority]
image buildup: [old|unused|stale|cached ... image|layer, image cache|garbage|gc]
database fault:
  - $database $be overloaded|slow|down|unreachable|unavailable|saturated
  - overloaded|slow|unreachable|failed $database
  - $database overload|outage|timeout|driver|migration|client
  - handshake time-out|timeout|fail
  - nil|null $database|connection
bad input: [corrupt|corrupted|malformed|invalid|bad ... data|file|rate|record|scan|input|row|table|index, data|file|record|row|scan|index $be corrupt|corrupted|malformed]
probe kill: [$probe ... kill|restart, kill|restart ... because|by|for ... $probe]
other bug: [deadlock, $leak ~ connection|goroutine|descriptor, race condition, data race, divide|division by zero, out of range|bounds, stack overflow, infinite loop|recursion, http|request handler]
missing setting: [$absent|unset ... $setting|secret, $setting|secret $be $absent|unset]
missing secret: [$absent secret, secret ... $absent, secret that|which|holding ... $absent]
deleted ConfigMap: [ConfigMap $be deleted|never-created, whole|entire ConfigMap ... $absent, ConfigMap itself|object $absent, ConfigMap itself|object is|does $absent]
wrong value: [$wrong value|URL|endpoint, value|URL $be $wrong, point at|to ... $wrong|old|down]
wrong image: [$wrong image name|tag|reference|repository, typo in ... image|tag, $wrong|nonexistent|missing tag, tag ... never-pushed|does-not-exist, image $be never-pushed|never-published]
registry permission: [IAM|IRSA ... lost|lack|missing|revoked|permission, IAM|IRSA role has no]
registry fault: [registry $be down|slow|unreachable|overloaded|unavailable, registry .. auth|token service|server .. down, registry outage, registry has|is-having an outage, slow registry, rate limit]
expired credential: [expired|revoked ~ $credential]
strict probe: [$probe|readiness ... too $strict, overly|too $strict ... $probe, $strict|misconfigured readiness|liveness|health-check]
probe timeout: [timeoutSeconds|timeout ... too low|short|tight, GC|garbage-collection pause]
wrong probe target: [$wrong port|path|endpoint|URL, port|path|endpoint $be $wrong, port|path mismatch]
readiness probe: [readiness probe|check ... kill|restart|keep|misconfigured|too-early|too-soon]
network policy: [NetworkPolicy, firewall, security group, NACL, NAT gateway]
certificate fault: [certificate|cert ~ expire|invalid|rotation]
log buildup: [verbose|excessive|debug|unrotated ... log, log file|rotation]
network fault: [conntrack, lost|lose network, network partition|blip|glitch|outage|hiccup, packet loss, CNI]
resolver down: [CoreDNS|kube-dns pod|replica ... crash|down|OOMKilled|overloaded|evicted, CoreDNS|kube-dns $be crashing|down|overloaded|OOMKilled, CoreDNS crash, 10.42.0.2 $be $down]
client DNS setting: [dnsPolicy, dnsConfig, ndots, resolv.conf, $wrong hostname, notifier|pod|client .. own DNS|resolver $setting]
provider fault: [provider|vendor outage, provider|vendor $be down, outage at ... provider|vendor, record|domain ~ deleted|expired, authoritative ... $down]
node pressure fault: [$memory|disk|PID pressure|exhaustion on, ^$host .. $short|low-on $memory|$disk, ^$host|its .. $disk .. full|filled, exhaust|fill|consume its|node|node-s|the-node-s $memory|$disk]
planned removal: [autoscaler ... remove|drain|terminate|scale|shut, $be drained]
spot reclaim: [spot ~ reclaim|interruption|terminate|preempt]
hardware failure: [hardware|host fail|failure|fault, $node crashed|died, node|host|instance reboot, kernel panic]
agent fault: [agent crash|restart|hung|died|bug|failure, agent $be down|broken|misconfigured]
node upgrade: [AMI|node|kernel|OS upgrade|patching|maintenance]
manual removal: [by hand, manually ~ delete|drain|remove|terminate|scale, engineer|operator|admin|someone .. scale|delete|drain|remove|terminate]
bad release: [bad|faulty|buggy|broken build|release|deploy|deployment|version, rolling update|restart, routine deploy|deployment|rollout, $be rolled back]
traffic spike: [traffic|load spike|surge, spike|surge in traffic|load]
