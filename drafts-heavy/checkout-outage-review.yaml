format: 1
tier: hard
category: development
task: >-
  Write up yesterday's outage as outage.md, and publish it as outage.html. It needs the path with the most
  500s across the three files in `logs`, the first 5 ERROR lines of logs/web-01.log, the last 3 commits of
  `shop`, and the start, 14:05 UTC, in Tokyo time. Screenshot http://127.0.0.1:8750/files/shop.html with
  Playwright as now.png and caption it "After the rollback" as evidence.png. Archive `logs` as logs.tar.gz.
inputs:
  "logs/web-{n}.log": {kind: log, size: 1000000, small_size: 500, count: 3}
  shop.html: {kind: storefront, size: 2000, small_size: 5}
  shop: {kind: repository, size: 200, small_size: 30}
steps:
  worst:
    server: runner
    tool: run-code
    purpose: Find the endpoint that failed most.
    arguments:
      languageId: "javascript"
      code: |
        const fs = require("fs");
        const requests = ["01", "02", "03"]
          .flatMap((n) => fs.readFileSync("logs/web-" + n + ".log", "utf8").trim().split("\n"))
          .map((line) => line.split(" "));
        const failures = new Map();
        for (const [, , , path, status] of requests) {
          if (status === "500") failures.set(path, (failures.get(path) ?? 0) + 1);
        }
        console.log([...failures].sort((a, b) => b[1] - a[1])[0].join(" failed "), "times");
    intended_needs: []
  sample:
    server: ripgrep
    tool: search
    purpose: Get the earliest failures.
    arguments: {pattern: ERROR, path: logs/web-01.log, maxResults: 5}
    intended_needs: []
  history:
    server: git
    tool: git_log
    purpose: See what was deployed.
    arguments: {repo_path: shop, max_count: 3}
    intended_needs: []
  clock:
    server: time
    tool: convert_time
    purpose: Put the start on the Tokyo office's clock.
    arguments: {source_timezone: UTC, time: 14:05, target_timezone: Asia/Tokyo}
    intended_needs: []
  open:
    server: browser
    tool: browser_navigate
    purpose: Load the shop.
    arguments: {url: http://127.0.0.1:8750/files/shop.html}
    intended_needs: []
  shot:
    server: browser
    tool: browser_take_screenshot
    purpose: Capture what visitors see.
    arguments: {filename: now.png, scale: css}
    intended_needs: [open]
  caption:
    server: images
    tool: add_caption
    purpose: Label the picture.
    arguments: {image: now.png, text: After the rollback, output: evidence.png}
    intended_needs: [shot]
  keep:
    server: shell
    tool: shell_execute
    purpose: Archive the servers' records.
    arguments: {command: [tar, -czf, logs.tar.gz, logs], directory: '${workspace}', timeout: 300}
    intended_needs: []
  report:
    server: files
    tool: write_file
    purpose: Write the review.
    arguments:
      path: "outage.md"
      content: |
        # Outage

        Began in Tokyo: ${steps.clock.data.target.datetime}

        ${steps.worst.text}

        ```
        ${steps.sample.text}
        ```

        ```
        ${steps.history.text}
        ```
    intended_needs: [worst, sample, history, clock]
  publish:
    server: pandoc
    tool: convert-contents
    purpose: Render the review for the wiki.
    arguments: {input_file: outage.md, output_format: html, output_file: outage.html}
    intended_needs: [report]
checks:
  - {file: outage.html, contains: [23:05, ERROR, _200 to]}
  - {file: evidence.png, image: likeness now.png, at_least: 0.1}
  - {file: now.png, min_bytes: 50000}
  - {file: logs.tar.gz, min_bytes: 10000000}
