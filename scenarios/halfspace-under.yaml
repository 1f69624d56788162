# A half-space just under the game's value, which nobody can approach.
#
# The game is that of halfspace, with V = 3/2. The opponent's optimal mix holds
# normal . r at V whatever the agent plays, so the average stays
# (V - c)/|normal| = 0.03536 from the target.
name: A half-space just under the value
game:
  payoffs:
    - [[2, 1], [0, 1]]
    - [[0, 0], [1, 1]]
target: {type: halfspace, normal: [1, 1], offset: 1.45}
agent: blackwell
compare: [blackwell, response-based]
opponent: {type: fixed, mix: [1/4, 3/4]}
play: mixed
rounds: 10000
expect_always:
  - distance > 0.03535 && distance < 0.03536
