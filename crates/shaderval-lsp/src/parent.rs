//! The editor's process. The server ends with it, even if something else keeps its input open.

/// A process that was there when the watch began. One that was not may be in another container, and is not watched.
#[derive(Clone, Copy)]
pub struct Parent(i32);

impl Parent {
    pub fn watch(id: u32) -> Option<Self> {
        Some(Self(id.try_into().ok()?)).filter(|parent| parent.is_alive())
    }

    #[cfg(unix)]
    pub fn is_alive(self) -> bool {
        use rustix::process::{Pid, test_kill_process};
        Pid::from_raw(self.0).is_some_and(|id| test_kill_process(id) != Err(rustix::io::Errno::SRCH))
    }

    /// Only the end of the input tells that the editor is gone.
    #[cfg(not(unix))]
    pub fn is_alive(self) -> bool {
        self.0 > 0
    }
}
