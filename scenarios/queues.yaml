# Keep two queues short at once, with no room to spare.
#
# Each round a burst arrives at one queue while the agent serves one. A burst
# that is not served waits. For every mix of bursts some mix of service keeps
# both averages at 1/4 or less, so the box is approachable; no smaller one is.
name: Keep both queues short
game:
  actions: [serve-a, serve-b]
  opponent_actions: [burst-a, burst-b]
  coordinates: [queue-a, queue-b]
  payoffs:
    - [[0, 0], [0, 1]]
    - [[1, 0], [0, 0]]
target: {type: box, max: [1/4, 1/4]}
agent: response-based
compare: [blackwell, response-based]
opponent: worst-case
rounds: 10000
expect:
  - average["queue-a"] < 0.265
  - average["queue-b"] < 0.265
expect_always:
  - distance <= bound
