format: 1
family: reports
capacity: cpu=2,memory_mb=1000,api=1/3s
failure_cost_s: 5
servers:
  office: {startup_s: 0.5, resident: {memory_mb: 50}}
arrivals:
  - workflow:
      steps:
        a: {server: office, tool: convert, input_mb: 6, duration_s: 2, retained_mb: 90, demand: {memory_mb: 600}}
        b: {server: office, tool: convert, duration_s: 2, warm_duration_s: 1, demand: {memory_mb: 600}}
  - at_s: 1
    workflow:
      steps:
        look: {duration_s: 1, demand: {cpu: 1, api: 1}}
