# Earn the most per hour, when jobs differ in length.
#
# The goal is the total pay over the total time, which is not an average of
# anything. Its benchmark lies between the security level, which one fixed mix
# guarantees, and the best ratio in hindsight.
name: Pay per hour
game:
  actions: [short-job, long-job]
  opponent_actions: [clear, congested]
  coordinates: [pay, hours]
  payoffs:
    - [[3, 1], [1, 2]]
    - [[2, 2], [4, 3]]
target: ratio
agent: response-based
compare: [blackwell, response-based]
opponent: {type: fixed, mix: [3/4, 1/4]}
rounds: 10000
expect_always:
  - steering <= bound
  - security_level <= benchmark + 1e-6
  - benchmark <= hindsight + 1e-6
  # Pay has a range of 3 and hours of 2, and no job takes under an hour.
  - outcome >= security_level - sqrt(3^2 + (2 * security_level)^2) * bound
