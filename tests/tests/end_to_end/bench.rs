//! `bench`, which only a real GPU can run. It needs `nvcc` too.

use crate::harness::Desk;

#[test]
fn bench_times_both_languages_and_the_peers() {
    let desk = Desk::new();
    let document = desk
        .exactly("bench dot histogram --size 100000 --device 0 --json")
        .json();
    let results = document["results"].as_array().unwrap();
    for (variant, language) in [
        ("tuned", "rust"),
        ("tuned", "c"),
        ("cublas", "library"),
        ("cub", "library"),
    ] {
        let row = results
            .iter()
            .find(|row| row["variant"] == variant && row["language"] == language);
        assert!(
            row.is_some_and(|row| row["ok"] == true && row["micros"].is_f64()),
            "{variant} {language}"
        );
    }
    assert!(
        document["files"]
            .as_array()
            .unwrap()
            .iter()
            .all(|file| desk.path(file.as_str().unwrap()).is_file())
    );
}
