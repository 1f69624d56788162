# See the response-based algorithm as Blackwell's strategy.
#
# This is section 4.1 of Bernstein and Shimkin (2015), for the queues example.
# The agent picks a real service a and an imagined burst b*; the opponent picks
# an imagined service a* and the real burst b. The payoff is the difference
# r(a*, b*) - r(a, b). Copying the opponent's mix gives 0, so the origin is
# approachable: the real average can track any average of responses.
name: The auxiliary game of two queues
game:
  # Each name is the queue served and then the queue of the burst.
  actions: [x-x*, x-y*, y-x*, y-y*]
  opponent_actions: [x*-x, x*-y, y*-x, y*-y]
  coordinates: [queue-x, queue-y]
  payoffs:
    - [[0, 0], [0, -1], [1, 0], [1, -1]]
    - [[0, 1], [0, 0], [0, 0], [0, -1]]
    - [[-1, 0], [0, 0], [0, 0], [1, 0]]
    - [[-1, 1], [0, 1], [-1, 0], [0, 0]]
target: {type: point, at: [0, 0]}
agent: blackwell
compare: [blackwell, response-based]
opponent: worst-case
rounds: 10000
expect_always:
  - distance <= bound
