//! `scan`, `compact` and `sort`: their awkward sizes, looking back, and what their pages claim.

use kernels_gpu::scan::tuned::TILE;
use kernels_gpu::{board_len, compact, sort};
use serde_json::{Value, json};

use crate::harness::{DEVICE, Desk, Finished, column, repo};
use crate::kernels::LANGUAGES;
use crate::tools::{count, profile};

const OWN_TOTAL: u32 = 1 << 30;
const RUNNING_TOTAL: u32 = 1 << 31;

/// The buffers that one block of a lesson's kernel leaves, in each language.
fn launch(desk: &Desk, lesson: &str, kernel: &str, arguments: &str) -> [Value; 2] {
    LANGUAGES.map(|language| {
        let mut command = desk.command("launch");
        command.arg(repo().join(format!("ptx/{language}/{lesson}.ptx")));
        command.args([kernel, "--json", "--device", DEVICE, "--block"]);
        let (threads, arguments) = arguments.split_once(' ').unwrap();
        command.arg(threads);
        command.args(arguments.split_whitespace().flat_map(|one| ["--arg", one]));
        Finished::of(&mut command).json()["buffers"].take()
    })
}

#[test]
fn every_rung_is_right_at_small_and_ragged_sizes() {
    for size in [0, 1, 2, 33, 1025] {
        Desk::new().assert_all(&format!("scan sort --size {size}"), size);
        Desk::new().results(&format!("compact --size {size}"));
    }
}

#[test]
fn the_tuned_kernels_are_right_on_either_side_of_a_tile() {
    let around = |tile| tile - 1..=tile + 1;
    for (lesson, tile) in [("scan", TILE), ("sort", sort::tuned::TILE)] {
        for size in around(tile) {
            Desk::new().assert_all(&format!("{lesson} --variant tuned --size {size}"), size);
        }
    }
    for size in around(compact::tuned::TILE) {
        Desk::new().results(&format!("compact --variant tuned --size {size}"));
    }
}

#[test]
#[cfg_attr(not(feature = "gpu"), ignore = "slow: `.ci/run` asks for it")]
fn they_are_clean_at_ragged_sizes() {
    for arguments in ["--size 0", "--size 2053", "--size 18443 --variant tuned"] {
        let command = format!("check scan compact sort --json {arguments}");
        let document = Desk::new().exactly(&command).json();
        let rows = document["results"].as_array().unwrap();
        assert!(!rows.is_empty(), "{arguments}");
        for row in rows {
            assert!(row["ok"] == true && row["findings"] == json!([]), "{row}");
        }
    }
}

/// Then the counts are more than one tile of the scan, and the census's warps have several parts each.
#[test]
#[cfg_attr(not(feature = "gpu"), ignore = "slow: `.ci/run` asks for it")]
fn many_keys_are_sorted() {
    for variant in ["radix", "tuned"] {
        Desk::new().assert_all(&format!("sort --size 150001 --variant {variant}"), 150_001);
    }
}

/// In a run the nearest tiles have nearly always finished, so this sets the board up by hand.
#[test]
fn a_warp_looks_back_as_far_as_the_nearest_running_total() {
    let tile = 100;
    for finished in [None, Some(3), Some(67), Some(68), Some(99)] {
        let meaning = |i| match finished {
            Some(nearest) if i == nearest => RUNNING_TOTAL,
            // It must not wait for these.
            Some(nearest) if i < nearest => 0,
            _ => OWN_TOTAL,
        };
        // In halves of words.
        let place = |i: u32| 2 * board_len(i as usize);
        let mut board = vec![0; place(tile + 1)];
        board[0] = tile;
        for i in 0..tile {
            board[place(i)..][..2].copy_from_slice(&[i + 1, meaning(i)]);
        }
        let words = board.len() / 2;
        let desk = Desk::new().with("board", column(board));
        let arguments = format!("128 u32[1]=0 u64=0 u32[1]=0 u64=0 u32[]=@board u64={words}");
        let sum: u32 = (finished.unwrap_or(0) + 1..=tile).sum();
        for buffers in launch(&desk, "scan", "scan_u32_tuned", &arguments) {
            let note = &buffers[2].as_array().unwrap()[place(tile)..][..2];
            assert_eq!(note, [sum, RUNNING_TOTAL], "{finished:?}");
        }
    }
}

#[test]
fn each_digit_looks_back_as_far_as_its_own_running_total() {
    let (tile, columns) = (20, 1024);
    let finished = |digit: u32| digit % (tile + 1);
    let note = |row: u32, digit| match row {
        _ if row > tile => 0,
        _ if row == 0 || row == finished(digit) => RUNNING_TOTAL | 1000,
        _ => OWN_TOTAL | row,
    };
    let cells = (tile + 2) * columns;
    let board = (0..cells).map(|i| note(i / columns, i % columns));
    let desk = Desk::new().with("board", column(board));
    let arguments =
        format!("256 u32[1]=0 u64=0 u32[1]=0 u64=0 u32=0 u32[]=@board u64={cells} u64[4]={tile}");
    for buffers in launch(&desk, "sort", "sort_tuned", &arguments) {
        // The padding has the last digit.
        for digit in 0..255 {
            let sum = 1000 + (finished(digit) + 1..=tile).sum::<u32>();
            let found = &buffers[2][((tile + 1) * columns + digit) as usize];
            assert_eq!(*found, RUNNING_TOTAL | sum, "digit {digit}");
        }
    }
}

#[test]
fn the_tuned_scan_takes_buffers_that_are_not_aligned_for_quads() {
    let board = format!("u64[{0}]=0 u64={0}", board_len(1));
    let arguments = format!("128 u32[8193]+1=1 u64={TILE} u32[8195]+3=0 u64={TILE} {board}");
    let expected: Vec<usize> = [0; 3].into_iter().chain(1..=TILE).collect();
    for buffers in launch(&Desk::new(), "scan", "scan_u32_tuned", &arguments) {
        assert_eq!(buffers[1], json!(expected));
    }
}

#[test]
#[cfg_attr(not(feature = "gpu"), ignore = "slow: `.ci/run` asks for it")]
fn each_rung_saves_what_its_page_says() {
    let claims = [
        (
            "scan",
            "digits",
            "warp_instructions",
            "doubling",
            "shuffle",
            1.4,
        ),
        (
            "scan",
            "digits",
            "shared_bank_conflicts",
            "work-efficient",
            "tuned",
            1e4,
        ),
        (
            "scan",
            "digits",
            "global_load_sectors",
            "multi-block",
            "tuned",
            2.0,
        ),
        (
            "compact",
            "keep 50%",
            "atomic_collisions",
            "atomic",
            "warp",
            1e3,
        ),
        (
            "compact",
            "keep 50%",
            "global_load_sectors",
            "scan",
            "tuned",
            2.0,
        ),
        (
            "sort",
            "random",
            "global_load_sectors",
            "bitonic",
            "split",
            2.0,
        ),
        (
            "sort",
            "random",
            "global_load_sectors",
            "split",
            "radix",
            5.0,
        ),
        (
            "sort",
            "random",
            "global_store_sectors",
            "radix",
            "tuned",
            4.0,
        ),
    ];
    let rows = profile("scan compact sort");
    for (lesson, case, counter, worse, better, gain) in claims {
        let is_its = |row: &&Value| row["lesson"] == lesson && row["case"] == case;
        let rows: Vec<_> = rows.iter().filter(is_its).cloned().collect();
        let [more, fewer] = [worse, better].map(|variant| count(&rows, variant, counter));
        for (more, fewer) in more.into_iter().zip(fewer) {
            assert!(
                more as f64 > gain * fewer.max(1) as f64,
                "{lesson} {better}: {counter} {fewer} against {more}"
            );
        }
    }
}
