//! Who adds what at each step, for a block of 16 threads summing 1 to 16.

use image::RgbImage;

use warpwise_harness::picture::{Canvas, ink};

const THREADS: i32 = 16;
const ROUNDS: i32 = THREADS.ilog2() as i32;
const CELL: (i32, i32) = (28, 22);
const ROUND_HEIGHT: i32 = 58;
const TREE_HEIGHT: i32 = ROUNDS * ROUND_HEIGHT + 100;
const LEFT: i32 = 24;

/// The cells `(to, from)` that a thread adds in a round, if it adds any.
type Rule = fn(i32, i32) -> Option<(i32, i32)>;

const TREES: [(&str, &str, Rule); 3] = [
    (
        "interleaved",
        "The working threads are scattered, so every warp keeps running.",
        |me, round| (me % (2 << round) == 0).then_some((me, me + (1 << round))),
    ),
    (
        "strided",
        "The first threads work, but on cells that are far apart.",
        |me, round| {
            let cell = me * (2 << round);
            (cell < THREADS).then_some((cell, cell + (1 << round)))
        },
    ),
    (
        "sequential",
        "The first threads work, on cells that are side by side.",
        |me, round| {
            let half = THREADS / (2 << round);
            (me < half).then_some((me, me + half))
        },
    ),
];

pub fn draw() -> RgbImage {
    let mut canvas = Canvas::new(Canvas::LEGIBLE_WIDTH, TREE_HEIGHT * TREES.len() as i32 + 60);
    for (number, (name, idea, rule)) in (0..).zip(TREES) {
        canvas.heading((LEFT, number * TREE_HEIGHT + 24), name);
        canvas.label((LEFT, number * TREE_HEIGHT + 46), idea);
        draw_tree(&mut canvas, number * TREE_HEIGHT + 64, rule);
    }
    let key = "Boxes are cells of shared memory. t3 is thread 3, which adds along the orange line. Rounds are numbered on the left, and a barrier ends each.";
    canvas.paragraph((LEFT, TREE_HEIGHT * TREES.len() as i32 + 12), key);
    canvas.0
}

fn draw_tree(canvas: &mut Canvas, top: i32, rule: Rule) {
    let middle = |cell: i32| LEFT + cell * CELL.0 + CELL.0 / 2;
    let mut sums: Vec<i32> = (1..=THREADS).collect();
    draw_cells(canvas, top, &sums, |_| true);

    for round in 0..ROUNDS {
        let (above, below) = (
            top + round * ROUND_HEIGHT + CELL.1,
            top + (round + 1) * ROUND_HEIGHT,
        );
        let additions: Vec<_> = (0..THREADS)
            .filter_map(|me| Some((me, rule(me, round)?)))
            .collect();
        for &(_, (to, from)) in &additions {
            sums[to as usize] += sums[from as usize];
            canvas.line((middle(to), above), (middle(to), below), 2, ink::BLUE);
            canvas.line(
                (middle(from), above),
                (middle(to) + 4, below - 1),
                1,
                ink::ORANGE,
            );
        }
        for &(me, (to, _)) in &additions {
            let name: String = format!("t{me}");
            let (end, width): (i32, i32) = (middle(to) - 3, 7 * name.len() as i32 + 1);
            canvas.rectangle((end - width, below - 16), width + 1, 13, ink::WHITE);
            canvas.label_before((end - 1, below - 10), &name);
        }
        canvas.label((8, below + CELL.1 / 2), &(round + 1).to_string());
        draw_cells(canvas, below, &sums, |cell| {
            additions.iter().any(|&(_, (to, _))| to == cell)
        });
    }
}

fn draw_cells(canvas: &mut Canvas, top: i32, sums: &[i32], is_live: impl Fn(i32) -> bool) {
    for (cell, sum) in (0..).zip(sums) {
        let left = LEFT + cell * CELL.0;
        let colour = if is_live(cell) {
            ink::TINTS[0]
        } else {
            ink::GREY
        };
        canvas.rectangle((left + 1, top), CELL.0 - 2, CELL.1, colour);
        if is_live(cell) {
            canvas.label_around((left + CELL.0 / 2, top + CELL.1 / 2), &sum.to_string());
        }
    }
}
