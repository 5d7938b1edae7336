"""OpenSpiel's MCTSBot, for the arena. Each line in is the seconds to think and the moves so far.

Each line out is a move. A move is 9 * board + cell.
"""

import sys

import pyspiel

GAME = pyspiel.load_game("ultimate_tic_tac_toe")
SEED = int(sys.argv[1])


def think(state: pyspiel.State, seconds: float) -> int:
    """Exploration 2, one rollout a leaf and solving are the defaults of OpenSpiel's example."""
    evaluator = pyspiel.RandomRolloutEvaluator(1, SEED)
    bot = pyspiel.MCTSBot(
        GAME, evaluator, 2.0, 10**9, 1000, True, SEED, False, max_wall_clock_time=seconds
    )
    return int(bot.step(state))


def must_choose_board(state: pyspiel.State) -> bool:
    """Where any board may be played in, OpenSpiel makes the choice of board an action."""
    return str(state.action_to_string(state.legal_actions()[0])).startswith("Choose")


print("ready", flush=True)
for line in sys.stdin:
    seconds, *moves = line.split()
    state, board = GAME.new_initial_state(), 0
    for move in map(int, moves):
        if must_choose_board(state):
            state.apply_action(move // 9)
        state.apply_action(board := move % 9)
    if must_choose_board(state):
        state.apply_action(board := think(state, float(seconds)))
    print(9 * board + think(state, float(seconds)), flush=True)
