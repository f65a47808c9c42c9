# Where a model's code runs: no network, no root, and nothing to write to but a small /tmp.
services:
  default:
    build: .
    init: true
    command: tail -f /dev/null
    user: nobody
    network_mode: none
    read_only: true
    tmpfs: ["/tmp:size=64m"]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    pids_limit: 256
    cpus: 1.0
    mem_limit: 1gb
    stop_grace_period: 1s
