format: 1
tier: easy
category: development
task: >-
  The load test is over. From the three files in `logs`, work out the number of requests and their median and
  99th-percentile latency, and save them as latency.json (requests, p50, p99). Archive `logs` as logs.tar.gz
  and the generator's requests.csv as requests.tar.gz, and put latency.json with plan.md in summary.tar.gz.
inputs:
  "logs/web-{n}.log": {kind: log, size: 1000000, small_size: 500, count: 3}
  requests.csv: {kind: table, size: 1000000, small_size: 100, columns: {id: id, user: 1..90000, basket: 2.50..480.00, city: city}}
  plan.md: {kind: document, size: 20, topics: [software]}
steps:
  latency:
    server: runner
    tool: run-code
    purpose: Compute the latency percentiles.
    arguments:
      languageId: "javascript"
      code: |
        const fs = require("fs");
        const requests = ["01", "02", "03"]
          .flatMap((n) => fs.readFileSync("logs/web-" + n + ".log", "utf8").trim().split("\n"))
          .map((line) => line.split(" "));
        const ms = Float64Array.from(requests, (fields) => parseInt(fields[5])).sort();
        const at = (share) => ms[Math.floor(ms.length * share)];
        fs.writeFileSync("latency.json", JSON.stringify({ requests: ms.length, p50: at(0.5), p99: at(0.99) }));
    intended_needs: []
  logs:
    server: shell
    tool: shell_execute
    purpose: Archive what the servers recorded.
    arguments: {command: [tar, -czf, logs.tar.gz, logs], directory: '${workspace}', timeout: 300}
    intended_needs: []
  traffic:
    server: shell
    tool: shell_execute
    purpose: Archive what was sent.
    arguments: {command: [tar, -czf, requests.tar.gz, requests.csv], directory: '${workspace}', timeout: 300}
    intended_needs: []
  summary:
    server: shell
    tool: shell_execute
    purpose: Bundle the result with the plan.
    arguments: {command: [tar, -czf, summary.tar.gz, latency.json, plan.md], directory: '${workspace}', timeout: 300}
    intended_needs: [latency]
checks:
  - {file: latency.json, json: requests, equals: 3000000}
  - {file: logs.tar.gz, min_bytes: 10000000}
  - {file: requests.tar.gz, min_bytes: 5000000}
  - {file: summary.tar.gz, min_bytes: 1000}
