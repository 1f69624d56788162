# Two drivers learn their way to a correlated equilibrium.
#
# Each minimises its internal regret, so the average joint play approaches the
# correlated equilibria. The two actions' payoffs never differ by more than 2,
# so the gain from any swap is at most 2/sqrt(n). Like players on like mixes
# find the symmetric one, where each dares a third of the time. With
# --set play=sampled, the draws can break the symmetry.
name: Chicken
game:
  players: [row, column]
  actions: [[dare, yield], [dare, yield]]
  payoffs:
    - [[0, 0], [7, 2]]
    - [[2, 7], [6, 6]]
strategies: internal-regret-matching
# With two actions, regret and internal regret are the same.
compare: [internal-regret-matching, regret-matching, hedge]
play: mixed
expect_always:
  - correlated_gap <= 2 / sqrt(round)
