# Words that mean the same here. In a phrase, `$name` is a choice of any word on that list.

# Things
node: [node, worker, host, instance, machine, server, box, VM, EC2, computer]
host: [node, host, machine, VM, EC2-instance, cluster]
pod: [pod, replica, container, copy, worker, process]
memory: [memory, mem, RAM, RSS, heap]
cpu: [CPU, vCPU, core, millicore, processor, compute, processing-power, computing-power]
disk: [disk, storage, filesystem, file-system, drive, emptyDir, nodefs, scratch-space, volume]
database: [database, DB, RDS, Postgres, PostgreSQL, SQL]
limit: [limit, cap, ceiling, maximum, max, allowance, allotment, allocation, budget, allowed, allotted, permitted, cgroup]
credential: [secret, credential, cred, login, log-in, password, token, auth, authenticate, authentication, sign-in, access-key]
setting: [setting, config, configuration, variable, env, envvar, key, entry, value, parameter]
probe: [probe, liveness, livenessProbe, health-check, health-test, healthz, watchdog, alive]
resolver: [DNS, CoreDNS, kube-dns, resolver, name-server, name-service, name-resolution, name-lookup, address-lookup, lookup-service, lookup-server, phone-book, address-book]
quota: [quota, ResourceQuota]
alert: [alert, page, alarm, notification, monitor]

# Events
exceed: [exceed, hit, reach, breach, outgrow, outgrew, over, past, above, beyond, exhaust, cross, overrun, overshoot, surpass, blow, blew, more, top]
kill: [kill, SIGKILL, terminate, shoot, shot, shut-down, stop, reap]
expel: [evict, remove, expel, eject, kick, throw, threw, thrown, push, force, boot, drop, delete]
pull: [pull, download, fetch, retrieve, obtain]
start: [start, startup, boot, bootup, launch, wake, warm, warmup, initialise, initialisation, init]
leak: [leak, leakage]

# States
be: [is, are, was, were, went, goes, became, has-gone, has-been, being, got, gets, turned]
cannot: [cannot, not, unable, fail, never, no-longer]
down: [down, dead, die, lost, unreachable, unresponsive, offline, fail, failure, crash, broke, broken, NotReady, not-ready, silent, dark, froze, frozen, hung, impaired, outage, vanished, disappeared, dropped]
wrong: [wrong, incorrect, bad, invalid, mistyped, misspelt, misspelled, typo, misconfigured, misconfiguration, broken, faulty, malformed, bogus]
absent: [missing, absent, nonexistent, not-exist, not-found, not-there, never-created, deleted]
short: [insufficient, not-enough, short-of, short-on, out-of, lack, lack-of, low-on, starved-of, starved-for, too-little, shortage-of, exhausted]
used-up: [exhausted, exhaustion, exceeded, full, used-up, reached, maxed, spent, shortage, starvation]
spent: [exhausted, exhaustion, depleted, used-up, full, maxed, overcommitted, oversubscribed, saturated, shortage]
consume: [exhaust, fill, fill-up, consume, use-up, deplete, eat, ate, exceed]
strict: [tight, strict, aggressive, short, sensitive, impatient]
