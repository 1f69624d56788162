# Keep an average near 0, from either side: a global cost.
#
# This is Example 1 of Bernstein and Shimkin (2015). The payoff is a room's
# error in degrees, and the cost is the size of its average. With q the share
# of cold days, some fixed mix has no error for q from 1/5 to 3/5. That cannot
# be promised; the concave envelope of the least cost, 1 + q, can.
name: Hold the average temperature
game:
  actions: [heat-low, heat-high]
  opponent_actions: [mild, cold]
  payoffs:
    - [1, -4]
    - [3, -2]
target: {type: global-cost, norm: 1, center: 0}
agent: response-based
compare: [blackwell, response-based]
opponent: worst-case
rounds: 10000
expect_always:
  - steering <= bound
  - abs(benchmark - (1 + opponent_frequency["cold"])) < 1e-6
  - hindsight <= benchmark + 1e-6 && benchmark <= security_level
  # Steering divides the error by its range of 7, and the benchmark has slope 1.
  - regret <= sqrt(7^2 + 1/2) * bound
