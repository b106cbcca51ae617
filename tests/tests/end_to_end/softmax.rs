use crate::harness::{DEVICE, Desk, repo};

#[test]
fn rows_of_every_kind_of_width_are_right_and_clean() {
    // Five odd rows start at every kind of address. The last two widths are the most that `tuned`
    // holds, and one more.
    for (width, rows) in [
        (0, 2),
        (1, 5),
        (2, 5),
        (7, 5),
        (1031, 5),
        (32_768, 1),
        (32_769, 1),
    ] {
        let check = format!("check softmax --size {width} --height {rows} --json");
        let results = Desk::new().exactly(&check).json()["results"].take();
        assert_eq!(results.as_array().unwrap().len(), 8);
        for row in results.as_array().unwrap() {
            assert!(row["ok"] == true && row["value"] == width * rows, "{row}");
        }
    }
}

#[test]
fn scores_that_overflow_the_plain_formula_do_not_harm_the_rungs() {
    let desk = Desk::new().with("scores", "3e38 -3e38 3e38 1000");
    let text = desk.run("softmax --input scores").text();
    assert_eq!(text.matches("[0.5, 0.0, 0.5, 0.0]").count(), 4, "{text}");

    for language in ["rust", "c"] {
        let ptx = repo().join(format!("ptx/{language}/softmax.ptx"));
        let desk = Desk::new().with("softmax.ptx", std::fs::read(ptx).unwrap());
        let buffers = "--arg f32[]=100,100 --arg u64=2 --arg f32[2]=0 --arg u64=2";
        let launch =
            format!("launch softmax.ptx softmax_careless --block 2 {buffers} --device {DEVICE}");
        assert!(desk.exactly(&launch).text().contains("NaN, NaN"));
    }
}

#[test]
fn each_rung_moves_the_bytes_that_its_picture_shows() {
    let profile = "profile softmax --size 1024 --height 32 --json";
    let results = Desk::new().exactly(profile).json()["results"].take();
    let bytes_a_score = results.as_array().unwrap().iter().map(|row| {
        let sectors = ["global_load_sectors", "global_store_sectors"];
        let [read, written] = sectors.map(|name| row["counters"][name].as_u64().unwrap());
        32 * (read + written) / (1024 * 32)
    });
    // The picture leaves out the summary, of which each warp of `softmax_shares` reads a sector.
    assert_eq!(
        Vec::from_iter(bytes_a_score),
        [73, 73, 17, 17, 13, 13, 8, 8]
    );
}

#[test]
fn too_many_scores_are_refused() {
    let desk = Desk::new().with("scores", "1 2");
    desk.run("softmax --size 1048576 --height 257")
        .assert_refused("268,435,456 in all");
    desk.run("softmax --input scores --height 2")
        .assert_refused("the file decides");
}
