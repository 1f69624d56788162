"""Speed peers: the simulator's loops as a Python user would write them.

Each loop takes (game, faces, adversary, rounds, rng) and returns the squared
norm of its steering sum divided by a bound on rho squared. By Theorem 4 that is at
most rounds. A game is an array [k, a, b]; faces are the orthonormal rows
of a target A x <= 0. The adversary's rule is the simulator's.
"""
import highspy
import numpy as np
from numba import njit
from quantecon.optimize import minmax


@njit
def find_max_regret_action(u, regrets, reward):
    """Return the opponent action that maximises the largest regret."""
    scores = np.full(u.shape[1], -np.inf)
    for a in range(u.shape[0]):
        for b in range(u.shape[1]):
            scores[b] = max(scores[b], regrets[a] + u[a, b] - reward[b])
    return scores.argmax()


@njit
def compute_signed_distance(faces, x):
    """Return the squared distance of x from the target, or minus the depth in it."""
    squared_norm, largest = 0.0, -np.inf
    for face in faces:
        excess = 0.0
        for k in range(len(x)):
            excess += face[k] * x[k]
        squared_norm, largest = squared_norm + max(excess, 0.0) ** 2, max(largest, excess)
    return squared_norm if squared_norm > 0 else largest


@njit
def find_max_distance_action(faces, total, columns):
    scores, next_total = np.empty(columns.shape[1]), np.empty(len(total))
    for b in range(len(scores)):
        for k in range(len(total)):
            next_total[k] = total[k] + columns[k, b]
        scores[b] = compute_signed_distance(faces, next_total)
    return scores.argmax()


@njit
def normalize_payoffs(g):
    low, high = g.min(), g.max()
    return 1 + (g - low) * (1 / (high - low) if high > low else 1.0)


def make_graph_loop(solve_game, _):
    """Algorithm 1 on (u, q), around solve_game(g) -> (p, q)."""
    def play_rounds(game, faces, adversary, rounds, rng):
        u = game[0]
        n = u.shape[1]
        utility_steering, action_steering, regrets = 0.0, np.zeros(n), np.zeros(n)
        for _ in range(rounds):
            p, q = solve_game(normalize_payoffs(utility_steering * u + action_steering))
            reward = p @ u
            if adversary:
                move = find_max_regret_action(u, regrets, reward)
                for a in range(n):
                    regrets[a] += u[a, move] - reward[move]
            else:
                move = int(rng.random() * n)
            utility_steering += (u @ q).max() - reward[move]
            action_steering += q
            action_steering[move] -= 1
        return (utility_steering**2 + action_steering @ action_steering) / 3
    return play_rounds


def make_dense_loop(solve_game, solve_faces, blackwell=False):
    """Algorithm 1, or Blackwell's strategy, on rewards in [-1, 1]."""
    def play_rounds(game, faces, adversary, rounds, rng):
        d, n, _ = game.shape
        by_cell, by_row = game.reshape(d, n * n), game.reshape(d * n, n)
        by_agent = game.transpose(1, 0, 2).copy().reshape(n, d * n)
        total, targets, p, q = np.zeros(d), np.zeros(d), np.full(n, 1 / n), np.full(n, 1 / n)
        for _ in range(rounds):
            direction = -(np.maximum(faces @ total, 0) @ faces) if blackwell else targets - total
            if direction.any():
                p, q = solve_game(normalize_payoffs((direction @ by_cell).reshape(n, n)))
            if not blackwell:  # a pure response if one is feasible, or else the mix of least maximum excess
                rows = (by_row @ q).reshape(d, n)
                excess = faces @ rows
                violations = (excess > 0).sum(0)
                if violations.min() == 0:
                    targets += rows[:, violations.argmin()]
                else:
                    targets += rows @ solve_faces(normalize_payoffs(excess))[1]
            columns = (p @ by_agent).reshape(d, n)
            total += columns[:, find_max_distance_action(faces, total, columns) if adversary else int(rng.random() * n)]
        return compute_signed_distance(faces, total) / (4 * d)
    return play_rounds


def make_blackwell_loop(solve_game, solve_faces):
    return make_dense_loop(solve_game, solve_faces, blackwell=True)


LOOPS = {"graph": make_graph_loop, "dense": make_dense_loop, "blackwell": make_blackwell_loop}


@njit
def solve_with_quantecon(g):
    _, p, q = minmax(g)
    return p, q


def make_highs_solver(m, n):
    """One Highs object, which has no bulk update: each game is loaded, and given the last basis."""
    highs = highspy.Highs()
    for name, value in dict(output_flag=False, presolve="off", simplex_strategy=4, threads=1).items():
        highs.setOptionValue(name, value)
    shape = (n, m, m * n, int(highspy.MatrixFormat.kColwise), int(highspy.ObjSense.kMinimize), 0.0)
    limits = (-np.ones(n), np.zeros(n), np.full(n, np.inf), np.full(m, -np.inf), np.ones(m))
    pattern = (m * np.arange(n, dtype=np.int32), np.tile(np.arange(m, dtype=np.int32), n))
    continuous = np.zeros(n, np.int32)

    def solve_game(g):
        last = highs.getBasis()
        for basis in (last if last.valid else None, None):
            highs.passModel(*shape, *limits, *pattern, g.ravel("F"), continuous)
            if basis is not None:
                highs.setBasis(basis)
            highs.run()
            if highs.getModelStatus() == highspy.HighsModelStatus.kOptimal:
                solution, value = highs.getSolution(), highs.getObjectiveValue()
                return np.array(solution.row_dual) / value, np.array(solution.col_value) / -value
        raise ArithmeticError("HiGHS did not find an optimum, with or without the last basis")
    return solve_game


def play_matching_numpy(game, faces, adversary, rounds, rng):
    u = game[0]
    m, n = u.shape
    columns, regrets, uniform, actual = u.T.copy(), np.zeros(m), np.full(m, 1 / m), 0.0
    for _ in range(rounds):
        positive = np.maximum(regrets, 0)
        total = positive.sum()
        p = positive / total if total > 0 else uniform
        if adversary:
            b = (np.maximum(regrets + columns - (p @ u)[:, None], 0) ** 2).sum(1).argmax()
        else:
            b = int(rng.random() * n)
        column = columns[b]
        actual += column[min(p.cumsum().searchsorted(rng.random(), "right"), m - 1)]
        regrets += column - p @ column
    return (np.maximum(regrets, 0) ** 2).sum() / m


@njit
def play_matching_numba(game, faces, adversary, rounds, rng):
    m, n = game[0].shape
    columns, regrets, weights, actual = game[0].T.copy(), np.zeros(m), np.empty(m), np.zeros(m)
    for _ in range(rounds):
        total = 0.0
        for a in range(m):
            weights[a] = max(regrets[a], 0.0)
            total += weights[a]
        if total == 0:
            weights[:], total = 1.0, float(m)
        drawn, remainder = 0, rng.random() * total - weights[0]
        while remainder >= 0 and drawn < m - 1:
            drawn += 1
            remainder -= weights[drawn]
        if adversary:
            move, max_norm, means = 0, -1.0, columns @ weights / total
            for b in range(n):
                squared_norm = 0.0
                for a in range(m):
                    squared_norm += max(regrets[a] + columns[b, a] - means[b], 0.0) ** 2
                if squared_norm > max_norm:
                    move, max_norm = b, squared_norm
        else:
            move = int(rng.random() * n)
        actual[drawn] += columns[move, drawn]
        reward = 0.0
        for a in range(m):
            reward += weights[a] * columns[move, a]
        reward /= total
        for a in range(m):
            regrets[a] += columns[move, a] - reward
    return (np.maximum(regrets, 0) ** 2).sum() / m
