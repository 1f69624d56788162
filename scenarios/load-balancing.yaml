# Share work among four machines, for a short makespan.
#
# The loads switch between two uneven patterns. The best fixed split in
# hindsight has the makespan 1/Σ(1/ℓᵢ) at the average loads ℓ.
name: Four uneven machines
game: {type: load-balancing, machines: 4, norm: inf}
opponent:
  type: markov
  points: [[0.9, 0.5, 0.2, 0.4], [0.7, 0.9, 0.3, 0.1]]
  transition: [[0.9, 0.1], [0.2, 0.8]]
expect_always:
  - steering <= bound
