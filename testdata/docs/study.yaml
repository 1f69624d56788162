name: Two strategies, two box sizes
game:
  payoffs:
    - [[0, 0], [0, 1]]
    - [[1, 0], [0, 0]]
target: {type: box, max: 1/4}
opponent: {type: fixed, mix: [1/2, 1/2]}
rounds: 1e4
replications: 25
vary:
  target.max: [1/4, 1/3]
plot_checkpoints: {per_decade: 10}
expect_always:
  - distance <= bound
expect_mean:
  - distance < 0.01
