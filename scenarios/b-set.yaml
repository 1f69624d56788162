# Approach an L, though neither of its arms is approachable.
#
# Against "east" only the horizontal arm can be reached, and against "north"
# only the vertical one, so no convex part of the L is approachable. Yet it is a
# B-set. Beside an arm, one action keeps the payoff on that arm's axis. Behind
# the corner, in direction -w, the mix (w2, w1)/(w1 + w2) makes w . r = 0.
name: A target that is not convex
game:
  actions: [along-x, along-y]
  opponent_actions: [east, north]
  coordinates: [x, y]
  payoffs:
    - [[1, 0], [-1, 0]]
    - [[0, -1], [0, 1]]
target:
  type: union
  of:
    - {type: hull, points: [[0, 0], [1, 0]]}
    - {type: hull, points: [[0, 0], [0, 1]]}
agent: blackwell
compare: [blackwell]
opponent: worst-case
rounds: 10000
expect_always:
  - distance <= bound
