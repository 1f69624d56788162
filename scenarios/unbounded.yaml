# Keep a surplus that the plain algorithm would give back.
#
# The target is a yield of at least 1, which is all that a dry year allows. More
# never leaves the target, yet the plain algorithm steers a surplus back down.
# With unbounded (section 4.3 of Bernstein and Shimkin, 2015) it does not. Run
# compare, and look at the outcomes.
name: A floor is not a ceiling
game:
  actions: [sow, graze]
  opponent_actions: [wet, dry]
  payoffs:
    - [4, 1]
    - [0, 1]
target: {type: box, min: 1}
agent: {type: response-based, unbounded: true}
compare:
  - {type: response-based, label: plain}
  - {type: response-based, unbounded: true, label: unbounded}
opponent: {type: fixed, mix: [3/4, 1/4]}
rounds: 10000
expect_always:
  - distance <= bound && steering <= bound
