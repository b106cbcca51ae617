//! NVIDIA's driver and its GPUs.

use std::ffi::c_int;

use warpwise_nvidia::{Driver, Gpu, LIBRARY, Unavailable};

use super::{Finding, State};

/// What the committed PTX asks for.
const OLDEST_CUDA: c_int = 12;
const OLDEST_GPU: [c_int; 2] = [7, 5];

const GET_DRIVER: &str =
    "with an NVIDIA GPU, install a driver for CUDA 12 or later (under WSL: on Windows)";

pub fn findings() -> Vec<Finding> {
    let examined: Result<Vec<Finding>, String> = match Driver::open() {
        Ok(driver) => examine(driver),
        Err(Unavailable::Unusable(why)) => Err(why),
        Err(Unavailable::NoDriver) => {
            let remedy: &str = if cfg!(target_os = "macos") {
                "none: there is no CUDA for macOS"
            } else {
                GET_DRIVER
            };
            let driver: Finding = Finding::new("driver", State::Absent, format!("no {LIBRARY}"));
            Ok(vec![driver.remedy(remedy), no_gpu()])
        }
    };
    examined.unwrap_or_else(|why: String| {
        let driver: Finding = Finding::new(
            "driver",
            State::Problem,
            format!("installed, but no use: {why}"),
        );
        vec![
            driver.remedy("restart the machine if the driver was updated; else install it again"),
            no_gpu(),
        ]
    })
}

fn examine(driver: &Driver) -> Result<Vec<Finding>, String> {
    let mut findings: Vec<Finding> = vec![judge_driver(driver.version()?)];
    let Ok(count) = driver.gpus else {
        findings.push(
            no_gpu().remedy("the driver sees none: look at `nvidia-smi` and CUDA_VISIBLE_DEVICES"),
        );
        return Ok(findings);
    };
    for ordinal in 0..count {
        let Gpu { name, capability } = driver.gpu(ordinal)?;
        findings.push(judge_gpu(ordinal, &name, capability));
    }
    Ok(findings)
}

fn no_gpu() -> Finding {
    Finding::new("GPU", State::Absent, "the lessons run on the emulator")
        .remedy("for real times, use an NVIDIA GPU of sm_75 or newer, such as Colab's")
}

/// `version` is 1000 times the major number, plus 10 times the minor.
fn judge_driver(version: c_int) -> Finding {
    let (major, minor) = (version / 1000, version % 1000 / 10);
    let found = format!("for CUDA {major}.{minor}");
    if major >= OLDEST_CUDA {
        return Finding::new("driver", State::Ok, found);
    }
    Finding::new(
        "driver",
        State::Problem,
        found + ", which is too old for the lessons' PTX",
    )
    .remedy(GET_DRIVER)
}

fn judge_gpu(ordinal: u32, name: &str, capability: [c_int; 2]) -> Finding {
    let found = format!("{ordinal}: {name}, sm_{}{}", capability[0], capability[1]);
    if capability >= OLDEST_GPU {
        return Finding::new("GPU", State::Ok, found);
    }
    Finding::new(
        "GPU",
        State::Problem,
        found + ", and the lessons need sm_75",
    )
    .remedy("give `warpwise` the option --device emulator, or another GPU's number")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gpu_older_than_the_ptx_is_a_problem() {
        let states = [[6, 9], [7, 0], [7, 5], [12, 0]].map(|sm| judge_gpu(0, "", sm).state);
        assert_eq!(
            states,
            [State::Problem, State::Problem, State::Ok, State::Ok]
        );
        assert!(
            judge_gpu(1, "V100", [7, 0])
                .found
                .starts_with("1: V100, sm_70")
        );
    }
}
