/* A speed peer: the simulator's loops in C, around warm-started GLPK problems.
 *
 * Usage: glpk graph|dense|blackwell GAME SIZE random|adversary ROUNDS
 *
 * GAME holds raw doubles: the square game as [k][a][b], then for a dense game its
 * target's orthonormal faces, which all have offset 0. Prints microseconds of CPU
 * per round, and fails if the bound of Theorem 4 is violated.
 */
#include <glpk.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { DIM = 4, MAX_ACTIONS = 200 };

static int n;
static double payoffs[DIM * MAX_ACTIONS * MAX_ACTIONS], faces[DIM][DIM], p[MAX_ACTIONS], q[MAX_ACTIONS];

static void exit_with_error(const char *message) {
    fprintf(stderr, "glpk peer: %s\n", message);
    exit(1);
}

/* A game with entries in [1, 2] is: maximise the sum of y, subject to M y <= 1. */
typedef struct {
    glp_prob *lp;
    glp_smcp options;
    int rows, columns, *row, *column; /* 1-based indices, as GLPK requires */
    double *entries;
} Game;

static Game new_game(int rows, int columns) {
    int cells = rows * columns;
    Game g = {.lp = glp_create_prob(), .rows = rows, .columns = columns};
    g.row = calloc(cells + 1, sizeof(int));
    g.column = calloc(cells + 1, sizeof(int));
    g.entries = calloc(cells + 1, sizeof(double));
    glp_init_smcp(&g.options);
    g.options.msg_lev = GLP_MSG_OFF;
    g.options.it_lim = 100 * (rows + columns);
    glp_set_obj_dir(g.lp, GLP_MAX);
    glp_add_rows(g.lp, rows);
    glp_add_cols(g.lp, columns);
    for (int i = 1; i <= rows; i++) glp_set_row_bnds(g.lp, i, GLP_UP, 0, 1);
    for (int j = 1; j <= columns; j++) {
        glp_set_col_bnds(g.lp, j, GLP_LO, 0, 0);
        glp_set_obj_coef(g.lp, j, 1);
    }
    for (int c = 0; c < cells; c++) {
        g.row[c + 1] = c / columns + 1;
        g.column[c + 1] = c % columns + 1;
    }
    return g;
}

/* Returns whether GLPK found an optimal solution. */
static int run_simplex(Game *g) { return !glp_simplex(g->lp, &g->options) && glp_get_status(g->lp) == GLP_OPT; }

static void solve_game(Game *g, double *maximiser, double *minimiser) {
    int cells = g->rows * g->columns;
    double *e = g->entries + 1, low = e[0], high = e[0];
    for (int c = 0; c < cells; c++) {
        low = e[c] < low ? e[c] : low;
        high = e[c] > high ? e[c] : high;
    }
    double scale = high > low ? 1 / (high - low) : 1;
    for (int c = 0; c < cells; c++) e[c] = 1 + (e[c] - low) * scale;
    glp_load_matrix(g->lp, cells, g->row, g->column, g->entries);
    if (!run_simplex(g)) {
        glp_std_basis(g->lp);
        if (!run_simplex(g)) exit_with_error("glp_simplex found no optimum from the standard basis");
    }
    double total = glp_get_obj_val(g->lp);
    for (int i = 0; i < g->rows; i++) maximiser[i] = glp_get_row_dual(g->lp, i + 1) / total;
    for (int j = 0; j < g->columns; j++) minimiser[j] = glp_get_col_prim(g->lp, j + 1) / total;
}

static double dot(const double *x, const double *y, int count) {
    double sum = 0;
    for (int i = 0; i < count; i++) sum += x[i] * y[i];
    return sum;
}

/* Writes p's reward against each action, for one coordinate's matrix. */
static void compute_column_rewards(double *columns, const double *matrix) {
    memset(columns, 0, n * sizeof *columns);
    for (int a = 0; a < n; a++)
        if (p[a] > 0)
            for (int b = 0; b < n; b++) columns[b] += p[a] * matrix[a * n + b];
}

static int find_max_index(const double *x) {
    int best = 0;
    for (int i = 1; i < n; i++) best = x[i] > x[best] ? i : best;
    return best;
}

/* Algorithm 1 on (u, q). Returns the steering sum's squared length over rho squared. */
static double play_graph(int adversary, long rounds) {
    static double action_steering[MAX_ACTIONS], regrets[MAX_ACTIONS], rewards[MAX_ACTIONS], scores[MAX_ACTIONS];
    Game game = new_game(n, n);
    double utility_steering = 0;
    for (long t = 0; t < rounds; t++) {
        for (int a = 0; a < n; a++)
            for (int b = 0; b < n; b++) game.entries[1 + a * n + b] = utility_steering * payoffs[a * n + b] + action_steering[b];
        solve_game(&game, p, q);
        for (int a = 0; a < n; a++) scores[a] = dot(payoffs + a * n, q, n);
        utility_steering += scores[find_max_index(scores)];
        compute_column_rewards(rewards, payoffs);
        int move = rand() % n;
        if (adversary) {
            for (int b = 0; b < n; b++) scores[b] = -INFINITY;
            for (int a = 0; a < n; a++)
                for (int b = 0; b < n; b++) {
                    double regret = regrets[a] + payoffs[a * n + b] - rewards[b];
                    scores[b] = regret > scores[b] ? regret : scores[b];
                }
            move = find_max_index(scores);
            for (int a = 0; a < n; a++) regrets[a] += payoffs[a * n + move] - rewards[move];
        }
        for (int b = 0; b < n; b++) action_steering[b] += q[b];
        utility_steering -= rewards[move];
        action_steering[move] -= 1;
    }
    return (utility_steering * utility_steering + dot(action_steering, action_steering, n)) / 3;
}

/* The squared distance from the target, or minus the depth in it. */
static double compute_signed_distance(const double *x) {
    double squared_norm = 0, largest = -INFINITY;
    for (int f = 0; f < DIM; f++) {
        double excess = dot(faces[f], x, DIM);
        largest = excess > largest ? excess : largest;
        squared_norm += excess > 0 ? excess * excess : 0;
    }
    return squared_norm > 0 ? squared_norm : largest;
}

/* Adds the reward of the response to q: a pure action if one is feasible, or else the mix of least maximum excess. */
static void add_response(double *sum, Game *game) {
    static double rows[MAX_ACTIONS][DIM], response[MAX_ACTIONS];
    double face_mix[DIM];
    int pure = -1;
    for (int a = 0; a < n; a++) {
        int is_feasible = 1;
        for (int k = 0; k < DIM; k++) rows[a][k] = dot(payoffs + (k * n + a) * n, q, n);
        for (int f = 0; f < DIM; f++) is_feasible &= (game->entries[1 + f * n + a] = dot(faces[f], rows[a], DIM)) <= 0;
        pure = is_feasible ? a : pure;
    }
    if (pure < 0) solve_game(game, face_mix, response);
    for (int a = 0; a < n; a++)
        for (int k = 0; k < DIM; k++) sum[k] += (pure < 0 ? response[a] : a == pure) * rows[a][k];
}

/* Algorithm 1, or Blackwell's strategy, on rewards in [-1, 1]. Returns as play_graph does. */
static double play_dense(int blackwell, int adversary, long rounds) {
    static double columns[DIM][MAX_ACTIONS], scores[MAX_ACTIONS];
    double total[DIM] = {0}, targets[DIM] = {0}, direction[DIM];
    Game game = new_game(n, n), responses = new_game(DIM, n);
    for (int a = 0; a < n; a++) p[a] = 1.0 / n;
    for (long t = 0; t < rounds; t++) {
        for (int k = 0; k < DIM; k++) direction[k] = blackwell ? 0 : targets[k] - total[k];
        for (int f = 0; f < DIM && blackwell; f++)
            for (int k = 0; k < DIM; k++) direction[k] -= fmax(dot(faces[f], total, DIM), 0) * faces[f][k];
        if (!blackwell || dot(direction, direction, DIM) > 0) {
            memset(game.entries + 1, 0, n * n * sizeof(double));
            for (int k = 0; k < DIM; k++)
                for (int c = 0; c < n * n; c++) game.entries[1 + c] += direction[k] * payoffs[k * n * n + c];
            solve_game(&game, p, q);
        }
        if (!blackwell) add_response(targets, &responses);
        for (int k = 0; k < DIM; k++) compute_column_rewards(columns[k], payoffs + k * n * n);
        for (int b = 0; b < n && adversary; b++) {
            double next[DIM];
            for (int k = 0; k < DIM; k++) next[k] = total[k] + columns[k][b];
            scores[b] = compute_signed_distance(next);
        }
        int move = adversary ? find_max_index(scores) : rand() % n;
        for (int k = 0; k < DIM; k++) total[k] += columns[k][move];
    }
    return compute_signed_distance(total) / (4 * DIM);
}

int main(int argc, char **argv) {
    if (argc != 6) exit_with_error("usage: glpk graph|dense|blackwell GAME SIZE random|adversary ROUNDS");
    int graph = !strcmp(argv[1], "graph"), adversary = !strcmp(argv[4], "adversary");
    long rounds = atol(argv[5]);
    n = atoi(argv[3]);
    size_t cells = (graph ? 1 : DIM) * n * n;
    FILE *file = fopen(argv[2], "rb");
    if (n < 1 || n > MAX_ACTIONS || !file || fread(payoffs, sizeof(double), cells, file) != cells ||
        (!graph && fread(faces, sizeof faces, 1, file) != 1))
        exit_with_error("cannot read GAME, or SIZE is not in [1, 200]");

    clock_t start = clock();
    double squared_norm = graph ? play_graph(adversary, rounds) : play_dense(!strcmp(argv[1], "blackwell"), adversary, rounds);
    double seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
    if (!(squared_norm <= rounds)) exit_with_error("the squared steering norm exceeds ROUNDS, which violates Theorem 4");
    printf("%g\n", 1e6 * seconds / rounds);
    return 0;
}
