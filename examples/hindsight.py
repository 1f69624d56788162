"""An opponent against which no strategy earns the best reward in hindsight.

The game and the idea are from Mannor, Tsitsiklis and Yu (2009). Send storms for
as long as the agent pushes more than 3/4 of the time in them, then as many calm
rounds, and begin again. An agent that keeps pushing violates its constraint. One
that pushes less earns at most 3/4 over the cycle, where hindsight earns 1.

    approachsim example constrained | approachsim run - \\
        --opponent '{type: external, name: hindsight}' \\
        --command hindsight='python3 examples/hindsight.py'
"""

import json
import sys

CALM, STORM = 1, 2


def play_round(action):
    """Reply to the next round with action; return the agent's probability of pushing."""
    line = sys.stdin.readline()
    if not line:
        sys.exit()  # end of input: the run has finished
    print(json.dumps({"action": action}), flush=True)
    return json.loads(line)["agent_mix"][0]


sys.stdin.readline()  # the start message, which takes no reply
while True:
    storm_count, push_total = 1, play_round(STORM)
    while push_total > 3 / 4 * storm_count:
        storm_count += 1
        push_total += play_round(STORM)
    for _ in range(storm_count):
        play_round(CALM)
