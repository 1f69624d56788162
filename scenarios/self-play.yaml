# In zero-sum self-play the averages converge, and the last mixes cycle.
#
# The duality gap of the average mixes is the sum of the two regrets, each at
# most sqrt(13/n) here, so the averages tend to (1/4, 1/2, 1/4). Nothing holds
# the last mixes there: see their Nash gap. For faster convergence, try
#   --strategy '{plus: true, predictive: true}'
#   --set updates=alternating --set averaging=quadratic
name: Rock, paper, scissors, where rock wins double
game:
  actions: [rock, paper, scissors]
  opponent_actions: [rock, paper, scissors]
  payoffs:
    - [0, -1, 2]
    - [1, 0, -1]
    - [-2, 1, 0]
strategies: regret-matching
compare: [regret-matching, {type: regret-matching, plus: true}, hedge]
play: mixed
expect_always:
  - duality_gap <= 2 * sqrt(13 / round)
