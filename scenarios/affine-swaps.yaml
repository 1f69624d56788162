# Have no regret against any affine swap x ↦ Mx + a of a square.
#
# Both sides pick a point of [-1, 1]², and the agent earns x · y. The payoff is
# (y ⊗ x, y); a third coordinate of x, fixed at 1, supplies the y. Every swap's
# gain is linear in that payoff, and none gains on a best response, so nearing
# the hull of the best responses bounds them all at once (arXiv:2602.06264).
name: Regret against affine swaps
game:
  type: bilinear
  agent_set: {type: box, min: [-1, -1, 1], max: 1}
  opponent_set: {type: box, min: -1, max: 1}
  actions: [x1, x2, one]
  opponent_actions: [y1, y2]
  coordinates: [x1y1, x1y2, x2y1, x2y2, y1, y2]
  payoffs:
    - [[1, 0, 0, 0, 0, 0], [0, 1, 0, 0, 0, 0]]
    - [[0, 0, 1, 0, 0, 0], [0, 0, 0, 1, 0, 0]]
    - [[0, 0, 0, 0, 1, 0], [0, 0, 0, 0, 0, 1]]
target: {type: response, maximize: {x1y1: 1, x2y2: 1}}
opponent:
  type: markov
  points: [[1, 0.5], [-0.5, 1], [-1, -1]]
  transition: [[0.8, 0.2, 0], [0, 0.8, 0.2], [0.3, 0, 0.7]]
expect_always:
  - steering <= bound
  # The best swap plays ±x1, ±x2 or ±1 in each coordinate. Its gain over the
  # agent's own is a linear function of length at most √8.
  - >-
    max(abs(average["x1y1"]), abs(average["x2y1"]), abs(average["y1"]))
    + max(abs(average["x1y2"]), abs(average["x2y2"]), abs(average["y2"]))
    - average["x1y1"] - average["x2y2"] <= sqrt(8) * bound
