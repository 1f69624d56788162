# Learn to beat an opponent who favours rock, without regret.
#
# A scalar game needs no target: the goal is to do as well as the best fixed
# action in hindsight, here paper. The regret is at most the distance of the
# regret vector from the negative orthant, which is at most sqrt(18/n).
name: Rock, paper, scissors
game:
  actions: [rock, paper, scissors]
  opponent_actions: [rock, paper, scissors]
  payoffs:
    - [0, -1, 1]
    - [1, 0, -1]
    - [-1, 1, 0]
agent: regret-matching
opponent: {type: fixed, mix: [1/2, 1/4, 1/4]}
rounds: 10000
expect:
  - regret < 0.0425
expect_always:
  - distance <= bound
