//! `exec`: a whole program, on a GPU or with the emulator in place of NVIDIA's libraries.

cfg_select! {
    all(target_os = "linux", target_arch = "x86_64") => {
        mod build;
        mod lacking;
        mod report;
        mod run;

        pub use run::exec;
    }
    _ => {
        pub fn exec(_: &crate::cli::ExecArguments) -> anyhow::Result<u8> {
            Err(warpwise_harness::error::bad_input!(
                "exec needs Linux on x86-64: use WSL 2 on Windows, or a container on macOS"
            ))
        }
    }
}
