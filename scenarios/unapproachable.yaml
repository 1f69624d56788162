# Ask too much of two queues, and see the mix that makes it impossible.
#
# When bursts split evenly, half of them wait whatever is served, so the two
# averages sum to 1/2 and cannot both be 1/5. That mix has no response: it is a
# witness, and it keeps every strategy sqrt(2)/20 = 0.0707 from the box.
name: Queues that cannot be that short
game:
  actions: [serve-a, serve-b]
  opponent_actions: [burst-a, burst-b]
  coordinates: [queue-a, queue-b]
  payoffs:
    - [[0, 0], [0, 1]]
    - [[1, 0], [0, 0]]
target: {type: box, max: 1/5}
agent: blackwell
compare: [blackwell, response-based]
opponent: {type: fixed, mix: [1/2, 1/2]}
play: mixed
rounds: 10000
expect_always:
  - distance > 0.0707
