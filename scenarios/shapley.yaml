# Shapley's game: regret vanishes, yet the average mixes miss Nash.
#
# The only Nash equilibrium is uniform. From unequal first actions, fictitious
# play goes round six joint actions in ever longer stays (Shapley, 1964), and
# the averages circle a triangle that keeps away from the uniform mix. A player
# gains regret only when it switches, which is ever rarer.
name: Shapley's game
game:
  players: [row, column]
  actions: [[a, b, c], [a, b, c]]
  payoffs:
    - [[0, 0], [0, 1], [1, 0]]
    - [[1, 0], [0, 0], [0, 1]]
    - [[0, 1], [1, 0], [0, 0]]
strategies: &from-a-and-b
  - {type: fictitious-play, initial: {a: 1}, label: from a}
  - {type: fictitious-play, initial: {b: 1}, label: from b}
compare:
  - *from-a-and-b
  - - {type: fictitious-play, initial: {a: 1}, label: from a}
    - {type: fictitious-play, initial: {c: 1}, label: from c}
expect:
  - hannan_gap < 0.01
expect_always:
  - nash_gap > 0.1
