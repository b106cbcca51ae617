//! What the tools see of fetches. Their results are held to a GPU's in `support/conformance`.

use warpwise_emulator::{
    Budgets, Device, FindingKind, Geometry, Outcome, Sampling, TexelFormat, TexelKind, Texture,
};

use crate::rig::{Rig, kernel_around};

/// Runs `body` with a filtered texture of 32 by 2 bytes in `%d0`, and its address in `%d1`. Only the
/// first row has been written. `%r0` starts as `%tid.x + 0.5`, and is the result.
fn fetch(body: &str) -> Outcome {
    let mut rig = Rig::new(&kernel_around(&format!(
        "ld.global.v2.u64 {{%d0, %d1}}, [%out]; bar.sync 0;
         mov.u32 %r3, %tid.x; cvt.rn.f32.u32 %r0, %r3; add.f32 %r0, %r0, 0.5;
         {body}
         mad.wide.u32 %out, %r3, 4, %out; st.u32 [%out], %r0;"
    )));
    (rig.tools.check, rig.tools.profile) = (true, true);
    let address = rig.unwritten::<u8>("image", 64).address;
    rig.device.fill(address, &[51], 32).unwrap();
    let texture = Texture {
        address,
        format: TexelFormat {
            kind: TexelKind::U8,
            channels: 1,
        },
        geometry: Geometry::Plane,
        size: [32, 2, 1],
        pitch: 32,
        sampling: Sampling {
            is_filtered: true,
            normalises_values: true,
            ..Sampling::default()
        },
    };
    let mut words = [0; 16];
    words[..2].copy_from_slice(&[rig.device.create_texture(texture).unwrap(), address]);
    let out = rig.buffer("out", &words);
    rig.launch("test", 1, 32, &[&out])
}

fn at_height(y: f32) -> String {
    format!("tex.2d.v4.f32.f32 {{%r0, %r1, _, _}}, [%d0, {{%r0, {y:?}}}];")
}

fn kinds(body: &str) -> Vec<FindingKind> {
    let outcome = fetch(body);
    let all = outcome.fault.iter().chain(&outcome.findings);
    all.map(|finding| finding.kind).collect()
}

#[test]
fn an_unwritten_texel_spoils_just_the_results_that_it_weighs_in() {
    let unwritten = [FindingKind::UninitializedRead];
    assert_eq!(kinds(&at_height(0.5)), []);
    assert_eq!(kinds(&at_height(0.6)), unwritten);
    assert_eq!(
        kinds(&(at_height(0.6) + "shr.b32 %r0, %r0, 24;")),
        unwritten
    );
    assert_eq!(kinds(&(at_height(0.6) + "mov.b32 %r0, %r1;")), []);
    let as_coordinate = "tex.2d.v4.f32.f32 {%r0, _, _, _}, [%d0, {0.5, %r0}]; mov.b32 %r0, 0;";
    assert_eq!(kinds(&(at_height(1.5) + as_coordinate)), unwritten);
}

#[test]
fn a_blend_of_what_the_launch_writes_is_a_race() {
    let write = "mad.wide.u32 %d1, %r3, 1, %d1; st.u8 [%d1+32], %r3; bar.sync 0;".to_owned();
    assert_eq!(kinds(&(write.clone() + &at_height(0.5))), []);
    assert_eq!(kinds(&(write + &at_height(0.6))), [FindingKind::Race]);
}

#[test]
fn each_texel_of_a_blend_is_counted_as_a_load() {
    let sectors = |body: &str| fetch(body).profile.unwrap().totals.global_load_sectors;
    assert_eq!(
        [0.5, 0.6].map(|y| sectors(&at_height(y)) - sectors("")),
        [1, 2]
    );
}

#[test]
fn a_fetch_for_another_geometry_names_the_right_function() {
    let fault = fetch("tex.1d.v4.f32.s32 {%r0, _, _, _}, [%d0, {%r3}];")
        .fault
        .unwrap();
    assert_eq!(fault.message, "`tex1Dfetch` cannot read a 2-D texture");
    assert_eq!(fault.cure, "read it with `tex2D`");
}

#[test]
fn what_is_not_emulated_is_refused_by_name() {
    for (instruction, rest, cause) in [
        ("tex.cube", "", "cubemaps"),
        ("tex.grad.2d", ", {%r0, %r0}, {%r0, %r0}", "mipmaps"),
        ("tex.2d", ", {%r0, %r0}", "offsets"),
        ("tex.3d", "", "4 coordinates"),
        ("tld4.r.2d", "", "tld4"),
    ] {
        let body = format!("{instruction}.v4.f32.f32 {{%r0, _, _, _}}, [%d0, {{%r0, %r0}}]{rest};");
        let module = Device::new(Budgets::default()).load(&kernel_around(&body));
        let error = module.unwrap().kernel("test").err().unwrap().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
