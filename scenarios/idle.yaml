# Rest while inside the target, and solve fewer games.
#
# The plain algorithm steers in every round. With idle (section 4.2 of Bernstein
# and Shimkin, 2015) it stops while the average is inside; with lazy it keeps
# its mix while the bound has room. Run compare, and look at the solves.
name: Queues with room to spare
game:
  actions: [serve-a, serve-b]
  opponent_actions: [burst-a, burst-b]
  coordinates: [queue-a, queue-b]
  payoffs:
    - [[0, 0], [0, 1]]
    - [[1, 0], [0, 0]]
target: {type: box, max: 0.3}
agent: {type: response-based, idle: true}
compare:
  - {type: response-based, label: plain}
  - {type: response-based, idle: true, label: idle}
  - {type: response-based, lazy: 0.9, label: lazy}
opponent: {type: fixed, mix: [2/3, 1/3]}
rounds: 10000
expect_always:
  - distance <= bound && steering <= bound
