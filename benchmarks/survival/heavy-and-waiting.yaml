# Calls that compute, among others that only wait for a slow page.
# The limit holds the three servers and one heavy call, but not two.
limit_mb: 480
target: 0.75
one_at_a_time: [images, portfolio]
calls:
  - server: images
    tool: extract_palette
    arguments: {image: $name.jpg}
    inputs: {$name.jpg: {kind: photo, size: $size, seed: $seed}}
    sizes: [5000, 5000]
    training: [[4800], [5200]]
  - server: portfolio
    tool: simulate_growth
    arguments: {prices: $name.csv, paths: $size}
    inputs: {$name.csv: {kind: prices, seed: $seed}}
    sizes: [100000, 100000]
    training: [[95000], [105000]]
  - server: fetch
    tool: fetch
    arguments: {url: "http://127.0.0.1:8751/$size/$name", raw: true}
    sizes: [300, 300, 400, 400, 500, 500, 600, 600]
    training: [[350, 450], [250, 550]]
