use ninefold::computer::{Budget, Computer, Level, Proof};
use ninefold::engine::{At, Engine, Mark, Player, Status};
use rand::prelude::*;
use std::sync::Arc;
use std::time::Duration;

fn computer(level: u8, seed: u64) -> Computer {
    Computer::new(Level::new(level).unwrap()).with_seed(seed)
}

fn start(variant: &str) -> Engine {
    Engine::new(variant.parse().unwrap())
}

fn self_play(variant: &str, mut computer: Computer, budget: &Budget) -> Vec<At> {
    let mut game = start(variant);
    while let Some(thought) = computer.think(&game, budget) {
        assert!((0.0..=1.0).contains(&thought.score));
        game.play(thought.at.0, thought.at.1).unwrap();
    }
    assert!(game.status().is_over());
    game.moves().to_vec()
}

/// A random game, taken back to `plies` before its end.
fn ending(variant: &str, plies: usize, rng: &mut StdRng) -> Engine {
    let mut game = start(variant);
    while let Some(&(board, cell)) = game.legal_moves().choose(rng) {
        game.play(board, cell).unwrap();
    }
    (0..plies).for_each(|_| _ = game.undo());
    game
}

/// Whether `side` can force a result that `suffices` within `plies`, by trying everything.
fn can_force(
    game: &mut Engine,
    side: Mark,
    plies: usize,
    suffices: &impl Fn(Status) -> bool,
) -> bool {
    if game.status().is_over() || plies == 0 {
        return game.status().is_over() && suffices(game.status());
    }
    let chooses = game.turn() == side;
    let decisive = game.legal_moves().into_iter().any(|(board, cell)| {
        game.play(board, cell).unwrap();
        let forced = can_force(game, side, plies - 1, suffices);
        game.undo();
        forced == chooses
    });
    decisive == chooses
}

#[test]
fn every_level_plays_every_size_to_the_end() {
    for variant in ["ultimate", "ultimate:count", "ultimate2", "ultimate3k2", "ultimate4k3:count"] {
        (1..=8).for_each(|level| _ = self_play(variant, computer(level, 1), &Budget::nodes(3)));
    }
    assert!(computer(8, 1).think(&start("ultimate5"), &Budget::nodes(3)).is_some());
}

#[test]
fn a_spent_budget_still_gives_legal_moves() {
    let stopped = Budget::unlimited().or_until(Arc::new(true.into()));
    for budget in [Budget::nodes(0), Budget::time(Duration::ZERO), stopped] {
        for level in [4, 8] {
            self_play("ultimate", computer(level, 1), &budget);
        }
    }
}

#[test]
fn a_seed_repeats_a_game_and_other_seeds_vary_it() {
    for level in [1, 4, 8] {
        let game = |seed| self_play("ultimate", computer(level, seed), &Budget::nodes(10));
        assert_eq!(game(1), game(1));
        assert!((2..5).any(|seed| game(seed) != game(1)));
    }
}

#[test]
fn what_it_calls_proven_is_true() {
    let mut rng = StdRng::seed_from_u64(4);
    let mut seen = [0; 3];
    for round in 0..150 {
        let variant = ["ultimate", "ultimate:count", "ultimate3k2"][round % 3];
        let mut game = ending(variant, 1 + round % 4, &mut rng);
        let (mover, mut computer) = (game.turn(), computer(8, 1).with_threads(1 + round % 2));
        let thought = computer.think(&game, &Budget::nodes(60)).unwrap();
        game.play(thought.at.0, thought.at.1).unwrap();
        let mut wins =
            |side, plies| can_force(&mut game, side, plies, &|end| end == Status::Won(side));
        match thought.proof {
            Some(Proof::Win { plies }) if plies <= 5 => {
                seen[0] += 1;
                assert!(wins(mover, plies - 1));
            }
            Some(Proof::Loss { plies }) if plies <= 5 => {
                seen[1] += 1;
                assert!(wins(mover.other(), plies - 1));
            }
            Some(Proof::Draw) => {
                seen[2] += 1;
                assert!(!wins(mover, 81) && !wins(mover.other(), 81));
            }
            _ => {}
        }
    }
    assert!(seen.iter().all(|&count| count >= 5), "{seen:?}");
}

#[test]
fn every_level_takes_a_win_in_one() {
    let mut rng = StdRng::seed_from_u64(5);
    let mut won = 0;
    for level in (1..=8).cycle().take(80) {
        let mut game = ending("ultimate", 1, &mut rng);
        let win = Status::Won(game.turn());
        if can_force(&mut game.clone(), game.turn(), 1, &|end| end == win) {
            let (board, cell) = computer(level, 1).think(&game, &Budget::nodes(1)).unwrap().at;
            assert_eq!(game.play(board, cell), Ok(win));
            won += 1;
        }
    }
    assert!(won > 40);
}

#[test]
fn a_full_tree_ends_the_search_and_the_game_goes_on() {
    let mut computer = computer(8, 1).with_memory(0).with_threads(3);
    let mut game = start("ultimate");
    for _ in 0..2 {
        let thought = computer.think(&game, &Budget::unlimited()).unwrap();
        assert!(thought.nodes > 500 && thought.proof.is_none());
        game.play(thought.at.0, thought.at.1).unwrap();
    }
}

#[test]
fn what_was_proven_on_one_move_is_known_on_the_next() {
    let mut rng = StdRng::seed_from_u64(6);
    let mut reused = 0;
    for _ in 0..20 {
        let (mut game, mut computer) = (ending("ultimate", 4, &mut rng), computer(8, 1));
        let thought = computer.think(&game, &Budget::nodes(100)).unwrap();
        let Some(Proof::Win { plies: 5.. }) = thought.proof else { continue };
        game.play(thought.at.0, thought.at.1).unwrap();
        let reply = computer.think(&game, &Budget::nodes(0)).unwrap();
        assert!(matches!(reply.proof, Some(Proof::Loss { .. })));
        reused += 1;
    }
    assert!(reused > 0);
}

/// Takes a board when it can, and otherwise avoids handing one over.
fn beginner(game: &Engine, rng: &mut StdRng) -> Option<At> {
    let takes_a_board = |game: &Engine, (board, cell): At| {
        let mut after = game.clone();
        after.play(board, cell).unwrap();
        after.as_ultimate().unwrap().boards().nth(board) == Some(Status::Won(game.turn()))
    };
    let mut moves = game.legal_moves();
    moves.shuffle(rng);
    moves.into_iter().max_by_key(|&at| {
        let mut after = game.clone();
        after.play(at.0, at.1).unwrap();
        let safe = !after.legal_moves().into_iter().any(|reply| takes_a_board(&after, reply));
        (takes_a_board(game, at), safe)
    })
}

#[test]
fn a_beginner_beats_level_one_and_loses_to_level_five() {
    let wins_against = |level, games| {
        let beginner_wins = |&seed: &u64| {
            let (side, mut rng) = (Mark::BOTH[seed as usize % 2], StdRng::seed_from_u64(seed));
            let mut person = Player::new(side, |game: &Engine| beginner(game, &mut rng));
            let mut machine = Player::new(side.other(), computer(level, seed));
            start("ultimate").play_out(&mut person, &mut machine) == Ok(Status::Won(side))
        };
        (0..games).filter(beginner_wins).count()
    };
    assert!(wins_against(1, 30) >= 22);
    assert!(wins_against(5, 10) <= 1);
}

#[test]
fn a_proven_draw_does_not_keep_the_other_moves_from_being_proven() {
    let mut rng = StdRng::seed_from_u64(7);
    let endings = std::iter::repeat_with(|| ending("ultimate", 5, &mut rng));
    let free_cells = |game: &Engine| {
        let boards = game.as_ultimate().unwrap().boards().enumerate();
        let open = boards.filter(|(_, status)| !status.is_over());
        open.map(|(board, _)| (0..9).filter(|&cell| game.get(board, cell).is_none()).count())
            .sum::<usize>()
    };
    for game in
        endings.filter(|game| free_cells(game) <= 7 && game.legal_moves().len() > 1).take(40)
    {
        let thought = computer(8, 1).think(&game, &Budget::nodes(10_000)).unwrap();
        assert!(thought.proof.is_some(), "{:?}", game.moves());
    }
}
