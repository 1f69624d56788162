# Hold two flows near zero, with controls and disturbances that are boxes.
#
# The agent sets two valves x in [-1, 1], and the opponent two inflows y in
# [-1/2, 1/2]; flow i is xᵢ + yᵢ. A coordinate that is fixed at 1 gives a
# bilinear game such terms. Any known y can be cancelled, so 0 is approachable.
name: Two valves
game:
  type: bilinear
  agent_set: {type: box, min: [-1, -1, 1], max: 1}
  opponent_set: {type: box, min: [-1/2, -1/2, 1], max: [1/2, 1/2, 1]}
  actions: [valve-a, valve-b, one]
  opponent_actions: [inflow-a, inflow-b, one]
  coordinates: [flow-a, flow-b]
  payoffs:
    - [[0, 0], [0, 0], [1, 0]]
    - [[0, 0], [0, 0], [0, 1]]
    - [[1, 0], [0, 1], [0, 0]]
target: {type: point, at: [0, 0]}
opponent: worst-case
expect_always:
  - distance <= bound
