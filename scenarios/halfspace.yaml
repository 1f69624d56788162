# A half-space at exactly the game's value, which is just approachable.
#
# The half-space normal . x <= c is approachable if and only if c >= V, where V
# is the min-max value of the scalar game normal . r. Here that game is
# [[3, 1], [0, 2]], and V = 3/2. See halfspace-under for the other side.
name: A half-space at the value
game:
  payoffs:
    - [[2, 1], [0, 1]]
    - [[0, 0], [1, 1]]
target: {type: halfspace, normal: [1, 1], offset: 3/2}
agent: {type: blackwell, initial: [1, 0]}
compare: [blackwell, response-based]
opponent: worst-case
rounds: 10000
expect:
  - distance < 0.0224 # sqrt(5/n)
expect_always:
  - distance <= bound
