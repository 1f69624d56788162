# Earn the most while the average cost stays at or below 0.
#
# The game is from Mannor, Tsitsiklis and Yu (2009). Pushing pays, but costs in
# a storm. With q the share of storms, the best feasible mix in hindsight earns
# 1 up to q = 1/2, and no strategy can match that against every opponent. What
# can be promised is its convex envelope, 1 - q. Here the storms come first.
name: A reward under a constraint
game:
  actions: [push, hold]
  opponent_actions: [calm, storm]
  coordinates: [reward, cost]
  payoffs:
    - [[1, -1], [1, 1]]
    - [[0, -1], [-1, -1]]
target:
  type: constrained
  constraint: {type: box, max: 0}
agent: response-based
compare: [blackwell, response-based]
opponent:
  type: phases
  phases:
    - {rounds: 5000, opponent: {type: fixed, action: storm}}
    - {rounds: 5000, opponent: {type: fixed, action: calm}}
checkpoints: [10, 100, 1000, 5000, 7500]
rounds: 10000
expect_always:
  - steering <= bound
  - abs(benchmark - (1 - opponent_frequency["storm"])) < 1e-6
  # Steering divides each coordinate by its range of 2, and the benchmark has
  # slope 1 in q.
  - violation <= 2 * bound
  - regret <= sqrt(2^2 + 1/2) * bound
