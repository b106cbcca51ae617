use std::fs::{self, File};
use std::io::BufReader;

use image::codecs::gif::GifDecoder;
use image::{AnimationDecoder, Rgb, RgbImage, Rgba, RgbaImage};

use crate::harness::{DEVICE, Desk};

#[test]
fn y_points_up_and_the_earlier_sphere_wins_a_tie() {
    let scene = "B,G,R,radius,Z,Y,X\n1,0,0,5,0,10,-10\n0,1,0,5,0,10,-10\n";
    let desk = Desk::new().with("scene", scene);
    desk.assert_all("ray-tracer --input scene --width 41 --height 41", 0);
    let picture = desk.picture("ray-tracer.png");
    assert_eq!(picture[(10, 10)], Rgb([0, 0, 255]));
    // Three to the side, the surface is 4 of 5 high. Five to the side is no hit.
    assert!(picture[(13, 10)][2].abs_diff(204) <= 1);
    assert_eq!([picture[(15, 10)], picture[(10, 30)]], [Rgb([0; 3]); 2]);
}

#[test]
fn every_file_in_the_report_is_a_picture() {
    let desk = Desk::new();
    let document = desk.run("--size 100 --width 40 --height 30 --json").json();
    let files = document["files"].as_array().unwrap();
    assert_eq!(files.len(), fs::read_dir(desk.path("out")).unwrap().count());
    assert!(files.len() >= 11);
    for file in files {
        image::open(desk.path(file.as_str().unwrap())).unwrap();
    }
}

#[test]
fn a_convolution_keeps_colours_apart() {
    let desk = Desk::new();
    let mut picture = RgbImage::from_pixel(9, 9, Rgb([0, 50, 0]));
    picture[(4, 4)] = Rgb([243, 50, 0]);
    picture.save(desk.path("dot.png")).unwrap();
    desk.results("convolution --input dot.png");

    let blurred = desk.picture("convolution-after-5x5.png");
    assert_eq!(
        [4, 3, 2, 1].map(|x| blurred[(x, 4)].0),
        [[27, 50, 0], [18, 50, 0], [9, 50, 0], [0, 50, 0]]
    );
}

#[test]
fn a_picture_is_known_by_its_contents() {
    let desk = Desk::new();
    RgbImage::from_pixel(20, 10, Rgb([200; 3]))
        .save(desk.path("photo.jpg"))
        .unwrap();
    fs::rename(desk.path("photo.jpg"), desk.path("photo.png")).unwrap();
    desk.results("convolution --input photo.png");
    assert_eq!(
        desk.picture("convolution-before.png").dimensions(),
        (20, 10)
    );

    let whole = fs::read(desk.path("out/convolution.png")).unwrap();
    let desk = desk.with("cut.png", &whole[..whole.len() / 2]);
    desk.run("convolution --input cut.png")
        .assert_refused("cut.png: ");

    RgbImage::new(16_385, 1)
        .save(desk.path("wide.png"))
        .unwrap();
    desk.run("heat --input wide.png")
        .assert_refused("from 1 to 16,384");
}

#[test]
fn bitmaps_and_netpbm_files_are_read_whole_or_not_at_all() {
    let picture = RgbImage::from_fn(3, 2, |x, y| Rgb([(51 * (x + 3 * y)) as u8; 3]));
    let desk = Desk::new()
        .with("plain.pgm", "P2\n# by hand\n3 2\n5\n0 1 2\n3 4 5\n")
        .with("raw.pgm", b"P5 3 2 255\n\x00\x33\x66\x99\xcc\xff")
        .with("raw.ppm", [b"P6 3 2 255\n", &picture.as_raw()[..]].concat());
    picture.save(desk.path("windows.bmp")).unwrap();
    for name in ["plain.pgm", "raw.pgm", "raw.ppm", "windows.bmp"] {
        desk.results(&format!("convolution --variant tiled --input {name}"));
        assert_eq!(desk.picture("convolution-before.png"), picture, "{name}");

        let whole = fs::read(desk.path(name)).unwrap();
        fs::write(desk.path("cut"), &whole[..whole.len() - 5]).unwrap();
        desk.run("convolution --input cut").assert_refused("cut: ");
    }
}

#[test]
fn a_thin_picture_gets_blocks_of_its_own_shape() {
    let desk = Desk::new();
    for extent in ["--width 1 --height 2048", "--width 2048 --height 1"] {
        for lesson in ["heat", "convolution", "ray-tracer"] {
            let profile = format!("profile {lesson} {extent} --language c --json");
            let rows = desk.exactly(&profile).json()["results"].take();
            let row = (rows.as_array().unwrap().iter())
                .find(|row| row["variant"] == "global" || row["variant"] == "checked");
            let count = |name: &str| row.unwrap()["counters"][name].as_u64().unwrap();
            let lanes = count("active_lanes") / count("warp_instructions");
            assert!(lanes >= 24, "{lesson} {extent}: {lanes}");
        }
    }
    let rows = desk.exactly("check heat --width 1 --height 2048 --language c");
    assert!(rows.text().contains("skipped"));
}

#[test]
fn heat_spreads_from_the_bright_parts_frame_by_frame() {
    let desk = Desk::new();
    // White that cannot be seen is no source.
    let visible = |x| Rgba([255, 255, 255, if x < 4 { 255 } else { 0 }]);
    RgbaImage::from_fn(120, 8, |x, _| visible(x))
        .save(desk.path("left.png"))
        .unwrap();
    desk.results("heat --input left.png");

    let warmth = |pixel: &[u8]| {
        pixel[..3]
            .iter()
            .map(|&channel| u32::from(channel))
            .sum::<u32>()
    };
    let last = desk.picture("heat.png");
    assert!(
        [2, 15, 40, 119]
            .map(|x| warmth(&last[(x, 4)].0))
            .is_sorted_by(|a, b| a > b)
    );

    let animation = GifDecoder::new(BufReader::new(
        File::open(desk.path("out/heat.gif")).unwrap(),
    ));
    let frames = animation.unwrap().into_frames().collect_frames().unwrap();
    assert_eq!(frames.len(), if DEVICE == "emulator" { 8 } else { 60 });
    let probe: Vec<_> = frames
        .iter()
        .map(|frame| warmth(&frame.buffer()[(15, 4)].0))
        .collect();
    assert!(probe.is_sorted() && probe[0] < probe[7]);
    assert_eq!(probe.last(), Some(&warmth(&last[(15, 4)].0)));
}
