# Steer the average to a single point, against the worst case.
#
# In this game r(a, b) = -r(b, a), so copying the opponent's mix earns exactly
# the origin. Every mix has a response, which makes the point approachable,
# although no fixed mix comes near it.
name: Reach the origin
game:
  coordinates: [x, y]
  payoffs:
    - [[0, 0], [2, 1], [1, -1]]
    - [[-2, -1], [0, 0], [0, 2]]
    - [[-1, 1], [0, -2], [0, 0]]
target: {type: point, at: [0, 0]}
agent: response-based
compare: [blackwell, response-based]
opponent: worst-case
rounds: 10000
expect:
  - distance < 0.0448 # sqrt(20/n)
expect_always:
  - distance <= bound
