# Three different learners chase each other at matching pennies.
#
# Ann wants to match Bob, Bob to match Cat, and Cat to differ from Ann (Jordan,
# 1993); a win with heads pays double. Each learner's regret is at most
# 2/sqrt(n) whatever the others do, so the joint play approaches the Hannan set.
name: Matching pennies for three
game:
  players: [ann, bob, cat]
  actions: [[heads, tails], [heads, tails], [heads, tails]]
  payoffs:   # payoffs[ann][bob][cat]
    - - [[2, 2, 0], [2, 0, 1]]
      - [[0, 0, 0], [0, 1, 1]]
    - - [[0, 2, 2], [0, 0, 0]]
      - [[1, 0, 2], [1, 1, 0]]
strategies: [regret-matching, hedge, internal-regret-matching]
compare: [regret-matching, hedge, internal-regret-matching]
play: mixed
expect_always:
  - hannan_gap <= 2 / sqrt(round)
