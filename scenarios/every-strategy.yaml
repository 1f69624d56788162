# Every strategy on one game, against its worst case; use compare.
#
# All but the last two come with a bound on the distance, which is the length
# of the positive regrets and so at least the largest of them. Fictitious play
# and a fixed mix promise nothing, and the opponent keeps their regret high.
name: Every strategy
game:
  payoffs:
    - [0, -1, 2]
    - [1, 0, -1]
    - [-2, 1, 0]
compare:
  - blackwell
  - response-based
  - potential
  - {type: potential, kind: exponential, label: exponential}
  - online-gradient
  - calibrated
  - regret-matching
  - {type: regret-matching, plus: true, label: regret-matching+}
  - {type: regret-matching, plus: true, predictive: true, label: predictive+}
  - hedge
  - internal-regret-matching
  - fictitious-play
  - fixed
opponent: worst-case
expect_always:
  - regret <= distance + 1e-12
