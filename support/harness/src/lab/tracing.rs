//! Tracing one case of a lesson.

use std::cell::RefMut;
use std::fmt;

use anyhow::Result;
use warpwise_emulator::trace::Plan;

use super::{Lab, Report};

pub struct Tracing {
    pub plan: Plan,
    /// With none, the first that launches a kernel.
    pub case: Option<String>,
}

/// Ends a lesson that has done all that is wanted of it.
#[derive(Debug)]
pub(super) struct Traced;

impl Lab<'_> {
    pub(super) fn before_case(&self, case: &str) {
        if let Some(tracing) = &self.session.tracing {
            (self.gpu.driver()).trace(tracing.wants(case).then(|| tracing.plan.clone()));
        }
    }

    /// Earlier cases have run, since a lesson may need their results, but are not reported.
    pub(super) fn after_case(&self, case: &str) -> Result<()> {
        let mut report: RefMut<Report> = self.report.borrow_mut();
        match &self.session.tracing {
            Some(tracing) if !tracing.wants(case) => {
                report.cases.push(case.to_owned());
                report.cases.dedup();
                report.rows.clear();
                report.launches = 0;
                Ok(())
            }
            Some(tracing)
                if report.launches > 0 || tracing.case.is_some() && !report.rows.is_empty() =>
            {
                Err(Traced.into())
            }
            _ => Ok(()),
        }
    }
}

impl Tracing {
    fn wants(&self, case: &str) -> bool {
        self.case
            .as_ref()
            .is_none_or(|chosen: &String| chosen == case)
    }
}

impl fmt::Display for Traced {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("the trace is complete")
    }
}

impl std::error::Error for Traced {}
