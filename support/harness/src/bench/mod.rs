//! What only `bench` needs: the machine's own nvcc, and the peers that it builds.

mod nvcc;
pub mod peers;

use std::collections::HashMap;
use std::thread;

use anyhow::{Result, anyhow};

use warpwise::Gpu;

use crate::files::Files;
use nvcc::Nvcc;
use peers::Peers;

/// Each trial is made this many times, in turn with all the others, so that a change in the GPU's
/// clock or temperature touches all of them alike.
pub const ROUNDS: usize = 3;

pub struct Bench {
    /// Which nvcc made the C side.
    pub compiler: String,
    pub(crate) peers: Peers,
    c_ptx: HashMap<&'static str, String>,
}

impl Bench {
    /// Builds the peers, and these lessons' C kernels for this very GPU: the committed PTX is
    /// from an older compiler, for the oldest GPU, which could flatter Rust.
    pub fn prepare(gpu: &Gpu, files: Files, lessons: &[&'static str]) -> Result<Self> {
        let nvcc = &Nvcc::find(gpu, files)?;
        let (c_ptx, library) = thread::scope(|scope| {
            let library = scope.spawn(|| nvcc.shared_library(peers::SOURCE));
            let c_ptx = lessons
                .iter()
                .map(|&lesson| Ok((lesson, nvcc.ptx(lesson)?)));
            (c_ptx.collect::<Result<_>>(), library.join())
        });
        let (c_ptx, library) = (
            c_ptx?,
            library.map_err(|_| anyhow!("building the peers panicked"))??,
        );
        Ok(Self {
            compiler: nvcc.version.clone(),
            peers: Peers::load(&library, gpu)?,
            c_ptx,
        })
    }

    pub fn c_ptx(&self, lesson: &str) -> Option<&str> {
        self.c_ptx.get(lesson).map(String::as_str)
    }
}
