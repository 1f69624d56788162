# Keep two queues short in total and nearly equal: an unbounded polytope.
#
# Serving each queue as often as its bursts arrive makes the two averages equal,
# with a sum of at most 1/2. So the three inequalities are approachable
# together, even while the bursts switch sides in ever longer phases.
name: Short and fair queues
game:
  actions: [serve-a, serve-b]
  opponent_actions: [burst-a, burst-b]
  coordinates: [queue-a, queue-b]
  payoffs:
    - [[0, 0], [0, 1]]
    - [[1, 0], [0, 0]]
target:
  type: polytope
  a: [[1, 1], [1, -1], [-1, 1]]
  b: [1/2, 1/50, 1/50]
agent: response-based
compare: [blackwell, response-based]
opponent:
  type: phases
  growth: 2
  phases:
    - {rounds: 10, opponent: {type: fixed, mix: [0.9, 0.1]}}
    - {rounds: 10, opponent: {type: fixed, mix: [0.2, 0.8]}}
rounds: 10000
expect:
  - abs(average["queue-a"] - average["queue-b"]) < 0.0401 # 1/50 + 2/sqrt(n)
expect_always:
  - distance <= bound
