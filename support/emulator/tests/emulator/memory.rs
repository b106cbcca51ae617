//! The host's side of device memory.

use std::sync::Mutex;

use warpwise_emulator::{Budgets, Device, Launch, MemoryError, Tools};

use crate::rig::{Rig, kernel_around};

#[test]
fn writes_fills_and_copies_agree_with_a_plain_array() {
    const BYTES: usize = 150_001;
    let mut random = fastrand::Rng::with_seed(5);
    let mut device = Device::new(Budgets::default());
    let base = device.allocate(BYTES as u64).unwrap();
    let mut model = vec![0; BYTES];
    device.read(base, &mut model).unwrap();
    assert!(!model.contains(&0), "fresh memory must not look cleared");

    for step in 0..300 {
        let length = random.usize(..BYTES) >> random.u32(..16);
        let [to, from] = [(); 2].map(|()| random.usize(..=BYTES - length));
        let address = |offset: usize| base + offset as u64;
        match step % 3 {
            0 => {
                random.fill(&mut model[to..to + length]);
                device.write(address(to), &model[to..to + length]).unwrap();
            }
            1 => {
                let pattern = [1, 2, step as u8];
                model[to..to + length / 3 * 3].copy_from_slice(&pattern.repeat(length / 3));
                device
                    .fill(address(to), &pattern, length as u64 / 3)
                    .unwrap();
            }
            _ => {
                model.copy_within(from..from + length, to);
                device
                    .copy(address(to), address(from), length as u64)
                    .unwrap();
            }
        }
        let mut rest = vec![0; BYTES - from];
        device.read(address(from), &mut rest).unwrap();
        assert!(rest == model[from..], "step {step}");
    }
}

#[test]
fn allocations_keep_to_the_budget_and_to_their_bounds() {
    let mut device = Device::new(Budgets {
        memory_bytes: 100,
        ..Budgets::default()
    });
    let first = device.allocate(60).unwrap();
    assert_eq!(
        device.allocate(41),
        Err(MemoryError::OutOfMemory {
            requested: 41,
            available: 40
        })
    );
    assert!(device.write(first + 57, &[0; 4]).is_err());
    assert!(device.fill(first, &[0; 2], u64::MAX).is_err());
    assert!(device.free(first + 4).is_err());

    device.free(first).unwrap();
    let second = device.allocate(100).unwrap();
    assert!(second != first && second.is_multiple_of(256));
    assert!(device.read(first, &mut [0]).is_err());
}

#[test]
fn the_host_reaches_a_module_s_variables_until_it_is_unloaded() {
    let code =
        "mov.u32 %r1, table; ld.const.v2.u16 {%h0, %h1}, [%r1+4]; st.v2.u16 [%out], {%h0, %h1};";
    let mut rig =
        Rig::new(&(kernel_around(code) + ".const .align 4 .u16 table[2][2] = {{1, 2}, {3, 4}};"));
    let (table, bytes) = rig.module.global("table").unwrap();
    assert_eq!(bytes, 8);
    rig.device.write(table + 6, &[9, 0]).unwrap();
    let out = rig.unwritten::<u16>("out", 2);
    rig.run("test", 1, 1, &[&out]);
    assert_eq!(rig.read(out), [3, 9]);

    rig.device.unload(&rig.module);
    assert_eq!(rig.device.bytes_in_use(), 4);
}

#[test]
fn progress_ends_with_all_blocks_done() {
    let mut rig = Rig::new(&kernel_around(""));
    let reports = Mutex::new(Vec::new());
    let launch = Launch {
        grid: [700, 700, 1],
        block: [1; 3],
        dynamic_shared_bytes: 0,
        params: &[vec![0; 8]],
        tools: Tools::default(),
        progress: Some(&|done, all| reports.lock().unwrap().push((done, all))),
    };
    rig.device
        .launch(&rig.module.kernel("test").unwrap(), &launch);
    let reports = reports.into_inner().unwrap();
    assert!(reports[0].0 < 490_000);
    assert_eq!(reports.last(), Some(&(490_000, 490_000)));
}

#[test]
fn an_address_among_constants_is_the_one_that_code_takes() {
    let code = "ld.const.u64 %d0, [p+8]; mov.u64 %d1, y; sub.u64 %d0, %d0, %d1; st.u64 [%out], %d0;
        ld.const.u64 %d0, [p]; ld.u32 %r0, [%d0]; st.u32 [%out+8], %r0;";
    let variables = ".const .u32 x = 7; .const .u32 y; .const .u64 p[2] = {generic(x), y};";
    let mut rig = Rig::new(&(kernel_around(code) + variables));
    let out = rig.unwritten::<u32>("out", 3);
    rig.run("test", 1, 1, &[&out]);
    assert_eq!(rig.read(out), [0, 0, 7]);
}

#[test]
fn all_constants_of_a_module_share_64_kib() {
    let module = kernel_around("") + ".const .b8 a[48000]; .const .b8 b[48000];";
    let mut rig = Rig::new(&kernel_around(""));
    let error = rig.device.load(&module).err().unwrap().to_string();
    assert!(error.contains("`b`") && error.contains("96000"), "{error}");
}

#[test]
fn a_global_declared_in_a_function_outlasts_the_launch() {
    let code = ".global .u32 from = 5;
        .global .u64 pointer = generic(from);
        ld.global.u64 %d0, [pointer]; atom.add.u32 %r0, [%d0], 1; st.u32 [%out], %r0;";
    let mut rig = Rig::new(&(kernel_around(code) + ".global .u32 from = 100;"));
    let out = rig.unwritten::<u32>("out", 1);
    rig.run("test", 1, 1, &[&out]);
    rig.run("test", 1, 1, &[&out]);
    assert_eq!(rig.read(out), [6]);
}

#[test]
fn a_piece_of_a_rust_array_has_the_arrays_name() {
    let piece = "kernels__ends_______array_ticket__ticket__0";
    let mut rig = Rig::new(&kernel_around(&format!(
        ".shared .align 4 .u32 {piece}; st.shared.u32 [{piece}+4], 1;"
    )));
    let out = rig.buffer("out", &[0]);
    let message = rig.launch("test", 1, 1, &[&out]).fault.unwrap().message;
    assert!(
        message.contains("`ticket`, which has 1 element of 4 bytes"),
        "{message}"
    );
}
