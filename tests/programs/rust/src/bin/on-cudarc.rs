//! The argument names a case. The comments are as in mistakes.cu.

use cudarc::driver::{CudaContext, DriverError, LaunchConfig, PushKernelArg};
use cudarc::nvrtc::Ptx;

#[rustfmt::skip]
fn main() -> Result<(), DriverError> {
    let context = CudaContext::new(0)?;
    let module = context.load_module(Ptx::from_src(include_str!("../kernels.ptx")))?;
    let (twice, first, second) = (module.load_function("twice")?, context.new_stream()?, context.new_stream()?);
    let shape = LaunchConfig { grid_dim: (1, 1, 1), block_dim: (4, 1, 1), shared_mem_bytes: 0 };
    unsafe {
        match &*std::env::args().nth(1).unwrap() {
            // The library puts events between the streams.
            "right" => {
                let mut values = first.clone_htod(&[1, 2, 3, 4])?;
                first.launch_builder(&twice).arg(&mut values).launch(shape)?;
                second.launch_builder(&twice).arg(&mut values).launch(shape)?;
                assert_eq!(first.clone_dtoh(&values)?, [4, 8, 12, 16]);
            }
            "events_turned_off" => {
                context.disable_event_tracking();
                let mut values = first.clone_htod(&[1, 2, 3, 4])?;
                first.synchronize()?;
                first.launch_builder(&twice).arg(&mut values).launch(shape)?; // race 2
                second.launch_builder(&twice).arg(&mut values).launch(shape)?; // race 1
            }
            _ => unreachable!(),
        }
    }
    Ok(())
}
