"""Times approachsim against its peers, and prints the timings for docs/performance.md.

Usage: table.py APPROACHSIM GLPK_PEER [SEED [WORD]]

Every figure is CPU time on one core. The games come from SEED, which is random
by default, so that nothing can be tuned on them. WORD selects the rows that contain it.
"""
import functools
import json
import os
import resource
import subprocess
import sys
import tempfile
import time

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", NUMBA_NUM_THREADS="1")
os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})

import numpy as np
from numba import njit

import loops

DIM = 4
PEER_SECONDS = 2  # run time of the fastest peer; approachsim plays the same number of rounds
REPETITIONS = 3  # alternating timings of each side; the minimum is reported


@functools.cache
def compile_loop(loop):
    return njit(loops.LOOPS[loop](loops.solve_with_quantecon, loops.solve_with_quantecon))


class Case:
    """One game and opponent, which each side can play for some rounds."""

    def __init__(self, directory, rng, size, opponent, target):
        self.size, self.opponent, self.target = size, opponent, target
        self.faces = np.linalg.qr(rng.normal(size=(DIM, DIM)))[0].copy() if target == "polytope" else np.eye(DIM)
        if target in ("box", "polytope"):
            # The origin of an antisymmetric game is approachable, with no slack.
            half = rng.random((DIM, size, size))
            self.game = half - half.transpose(0, 2, 1)
            target_spec = {"type": "box", "max": 0} if target == "box" else {"type": "polytope", "a": self.faces.tolist(), "b": [0] * DIM}
            game = {"payoffs": self.game.transpose(1, 2, 0).tolist()}
        else:
            self.game = rng.random((1, size, size))
            target_spec, game = {"type": "no-regret", "form": target}, {"file": "game.csv"}
            np.savetxt(f"{directory}/game.csv", self.game[0], delimiter=",", fmt="%.17g")
        self.raw_path, self.scenario_path = f"{directory}/game.raw", f"{directory}/game.json"
        np.concatenate([self.game.ravel(), self.faces.ravel()]).tofile(self.raw_path)
        with open(self.scenario_path, "w") as file:
            json.dump({"game": game, "target": target_spec, "opponent": "fixed" if opponent == "random" else opponent}, file)

    def time_approachsim(self, strategy, rounds):
        """Return the command's microseconds per round, including start-up, loading and report."""
        command = [sys.argv[1], "run", self.scenario_path, "--strategy", strategy, "--rounds", str(rounds), "--expect", "distance <= bound"]
        return 1e6 * measure_command(command) / rounds

    def time_python(self, play, rounds):
        arguments = (self.game, self.faces, self.opponent == "adversary")
        play(*arguments, 1, np.random.default_rng(1))  # compiles
        start = time.process_time()
        if not play(*arguments, rounds, np.random.default_rng(1)) <= rounds:
            raise ArithmeticError(f"the squared steering norm exceeds {rounds=}, which violates Theorem 4")
        return 1e6 * (time.process_time() - start) / rounds

    def time_glpk(self, loop, rounds):
        process = subprocess.run([sys.argv[2], loop, self.raw_path, str(self.size), self.opponent, str(rounds)], capture_output=True, text=True)
        if process.returncode:
            raise ArithmeticError(process.stderr.strip())
        return float(process.stdout)

    def list_peers(self, loop):
        if loop in ("NumPy", "numba"):
            return {loop: functools.partial(self.time_python, loops.play_matching_numpy if loop == "NumPy" else loops.play_matching_numba)}
        n = self.size
        return {
            "QuantEcon": functools.partial(self.time_python, compile_loop(loop)),
            "GLPK": functools.partial(self.time_glpk, loop),
            "HiGHS": lambda rounds: self.time_python(loops.LOOPS[loop](loops.make_highs_solver(n, n), loops.make_highs_solver(DIM, n)), rounds),
        }


def measure_command(command):
    def get_child_cpu_time():
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime
    before = get_child_cpu_time()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return get_child_cpu_time() - before


def estimate_round_time(play):
    """Return the microseconds per round of play, measured over about 0.1 s."""
    rounds = 8
    while (cost := play(rounds)) * rounds < 5e4:
        rounds *= 4
    return cost


def select_fastest_peer(peers, seconds):
    """Return the fastest peer's name, rounds and cost. Peers within 1.5x of the best estimate are timed in full."""
    costs = {}
    for name, play in peers.items():
        try:
            costs[name] = estimate_round_time(play)
        except ArithmeticError as error:
            print(f"{name}: {error}", file=sys.stderr)
    least = min(costs.values())
    rounds, full = round(seconds * 1e6 / least), {}
    for name in sorted(costs, key=costs.get):
        if not full or costs[name] < 1.5 * least:
            try:
                full[name] = peers[name](rounds)
            except ArithmeticError as error:
                print(f"{name}: {error}", file=sys.stderr)
    name = min(full, key=full.get)
    return name, rounds, full[name]


def generate_rows():
    """Yield each row's name, size, target, strategy, peers' loop and goal."""
    sizes = (3, 10, 50, 200)
    for size in sizes:
        yield "Algorithm 1, graph", size, "graph", "response-based", "graph", 4
    for target in ("box", "polytope"):
        for name, strategy, loop in (("Algorithm 1", "response-based", "dense"), ("Blackwell", "blackwell", "blackwell")):
            for size in sizes:
                yield f"{name}, {target}", size, target, strategy, loop, 2
    yield "lazy 0.9, graph", 50, "graph", "{type: response-based, lazy: 0.9}", "graph", 100
    yield "regret matching", 10, "regrets", "regret-matching", "NumPy", 100
    yield "regret matching", 200, "regrets", "regret-matching", "numba", 2


def main():
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    seed = int(sys.argv[3]) if len(sys.argv) > 3 else int.from_bytes(os.urandom(3))
    print(f"seed {seed}\n\n| work | size | opponent | fastest peer | its µs | our µs | ratio | goal |\n|{' --- |' * 8}")
    with tempfile.TemporaryDirectory() as directory:
        for index, (name, size, target, strategy, loop, goal) in enumerate(generate_rows()):
            if len(sys.argv) > 4 and sys.argv[4] not in f"{name} {size}×":
                continue
            for opponent in ("random",) if "lazy" in name else ("random", "adversary"):
                case = Case(directory, np.random.default_rng([seed, index]), size, opponent, target)
                # A goal of 100 needs a longer run, or start-up would dominate approachsim's time.
                peers = case.list_peers(loop)
                peer, rounds, peer_time = select_fastest_peer(peers, PEER_SECONDS * (8 if goal == 100 else 1))
                approachsim_time = case.time_approachsim(strategy, rounds)
                for _ in range(REPETITIONS - 1):
                    peer_time, approachsim_time = min(peer_time, peers[peer](rounds)), min(approachsim_time, case.time_approachsim(strategy, rounds))
                verdict = f"{goal}×" if peer_time / approachsim_time >= goal else f"{goal}×, missed"
                print(f"| {name} | {size}×{size} | {opponent} | {peer} | {peer_time:.4g} | {approachsim_time:.4g} | {peer_time / approachsim_time:.1f} | {verdict} |", flush=True)
        with open(f"{directory}/queues.yaml", "w") as file:
            subprocess.run([sys.argv[1], "example", "queues"], check=True, stdout=file)
        times = []
        for _ in range(21):
            start = time.perf_counter()
            subprocess.run([sys.argv[1], "run", file.name], check=True, stdout=subprocess.DEVNULL)
            times.append(time.perf_counter() - start)
        print(f"\nThe queues example, start to finish: {1000 * np.median(times):.1f} ms (goal: under 20)")


if __name__ == "__main__":
    main()
