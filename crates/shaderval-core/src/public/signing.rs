//! Signs DXIL containers.

use std::path::Path;

use shaderval_diagnostics::FileStatus;

use super::checker::Checker;
use super::options::Options;
use super::report::Report;

impl Checker {
    /// Checks a DXIL container, and writes its digest into it if all of it was checked and is valid. The report's status
    /// then is [`FileStatus::Valid`]. Otherwise the bytes stay as they are. No option can excuse a fault here.
    ///
    /// `None` if the bytes do not begin like a container.
    pub fn sign(&self, path: impl AsRef<Path>, container: &mut [u8]) -> Option<Report> {
        let mut signed = container.to_vec();
        shaderval_dxil::write_digest(&mut signed)?;
        let report = self.check(path, signed.clone(), &Options::default());
        if report.status() == FileStatus::Valid {
            container.copy_from_slice(&signed);
        }
        Some(report)
    }
}
