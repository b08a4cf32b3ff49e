//! Signs DXIL containers.

use std::path::Path;
use std::sync::LazyLock;

use shaderval_diagnostics::FileStatus;

use super::checker::Checker;
use super::options::Options;
use super::report::Report;

impl Checker {
    /// Checks a DXIL container, and writes its digest into it if all of it was checked and is valid. The report's status
    /// then is [`FileStatus::Valid`]. Otherwise the bytes stay as they are. No option can excuse a fault here.
    /// It does not look for divergence, which gives only warnings.
    ///
    /// `None` if the bytes do not begin like a container.
    pub fn sign(&self, path: impl AsRef<Path>, container: &mut [u8]) -> Option<Report> {
        static SIGNING: LazyLock<Options> = LazyLock::new(|| {
            let mut options = Options::default();
            options.engine_mut().signs = true;
            options.engine_mut().is_only_verdict = true;
            options
        });
        let place = shaderval_dxil::digest_bytes(container)?;
        let report = self.check(path, &*container, &SIGNING);
        if report.status() == FileStatus::Valid {
            container[place].copy_from_slice(&report.engine().digest?);
        }
        Some(report)
    }
}
