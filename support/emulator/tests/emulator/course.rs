//! Ordinary course work, as nvcc 12 and 13 compile it.

use warpwise_emulator::{TexelFormat, TexelKind, Texture};

use crate::rig::Rig;

fn rigs() -> Vec<Rig> {
    let modules = [
        include_str!("../kernels/course-nvcc12.ptx"),
        include_str!("../kernels/course-nvcc13.ptx"),
    ];
    Rig::each_build("course", &modules)
}

#[test]
fn scans_of_any_length() {
    let mut random = fastrand::Rng::with_seed(1);
    for mut rig in rigs() {
        for length in [1, 31, 33, 100, 1024] {
            let mut expected: Vec<i32> = (0..length).map(|_| random.i32(-99..99)).collect();
            let values = rig.buffer("values", &expected);
            rig.run("scan", 1, length, &[&values]);
            (1..expected.len()).for_each(|i| expected[i] += expected[i - 1]);
            assert_eq!(rig.read(values), expected);
        }
    }
}

#[test]
fn tiled_product_of_doubles() {
    const N: usize = 19;
    let mut random = fastrand::Rng::with_seed(2);
    let [a, b] = [(); 2].map(|()| (0..N * N).map(|_| random.f64()).collect::<Vec<_>>());
    let product = |step: fn(f64, f64, f64) -> f64| -> Vec<f64> {
        let entry = |at: usize| {
            (0..N).fold(0.0, |sum, k| {
                step(a[at / N * N + k], b[k * N + at % N], sum)
            })
        };
        (0..N * N).map(entry).collect()
    };
    // With `-G`, nvcc rounds each product before it adds.
    let expected = [product(f64::mul_add), product(|x, y, sum| x * y + sum)];
    for mut rig in rigs() {
        let (a, b, c) = (
            rig.buffer("a", &a),
            rig.buffer("b", &b),
            rig.unwritten::<f64>("c", N * N),
        );
        rig.run("tiled_product", [3, 3], [8, 8], &[&a, &b, &c, &(N as u32)]);
        assert!(expected.contains(&rig.read(c)));
    }
}

#[test]
fn bitonic_sort_of_shorts() {
    let mut random = fastrand::Rng::with_seed(3);
    for mut rig in rigs() {
        let mut expected: Vec<i16> = (0..256).map(|_| random.i16(..)).collect();
        let values = rig.buffer("values", &expected);
        rig.dynamic_shared_bytes = 512;
        rig.run("bitonic_sort", 1, 256, &[&values]);
        expected.sort();
        assert_eq!(rig.read(values), expected);
    }
}

#[test]
fn three_dimensional_grid() {
    let place = |i: u32| [i % 10, i / 10 % 9, i / 90, 255].map(|n| n as u8);
    for mut rig in rigs() {
        let out = rig.unwritten::<[u8; 4]>("out", 720);
        rig.run("coordinates", [2, 3, 2], [5, 3, 4], &[&out]);
        assert_eq!(rig.read(out), (0..720).map(place).collect::<Vec<_>>());
    }
}

#[test]
fn integers_of_every_width() {
    let mut random = fastrand::Rng::with_seed(4);
    let pairs: Vec<[i64; 2]> = (0..100)
        .map(|_| [0, 1].map(|odd| random.i64(..) >> random.u32(..60) | odd))
        .collect();
    let results = |&[a, b]: &[i64; 2]| {
        [
            a / b,
            a % b,
            (a as i32 / 7).into(),
            (a as u32 % b as u32).into(),
            ((i128::from(a) * i128::from(b)) >> 64) as i64,
            i64::from(a as i8) * i64::from(b as i16),
            a.count_ones().into(),
            (b as u32).leading_zeros().into(),
            (a as u32).reverse_bits().into(),
            a >> (b & 63),
            a.min(b),
            ((a.trailing_zeros() + 1) % 65).into(),
        ]
    };
    for mut rig in rigs() {
        let (input, out) = (
            rig.buffer("pairs", &pairs),
            rig.unwritten::<[i64; 12]>("out", 100),
        );
        rig.run("integers", 1, 100, &[&input, &out]);
        assert_eq!(rig.read(out), pairs.iter().map(results).collect::<Vec<_>>());
    }
}

#[test]
fn library_functions_are_accurate() {
    // The large arguments take the slow way to reduce an angle, through a table and a local array.
    let inputs = [1e-3f32, 0.5, 1.0, 3.0, 100.0, 123_456.0, 1e12, 3e30];
    for mut rig in rigs() {
        let input = rig.buffer("in", &inputs);
        let (singles, doubles) = (
            rig.unwritten::<[f32; 6]>("singles", 8),
            rig.unwritten::<[f64; 3]>("doubles", 8),
        );
        rig.run("functions", 1, 8, &[&input, &singles, &doubles]);
        for ((x, singles), doubles) in inputs
            .map(f64::from)
            .iter()
            .zip(rig.read(singles))
            .zip(rig.read(doubles))
        {
            let expected = [
                x.sin(),
                (x % 20.0).exp(),
                x.ln(),
                x.powf(0.3f32.into()),
                x.atan2(3.0),
                x.tanh(),
            ];
            for (got, expected) in singles.into_iter().zip(expected) {
                assert!(
                    (f64::from(got) - expected).abs() <= 5e-7 * expected.abs(),
                    "{x}: {got} for {expected}"
                );
            }
            for (got, expected) in doubles.into_iter().zip([x.cos(), x.ln(), x.cbrt()]) {
                assert!(
                    (got - expected).abs() <= 1e-15 * expected.abs(),
                    "{x}: {got} for {expected}"
                );
            }
        }
    }
}

#[test]
fn votes_in_a_whole_and_a_partial_warp() {
    let expected = |me: u32| match me {
        ..32 => [0x4924_9249, 1, 0xF << (me / 4 * 4), 120, u32::MAX],
        _ => [0x92, 2, 0xF << (me % 32 / 4 * 4), 120, 0xFF],
    };
    for mut rig in rigs() {
        let out = rig.unwritten::<[u32; 5]>("out", 40);
        rig.run("votes", 1, 40, &[&out]);
        assert_eq!(rig.read(out), (0..40).map(expected).collect::<Vec<_>>());
    }
}

#[test]
fn atomics_lose_nothing_between_cores() {
    const N: i32 = 200 * 99;
    let xor = (0..N).fold(0, |all, i| all ^ i);
    for mut rig in rigs() {
        let (ints, wide, sum) = (
            rig.buffer("ints", &[0i32; 7]),
            rig.buffer("wide", &[0u64]),
            rig.buffer("sum", &[0f64]),
        );
        rig.run("atomics", 200, 99, &[&ints, &wide, &sum]);
        assert_eq!(
            rig.read(ints),
            [
                -2 * N,
                1 - N,
                N - 1,
                0xF_FFFF,
                xor,
                N % 7,
                (-N).rem_euclid(7)
            ]
        );
        assert_eq!(rig.read(wide), [N as u64 * 0xFFFF_FFFF]);
        assert_eq!(rig.read(sum), [f64::from(N) / 2.0]);
    }
}

#[test]
fn recursion_function_pointers_and_structs_by_value() {
    let digits = [9u8, 8, 7, 6, 5, 4, 3, 2, 1, 255];
    let fibonacci = [0, 1, 1, 2, 3, 5, 8, 13, 21, 34, 55, 89];
    let expected = |me: usize| {
        let n = (me % 12) as i32;
        [
            [2 * n + 100, 200 - n, fibonacci[me % 12] + 300][me % 3],
            (digits[(me % 7 + me) % 10] as i8).into(),
        ]
    };
    for mut rig in rigs() {
        let out = rig.unwritten::<[i32; 2]>("out", 50);
        rig.run("calls", 1, 50, &[&digits, &out]);
        assert_eq!(rig.read(out), (0..50).map(expected).collect::<Vec<_>>());
    }
}

#[test]
fn printing_goes_block_by_block() {
    let line = |(block, thread)| {
        format!("{thread} of {block}:  3.14|ab  |z|007|0xff|1.234568e+04|1e-05|100%\n")
    };
    let expected: String = (0..40)
        .flat_map(|block| [(block, 0), (block, -1)])
        .map(line)
        .collect();
    for mut rig in rigs() {
        assert_eq!(
            String::from_utf8(rig.run("greet", 40, 2, &[]).printed).unwrap(),
            expected
        );
    }
}

#[test]
fn textures_read_zero_out_of_range() {
    for mut rig in rigs() {
        let (texels, out) = (
            rig.buffer("texels", &[1f32, 2.0, 3.0]),
            rig.unwritten::<f32>("out", 4),
        );
        let format = TexelFormat {
            kind: TexelKind::F32,
            channels: 1,
        };
        let texture = rig
            .device
            .create_texture(Texture::linear(texels.address, 8, format))
            .unwrap();
        rig.run("fetch", 1, 4, &[&texture, &out]);
        assert_eq!(rig.read(out), [0.0, 1.0, 2.0, 0.0]);

        rig.device.destroy_texture(texture).unwrap();
        let fault = rig.launch("fetch", 1, 4, &[&texture, &out]).fault.unwrap();
        assert!(fault.message.contains("not a texture"), "{fault}");
    }
}
