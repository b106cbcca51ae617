use crate::harness::Desk;

#[test]
fn every_launch_is_right_and_clean_and_has_the_warps_that_fit() {
    // The emulator's multiprocessors hold 32 warps, 16 blocks and 228 KiB.
    let sweeps: [&[u64]; 4] = [&[16, 32, 32, 24, 32], &[32, 28, 14, 8], &[8; 5], &[32; 5]];
    for size in [0, 1, 1031] {
        let check = format!("check occupancy --size {size} --json");
        let results = Desk::new().exactly(&check).json()["results"].take();
        let rows = results.as_array().unwrap();
        assert!(rows.iter().all(|row| row["ok"] == true), "{results}");
        for language in ["rust", "c"] {
            let own = rows.iter().filter(|row| row["language"] == language);
            let warps: Vec<_> = own.map(|row| row["value"].as_u64().unwrap()).collect();
            assert_eq!(warps, sweeps.concat());
        }
    }
}

#[test]
fn the_emulators_times_are_not_on_the_roofline() {
    let desk = Desk::new();
    desk.exactly("run occupancy --size 100 --device emulator")
        .text();
    let picture = desk.picture("roofline.png");
    let has = |colour: [u8; 3]| picture.pixels().any(|pixel| pixel.0 == colour);
    let (recorded, measured) = ([45, 110, 200], [225, 110, 25]);
    assert!(has(recorded) && !has(measured));
}
